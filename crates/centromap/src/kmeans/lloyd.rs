//! Lloyd's rounds: the one driver, which owns convergence, empty clusters and progress.

use centromap_kernels::{Metric, exact};
use ndarray::{Array2, ArrayView2};
use serde::{Deserialize, Serialize};

use super::KMeans;
use super::space::{admit, flat};
use crate::{Distance, Error, Monitor, Result};

/// Runs on no more rows than this ignore the tolerance, and go on to a standstill.
pub(super) const SMALL_ROWS: u64 = 20_000;
/// Chebyshev rounds can cycle. They stop after this many that do not improve on the best.
const PATIENCE: usize = 30;

/// The rows, wherever they are held, as the driver needs them. All answers refer to the last
/// [`assign`](Step::assign), and the transfers made since.
pub trait Step {
    /// Labels every row with its nearest centroid.
    fn assign(&mut self, centroids: &Array2<f64>) -> Result<()>;

    /// The clusters without a row of positive weight, in order.
    fn empty_clusters(&mut self) -> Result<Vec<u32>>;

    /// The `count` rows of positive weight that are farthest from their centroids, in the order of
    /// [`FarRow::keep_farthest`]. Rows that lie on their centroid are left out.
    fn farthest(&mut self, count: usize) -> Result<Vec<FarRow>>;

    /// The rows of positive weight in each cluster.
    fn sizes(&mut self) -> Result<Vec<u64>>;

    /// Moves one row to another cluster.
    fn transfer(&mut self, row: &FarRow, to: u32) -> Result<()>;

    /// Moves the centroids to the middle of their clusters, and returns the clusters' weights.
    fn recentre(&mut self, centroids: &mut Array2<f64>) -> Result<Vec<f64>>;

    /// The weighted sum of squared distances from rows to their centroids.
    fn sse(&mut self) -> Result<f64>;
}

/// A row that an empty cluster may take.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FarRow {
    /// Its number among all rows.
    pub row: u64,
    /// Its cluster.
    pub cluster: u32,
    /// Any measure that rises with the distance to its centroid.
    pub cost: f64,
    /// Its weight.
    pub weight: f64,
    /// Its values. For cosine they are scaled to length 1.
    pub values: Vec<f64>,
}

impl FarRow {
    /// Keeps the `count` farthest of `rows`, the farthest first and the lowest number on ties.
    pub fn keep_farthest(rows: &mut Vec<Self>, count: usize) {
        rows.sort_unstable_by(|a, b| b.cost.total_cmp(&a.cost).then(a.row.cmp(&b.row)));
        rows.truncate(count);
    }
}

/// Where the rounds ended. The [`Step`] is left assigned to these centroids.
#[derive(Clone, Debug, PartialEq)]
pub struct Outcome {
    /// k × columns.
    pub centroids: Array2<f64>,
    /// The rounds made.
    pub rounds: usize,
    /// Whether they came to a standstill.
    pub converged: bool,
}

impl KMeans {
    /// Runs Lloyd's rounds from `start` on `rows` rows that `step` holds.
    pub fn run_rounds(
        &self,
        step: &mut dyn Step,
        start: ArrayView2<f64>,
        rows: u64,
        monitor: &dyn Monitor,
    ) -> Result<Outcome> {
        let tolerance = if rows > SMALL_ROWS { self.tolerance } else { 0.0 };
        let mut lloyd = Lloyd::new(self.distance, self.allow_empty, monitor);
        lloyd.run(step, admit(start, self.distance)?, self.max_rounds, tolerance)
    }
}

/// The driver, for any number of runs on the same rows.
pub(super) struct Lloyd<'a> {
    distance: Distance,
    allow_empty: bool,
    monitor: &'a dyn Monitor,
    /// Σ weight × |row|², once known.
    total_square: Option<f64>,
}

impl<'a> Lloyd<'a> {
    pub fn new(distance: Distance, allow_empty: bool, monitor: &'a dyn Monitor) -> Self {
        Self { distance, allow_empty, monitor, total_square: None }
    }

