//! Labelling rows with fixed centroids.

use centromap_kernels::screen::{Code, Goal, LANES, Panel, Scratch, Screen};
use centromap_kernels::{Rows, exact};
use ndarray::{Array2, ArrayView2};

use super::choice::{choose_screen, cycles_per_tile, tiles_per_task, too_coarse};
use super::doubts::settle;
use super::feed::Feed;
use crate::kmeans::KMeans;
use crate::kmeans::space::{Space, admit, flat};
use crate::points::{MAX_COLUMNS, largest_magnitude, refusal};
use crate::{Distance, Error, Matrix, Monitor, Points, Result, tasks};

/// Up to this many rows, encoding the centroids would cost more than it saves.
const FEW_ROWS: usize = 8;

/// A row's place among the centroids.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Neighbour {
    /// The centroid's number.
    pub cluster: u32,
    /// The distance to it, not squared.
    pub distance: f64,
}

/// Fixed centroids, ready to label any number of rows. NaN and infinity are refused.
///
/// ```
/// use centromap::{Distance, kmeans::Assigner, ndarray::array};
///
/// let assigner = Assigner::new(array![[0.0], [10.0]].view(), Distance::Euclidean)?;
/// assert_eq!(assigner.labels(&array![[9.0], [5.0], [1.0]].into(), &())?, [1, 0, 0]);
/// # Ok::<(), centromap::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Assigner {
    centroids: Array2<f64>,
    distance: Distance,
}

impl Assigner {
    /// Takes k × columns centroids.
    pub fn new(centroids: ArrayView2<f64>, distance: Distance) -> Result<Self> {
        if centroids.nrows() > 2 * KMeans::MAX_K || centroids.ncols() > MAX_COLUMNS {
            return Err(Error::Input(format!(
                "{:?} is too large a shape for centroids",
                centroids.dim()
            )));
        }
        Ok(Self { centroids: admit(centroids, distance)?, distance })
    }

    /// The nearest centroid of each row.
    pub fn labels(&self, rows: &Matrix, monitor: &dyn Monitor) -> Result<Vec<u32>> {
        self.labels_in(&self.space(rows, monitor)?, monitor)
    }

    /// The nearest centroid of each row, with its distance.
    pub fn nearest(&self, rows: &Matrix, monitor: &dyn Monitor) -> Result<Vec<Neighbour>> {
        let space = self.space(rows, monitor)?;
        let labels = self.labels_in(&space, monitor)?;
        let blocks = space.map_costs(&self.centroids, &labels, monitor, |block, costs| {
            costs
                .iter()
                .zip(&labels[block])
                .map(|(&cost, &label)| self.neighbour((cost, label)))
                .collect::<Vec<_>>()
        })?;
        Ok(blocks.concat())
    }

    /// The nearest centroid of each row, and the weighted sum of squared distances to those.
    pub fn labels_and_sse(&self, rows: &Points, monitor: &dyn Monitor) -> Result<(Vec<u32>, f64)> {
        let space = self.space(rows, monitor)?;
        let labels = self.labels_in(&space, monitor)?;
        let blocks = space.map_costs(&self.centroids, &labels, monitor, |block, costs| {
            let squares = costs.iter().map(|&cost| self.distance.square_of_cost(cost));
            block.zip(squares).map(|(row, square)| rows.weight(row) * square).sum::<f64>()
        })?;
        Ok((labels, blocks.iter().sum()))
    }

    /// The nearest centroid and the runner-up. With one centroid, the runner-up is infinitely far.
    pub fn two_nearest(&self, rows: &Matrix, monitor: &dyn Monitor) -> Result<Vec<[Neighbour; 2]>> {
        let mut found = vec![[Neighbour::default(); 2]; rows.rows()];
        let space = self.space(rows, monitor)?;
        let answer = |two: [(f64, u32); 2]| two.map(|found| self.neighbour(found));
        self.pass(&space, &mut found, monitor, answer, |found, spare| {
            spare.resize(found.len(), 0);
            (Goal::TwoNearest, spare)
        })?;
        Ok(found)
    }

    /// The rows × k table of all distances, not squared.
    pub fn distances(&self, rows: &Matrix, monitor: &dyn Monitor) -> Result<Array2<f64>> {
        let (space, k) = (self.space(rows, monitor)?, self.centroids.nrows());
        let mut table = centromap_kernels::zeroed(rows.rows() * k);
        let size = tasks::items_per_task(k * (rows.columns() / 3 + 10));
        let blocks = tasks::ranges(rows.rows(), size).zip(table.chunks_mut(size * k));
        let refusals = tasks::run(blocks, monitor, Vec::new, |pairs, (block, out)| {
            pairs.clear();
            pairs.extend(
                block
                    .clone()
                    .flat_map(|row| (0..k as u32).map(move |centroid| [row as u32, centroid])),
            );
            exact::costs(space.metric(), &space.rows(), flat(&self.centroids), pairs, out);
            out.iter_mut().for_each(|cost| *cost = self.distance.of_cost(*cost));
            block
                .zip(out.iter().step_by(k))
                .find_map(|(row, &first)| self.refusal(rows, row, first))
        })?;
        match refusals.into_iter().flatten().next() {
            Some(refusal) => Err(refusal),
            None => Ok(Array2::from_shape_vec((rows.rows(), k), table).expect("whole rows")),
        }
    }

