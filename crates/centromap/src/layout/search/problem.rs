//! What every run of a search shares.

use crate::layout::grid::gap;
use crate::layout::lanes::Square;
use crate::layout::separations::Separations;
use crate::layout::{Cell, Earlier, Grid};

/// How many of each cluster's nearest it may jump to.
const JUMP_TARGETS: usize = 8;

/// The share by which a map must be truer for every cluster to move one cell of twenty.
const PRICE_OF_DRIFT: f64 = 0.1;

pub(super) struct Problem<'a> {
    pub truth: &'a Separations,
    pub square: Square,
    /// The sum of the squared true distances.
    pub sum_of_squares: f64,
    pub grid: Grid,
    /// Each cluster's true nearest, nearest first.
    pub nearest: Vec<Vec<usize>>,
    /// Each cluster's earlier cell. It is empty for a fresh map.
    pub homes: &'a [Option<Cell>],
    /// The clusters that may move.
    pub movable: Vec<usize>,
    keeps_homes: bool,
}

impl<'a> Problem<'a> {
    pub fn new(truth: &'a Separations, grid: Grid, earlier: Option<Earlier<'a>>) -> Self {
        let homes = earlier.map_or(&[][..], Earlier::cells);
        let keeps_homes = matches!(earlier, Some(Earlier::Keep(_)));
        Self {
            truth,
            square: Square::new(truth),
            sum_of_squares: truth.pairs().map(|(_, _, s)| s * s).sum(),
            grid,
            nearest: truth.nearest(JUMP_TARGETS),
            homes,
            movable: (0..truth.len()).filter(|&at| !keeps_homes || homes[at].is_none()).collect(),
            keeps_homes,
        }
    }

    pub fn k(&self) -> usize {
        self.truth.len()
    }

    pub fn pairs(&self) -> f64 {
        (self.k() * (self.k() - 1) / 2) as f64
    }

    /// The root mean square of the true distances.
    pub fn typical_distance(&self) -> f64 {
        (self.sum_of_squares / self.pairs()).sqrt()
    }

    /// Whether there is no earlier layout.
    #[inline]
    pub fn is_fresh(&self) -> bool {
        self.homes.is_empty()
    }

    #[inline]
    pub fn is_pinned(&self, cluster: usize) -> bool {
        self.keeps_homes && self.homes[cluster].is_some()
    }

    /// The share of the map's error that it costs for the cluster to be at `cell` and not at home.
    #[inline]
    pub fn drift(&self, cluster: usize, cell: Cell) -> f64 {
        let Some(&Some(home)) = self.homes.get(cluster) else { return 0.0 };
        let side = self.grid.rows().max(self.grid.columns()).max(20);
        PRICE_OF_DRIFT * gap(home, cell) * 20.0 / (side * self.k()) as f64
    }
}
