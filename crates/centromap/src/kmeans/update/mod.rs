//! The second half of a round: moving each centroid to the middle of its rows.

mod medians;
mod sums;

use centromap_kernels::sums::NOWHERE;
use ndarray::Array2;

use medians::Medians;
pub use sums::PartialSums;

use super::FarRow;
use super::space::Space;
use crate::points::Extents;
use crate::{Distance, Error, Monitor, Points, Result};

/// Keeps the centroids' statistics in step with changing labels, at the cost of the rows that moved.
pub(super) struct Centres<'a> {
    space: &'a Space<'a>,
    sums: PartialSums,
    /// The labels that `sums` stands for.
    summed: Vec<u32>,
    /// For Manhattan distance, once it is needed.
    medians: Option<Medians<'a>>,
    keep_marks: bool,
}

impl<'a> Centres<'a> {
    /// The part of `cache_bytes` that the centres of these rows take.
    pub fn share_of_cache(space: &Space, cache_bytes: usize) -> usize {
        let wanted = if space.distance == Distance::Manhattan { Medians::bytes(space) } else { 0 };
        if wanted <= cache_bytes { wanted } else { 0 }
    }

    pub fn new(space: &'a Space, extents: &Extents, capacity: usize, cache_bytes: usize) -> Self {
        let sums = PartialSums::new(extents, space.distance, capacity, space.columns());
        let keep_marks = Self::share_of_cache(space, cache_bytes) > 0;
        Self { space, sums, summed: Vec::new(), medians: None, keep_marks }
    }

    /// Catches up with `labels`.
    pub fn follow(&mut self, labels: &[u32], monitor: &dyn Monitor) -> Result<()> {
        if self.summed.is_empty() {
            self.summed = centromap_kernels::zeroed(labels.len());
            self.summed.fill(NOWHERE);
        }
        self.sums.follow(self.space, &mut self.summed, labels, monitor)
    }

    /// Moves one row to another cluster, until the next `follow`.
    pub fn transfer(&mut self, row: &FarRow, to: u32) -> Result<()> {
        self.summed[row.row as usize] = to;
        self.sums.transfer(row, to)
    }

    pub fn sizes(&self) -> Vec<u64> {
        self.sums.sizes()
    }

    /// Moves the centroids of the clusters last followed, and returns the clusters' weights.
    /// Only those flagged `stale`, or whose rows have changed, are worked out again.
    pub fn recentre(
        &mut self,
        centroids: &mut Array2<f64>,
        stale: &[bool],
        monitor: &dyn Monitor,
    ) -> Result<Vec<f64>> {
        let mut changed = self.sums.take_changed();
        changed.iter_mut().zip(stale).for_each(|(changed, stale)| *changed |= stale);
        if self.space.distance == Distance::Manhattan {
            let medians = match &mut self.medians {
                Some(medians) => medians,
                None => self.medians.insert(Medians::new(self.space, self.keep_marks, monitor)?),
            };
            medians.update(&self.summed, &changed, &self.sums.sizes(), centroids, monitor)?;
        } else {
            self.sums.update(&changed, centroids);
        }
        Ok(self.sums.masses(centroids.nrows()))
    }
}

/// The centroids of given clusters: means, medians or mean directions, as `distance` asks.
///
/// A cluster without a row of positive weight gets a centroid of zeros.
pub fn centroids_of(
    points: &Points,
    labels: &[u32],
    k: usize,
    distance: Distance,
) -> Result<Array2<f64>> {
    check_labels(points, labels, k)?;
    let space = Space::new(points, distance, &())?;
    let mut centroids = Array2::zeros((k, points.columns()));
    let mut centres = Centres::new(&space, &points.extents(), k, 0);
    centres.follow(labels, &())?;
    centres.recentre(&mut centroids, &[], &())?;
    Ok(centroids)
}

fn check_labels(points: &Points, labels: &[u32], k: usize) -> Result<()> {
    if labels.len() == points.rows() && labels.iter().all(|&label| (label as usize) < k) {
        return Ok(());
    }
    Err(Error::Usage(format!("each of the {} rows needs one label below {k}", points.rows())))
}