    fn labels_in(&self, space: &Space, monitor: &dyn Monitor) -> Result<Vec<u32>> {
        let mut labels = centromap_kernels::zeroed(space.count());
        self.pass(
            space,
            &mut labels,
            monitor,
            |two| two[0].1,
            |labels, _| (Goal::Nearest, labels),
        )?;
        Ok(labels)
    }

    /// Screens all rows, then fills in the answers that are in doubt. `goal` gives the screen's goal
    /// for a run's part of `out`, and the place for its labels, for which there is a spare.
    fn pass<T: Send>(
        &self,
        space: &Space,
        out: &mut [T],
        monitor: &dyn Monitor,
        answer: impl Fn([(f64, u32); 2]) -> T + Sync,
        goal: impl for<'a> Fn(&'a mut [T], &'a mut Vec<u32>) -> (Goal<'a>, &'a mut [u32]) + Sync,
    ) -> Result<()> {
        let (rows, centroids, k) = (space.rows(), flat(&self.centroids), self.centroids.nrows());
        if out.is_empty() {
            return Ok(());
        }
        let few = out.len() <= FEW_ROWS;
        let (screen, panel) = self.screen(&rows, if few { 1 } else { k });
        let size =
            LANES * tiles_per_task(&screen, cycles_per_tile(&screen, k) + LANES * rows.columns);
        let workspace = || (Feed::new(&screen, rows, &[]), Scratch::new(&panel), Vec::new());
        let parts = tasks::ranges(out.len(), size).zip(out.chunks_mut(size));
        let refusals =
            tasks::run(parts, monitor, workspace, |(feed, scratch, spare), (part, out)| {
                if few {
                    scratch.doubts.extend(
                        part.clone()
                            .flat_map(|row| (0..k as u32).map(move |rival| [row as u32, rival])),
                    );
                } else {
                    feed.for_each_run(part.clone(), &mut [], false, |run, tiles| {
                        let first = part.start + run.start;
                        let (goal, labels) = goal(&mut out[run], spare);
                        screen.label(tiles, &panel, goal, first, labels, scratch);
                    });
                }
                // A row that is not finite is always in doubt, so only those rows need checking.
                let mut refused = None;
                settle(&mut scratch.doubts, feed, space.metric(), centroids, |row, two| {
                    refused = refused.take().or_else(|| self.refusal(space.matrix, row, two[0].0));
                    out[row - part.start] = answer(two);
                });
                refused
            })?;
        refusals.into_iter().flatten().next().map_or(Ok(()), Err)
    }

    /// A screen for `rows`, with the first `k` centroids. It changes to float code if integers leave
    /// many doubts on a sample of the rows.
    fn screen(&self, rows: &Rows, k: usize) -> (Screen, Panel) {
        const PROBES: usize = 4 * LANES;
        let centroids = &flat(&self.centroids)[..k * rows.columns];
        let screen = choose_screen(rows, self.distance.metric(), largest_magnitude(centroids));
        let panel = screen.panel(centroids);
        if screen.code().is_short() && rows.count() >= 64 * PROBES {
            let probes: Vec<u32> =
                (0..PROBES).map(|probe| (probe * (rows.count() / PROBES)) as u32).collect();
            let (mut scratch, mut labels) = (Scratch::new(&panel), [0; PROBES]);
            Feed::new(&screen, *rows, &probes).for_each_run(
                0..PROBES,
                &mut [],
                false,
                |run, tiles| {
                    screen.label(
                        tiles,
                        &panel,
                        Goal::Nearest,
                        run.start,
                        &mut labels[run],
                        &mut scratch,
                    );
                },
            );
            if too_coarse(scratch.doubts.len(), 2 * PROBES, k) {
                let finer = screen.recoded(Code::Float(self.distance.metric()));
                return (finer.clone(), finer.panel(centroids));
            }
        }
        (screen, panel)
    }

    /// Looks for a bad value in a row, unless its cost to some centroid shows that it has none.
    fn refusal(&self, rows: &Matrix, row: usize, cost: f64) -> Option<Error> {
        // A maximum can drop a NaN, and cosine takes an overflowing row for one of zeros.
        let telling = matches!(self.distance, Distance::Euclidean | Distance::Manhattan);
        if telling && cost < crate::points::LARGEST { None } else { refusal(rows, row) }
    }

    fn space<'a>(&self, rows: &'a Matrix, monitor: &dyn Monitor) -> Result<Space<'a>> {
        let (given, fitted) = (rows.columns(), self.centroids.ncols());
        if given != fitted {
            return Err(Error::Input(format!(
                "the rows have {given} columns, but the centroids have {fitted}"
            )));
        }
        if u32::try_from(rows.rows()).is_err() {
            return Err(Error::Input(format!(
                "at most {} rows can be labelled at a time",
                u32::MAX
            )));
        }
        Space::unweighted(rows, self.distance, monitor)
    }

    fn neighbour(&self, (cost, cluster): (f64, u32)) -> Neighbour {
        Neighbour { cluster, distance: self.distance.of_cost(cost) }
    }
}
