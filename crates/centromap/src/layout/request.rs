//! What [`place`](super::place) is asked to do.

use ndarray::{ArrayBase, ArrayView2, Ix2, ViewRepr};

use super::{Cell, Grid, Method};
use crate::{Distance, Error, Points, Result};

/// The most clusters that a map can hold. Time and memory grow with the square of their number.
pub const MAX_CLUSTERS: usize = 10_000;

/// How many generations `kq` runs unless told otherwise.
pub const DEFAULT_GENERATIONS: usize = 1000;

/// The centroids to map, and how. Start from [`Request::new`] and override fields.
#[derive(Clone, Copy, Debug)]
pub struct Request<'a> {
    /// k × features, in the space they were clustered in: scaled, and weighted if they were.
    // This is `ArrayView2`, spelt out because the alias would make `'a` invariant.
    pub centroids: ArrayBase<ViewRepr<&'a f64>, Ix2, f64>,
    /// The distance they were clustered by.
    pub distance: Distance,
    /// How to place them.
    pub method: Method,
    /// The grid, or `None` for [`Grid::for_clusters`], widened to hold an earlier layout.
    pub grid: Option<Grid>,
    /// One seed gives one map.
    pub seed: u64,
    /// How long `kq` searches.
    pub generations: usize,
    /// A layout to stay close to.
    pub earlier: Option<Earlier<'a>>,
    /// The clustered rows. `b2fm` needs them; without them `kp` takes the centroids as its rows.
    pub members: Option<Members<'a>>,
    /// The weights that the features were multiplied by. The four weighted methods need them.
    pub weights: Option<&'a [f64]>,
    /// The features' names, for labelling axes. Without them features go by number.
    pub names: Option<&'a [String]>,
}

/// The rows behind the centroids, in the same space.
#[derive(Clone, Copy, Debug)]
pub struct Members<'a> {
    /// The rows.
    pub points: &'a Points<'a>,
    /// Each row's cluster.
    pub labels: &'a [u32],
}

/// Where the clusters were before: one entry a centroid, `None` for a cluster that is new.
#[derive(Clone, Copy, Debug)]
pub enum Earlier<'a> {
    /// A cluster leaves its cell only for a clear gain, and the map is never turned, so that a
    /// live map does not jump. It needs one of the three searching methods.
    StartFrom(&'a [Option<Cell>]),
    /// No cluster leaves its cell. Under the paper's methods, which cannot place one cluster at a
    /// time, new clusters go where they add the least stress, and the map has no axes.
    Keep(&'a [Option<Cell>]),
}

impl<'a> Earlier<'a> {
    pub(super) fn cells(self) -> &'a [Option<Cell>] {
        let (Self::StartFrom(cells) | Self::Keep(cells)) = self;
        cells
    }
}

impl<'a> Request<'a> {
    /// The default map of these centroids: Euclidean, least stress, seed 0.
    pub fn new(centroids: ArrayView2<'a, f64>) -> Self {
        Self {
            centroids,
            distance: Distance::default(),
            method: Method::default(),
            grid: None,
            seed: 0,
            generations: DEFAULT_GENERATIONS,
            earlier: None,
            members: None,
            weights: None,
            names: None,
        }
    }

    /// Checks that the parts fit together, and settles the grid.
    pub(super) fn checked_grid(&self) -> Result<Grid> {
        let (k, features) = self.centroids.dim();
        if k == 0 || features == 0 {
            return Err(Error::Input("a map needs at least one centroid of one feature".into()));
        }
        if k > MAX_CLUSTERS {
            return Err(Error::Input(format!(
                "a map holds at most {MAX_CLUSTERS} clusters, not {k}"
            )));
        }
        if let Some(((row, column), &value)) =
            self.centroids.indexed_iter().find(|(_, value)| !value.is_finite())
        {
            return Err(Error::NotFinite { row, column, value });
        }
        self.check_extras()?;
        let earlier = self.earlier.map_or(&[][..], Earlier::cells);
        let grid = self.grid.unwrap_or_else(|| default_grid(k, earlier));
        grid.check_room(k)?;
        check_cells(earlier, grid)?;
        Ok(grid)
    }

    fn check_extras(&self) -> Result<()> {
        let (k, features) = self.centroids.dim();
        let expect = |what: &str, given: Option<usize>, needed: usize| match given {
            Some(given) if given != needed => {
                Err(Error::Input(format!("the map needs {needed} {what}, not {given}")))
            }
            _ => Ok(()),
        };
        expect("earlier cells", self.earlier.map(|earlier| earlier.cells().len()), k)?;
        expect("feature weights", self.weights.map(<[_]>::len), features)?;
        expect("feature names", self.names.map(<[_]>::len), features)?;
        let is_weight = |weight: &f64| weight.is_finite() && *weight >= 0.0;
        if !self.weights.unwrap_or_default().iter().all(is_weight) {
            return Err(Error::Input("feature weights must be finite and not negative".into()));
        }
        if let Some(Members { points, labels }) = self.members {
            expect("columns in each row", Some(points.columns()), features)?;
            expect("labels", Some(labels.len()), points.rows())?;
            if let Some(label) = labels.iter().find(|&&label| label as usize >= k) {
                return Err(Error::Input(format!("there is no centroid for the label {label}")));
            }
        }
        if matches!(self.earlier, Some(Earlier::StartFrom(_))) && self.method.is_from_paper() {
            return Err(Error::Usage(format!(
                "{} cannot start from an earlier layout; distances, neighbours and dbm2 can",
                self.method
            )));
        }
        Ok(())
    }

    /// What to call a feature on an axis.
    pub(super) fn name(&self, feature: usize) -> String {
        self.names.map_or_else(|| format!("feature {feature}"), |names| names[feature].clone())
    }
}

fn default_grid(k: usize, earlier: &[Option<Cell>]) -> Grid {
    let usual = Grid::for_clusters(k);
    let last = earlier.iter().flatten().fold(usual.last(), |last, cell| {
        [0, 1].map(|axis| last[axis].max(cell[axis]).min(Grid::MAX_SIDE - 1))
    });
    Grid::new(last[0] + 1, last[1] + 1).unwrap_or(usual)
}

fn check_cells(cells: &[Option<Cell>], grid: Grid) -> Result<()> {
    let mut seen = std::collections::HashSet::new();
    for &cell in cells.iter().flatten() {
        if !grid.contains(cell) {
            return Err(Error::Usage(format!("the earlier cell {cell:?} is off the {grid} grid")));
        }
        if !seen.insert(cell) {
            return Err(Error::Input(format!("two clusters share the earlier cell {cell:?}")));
        }
    }
    Ok(())
}