    pub fn run(
        &mut self,
        step: &mut dyn Step,
        mut centroids: Array2<f64>,
        max_rounds: usize,
        tolerance: f64,
    ) -> Result<Outcome> {
        let (mut rounds, mut converged, mut last_sse) = (0, false, f64::INFINITY);
        step.assign(&centroids)?;
        // Means need not lower Chebyshev's cost, so it keeps its best round.
        let mut best = match self.distance {
            Distance::Chebyshev => Some((step.sse()?, 0, centroids.clone())),
            _ => None,
        };
        while rounds < max_rounds {
            self.monitor.step("clustering", rounds, max_rounds)?;
            rounds += 1;
            let refilled = refill(step)?;
            let mut moved = centroids.clone();
            let masses = step.recentre(&mut moved)?;
            converged = !refilled && moved == centroids;
            if converged {
                break;
            }
            let estimate = match tolerance > 0.0 && !refilled {
                true => self.estimate_sse(step, &centroids, &moved, &masses, tolerance)?,
                false => None,
            };
            centroids = moved;
            step.assign(&centroids)?;
            if let Some(best) = &mut best {
                let sse = step.sse()?;
                if sse < best.0 {
                    *best = (sse, rounds, centroids.clone());
                } else if rounds >= best.1 + PATIENCE {
                    break;
                }
            }
            if tolerance > 0.0 && !refilled {
                let sse = estimate.map_or_else(|| step.sse(), Ok)?;
                if (std::mem::replace(&mut last_sse, sse) - sse).abs() < tolerance * sse {
                    break;
                }
            }
        }
        if let Some((_, _, best)) = best.filter(|best| best.2 != centroids) {
            centroids = best;
            step.assign(&centroids)?;
        }
        self.leave_none_empty(step, &mut centroids)?;
        Ok(Outcome { centroids, rounds, converged })
    }

    /// The Euclidean SSE about the `moved` means, without reading the rows again: Σ w|row|² less
    /// Σ w|mean|². There is none where cancellation would hide a change as small as `tolerance`.
    fn estimate_sse(
        &mut self,
        step: &mut dyn Step,
        old: &Array2<f64>,
        moved: &Array2<f64>,
        masses: &[f64],
        tolerance: f64,
    ) -> Result<Option<f64>> {
        if self.distance != Distance::Euclidean {
            return Ok(None);
        }
        let means = || flat(moved).chunks(moved.ncols()).zip(masses);
        let square = |a: &[f64], b: &[f64]| exact::cost(Metric::Squared, a, b);
        let origin = vec![0.0; moved.ncols()];
        let between: f64 = means().map(|(mean, mass)| mass * square(mean, &origin)).sum();
        let total = match self.total_square {
            Some(total) => total,
            None => {
                let shifts = means()
                    .zip(flat(old).chunks(old.ncols()))
                    .map(|((mean, mass), old)| mass * square(mean, old));
                let shift: f64 = shifts.sum();
                let sse = step.sse()?;
                // From a far start, this difference would itself be mostly rounding.
                if shift > 0.999_999 * sse {
                    return Ok(None);
                }
                *self.total_square.insert(sse - shift + between)
            }
        };
        Ok(Some(total - between).filter(|sse| 1e-12 * total < tolerance * sse))
    }

    /// A run that stops early may have just emptied a cluster. Its centroid goes onto a far row.
    fn leave_none_empty(&self, step: &mut dyn Step, centroids: &mut Array2<f64>) -> Result<()> {
        loop {
            let empty = step.empty_clusters()?;
            if empty.is_empty() {
                return Ok(());
            }
            let mut far = step.farthest(empty.len())?;
            // Cosine centroids are scaled after averaging, so they can miss equal rows by a rounding.
            far.retain(|row| self.distance != Distance::Cosine || row.cost > 1e-28);
            if far.is_empty() {
                let (k, distinct) = (centroids.nrows(), centroids.nrows() - empty.len());
                return if self.allow_empty {
                    Ok(())
                } else {
                    Err(Error::TooFewDistinctRows { distinct, k })
                };
            }
            for (&cluster, row) in empty.iter().zip(far) {
                centroids.row_mut(cluster as usize).assign(&ndarray::aview1(&row.values));
            }
            step.assign(centroids)?;
        }
    }
}

/// Gives each empty cluster the farthest row whose own cluster can spare it.
pub(super) fn refill(step: &mut dyn Step) -> Result<bool> {
    let mut sizes = step.sizes()?;
    let empty: Vec<u32> =
        (0..).zip(&sizes).filter(|&(_, &size)| size == 0).map(|(cluster, _)| cluster).collect();
    if empty.is_empty() {
        return Ok(false);
    }
    // At most one row of each other cluster is passed over.
    let far = step.farthest(sizes.len())?;
    let spare = far.iter().filter(|row| {
        sizes[row.cluster as usize] -= 1;
        sizes[row.cluster as usize] > 0
    });
    let mut refilled = false;
    for (&cluster, row) in empty.iter().zip(spare) {
        step.transfer(row, cluster)?;
        refilled = true;
    }
    Ok(refilled)
}
