//! What is asked of a shard in one pass, and the answers, which merge.

use ndarray::Array2;
use serde::{Deserialize, Serialize};

use crate::distance::normalise;
use crate::kmeans::{Assigner, Extents, FarRow, Neighbour, PartialSums};
use crate::{Distance, Error, Monitor, Points, Result};

/// One pass over all rows. It holds all that a shard needs, so a lost answer can be asked for again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Question {
    pub(super) centroids: Array2<f64>,
    pub(super) distance: Distance,
    pub(super) extents: Extents,
    /// How many of the farthest rows to send back. Only an empty cluster needs any.
    pub(super) far_rows: usize,
}

/// What some rows say to a [`Question`]. Its size does not depend on their number.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Answer {
    pub(super) sums: PartialSums,
    pub(super) sse: f64,
    pub(super) far: Vec<FarRow>,
    far_rows: usize,
}

impl Question {
    /// The answer of one shard, whose first row is number `first_row` of the whole.
    pub fn answer(&self, shard: &Points, first_row: u64, monitor: &dyn Monitor) -> Result<Answer> {
        let (k, columns) = self.centroids.dim();
        let assigner = Assigner::new(self.centroids.view(), self.distance)?;
        let (labels, sse) = assigner.labels_and_sse(shard, monitor)?;
        let mut sums = PartialSums::new(&self.extents, self.distance, k, columns);
        sums.add(shard, &labels, monitor)?;
        let far = match self.far_rows {
            0 => Vec::new(),
            _ => self.farthest(shard, &assigner.nearest(shard, monitor)?, first_row),
        };
        Ok(Answer { sums, sse, far, far_rows: self.far_rows })
    }

    fn farthest(&self, shard: &Points, nearest: &[Neighbour], first_row: u64) -> Vec<FarRow> {
        let mut rows: Vec<usize> = (0..shard.rows())
            .filter(|&row| nearest[row].distance > 0.0 && shard.weight(row) > 0.0)
            .collect();
        rows.sort_by(|&a, &b| nearest[b].distance.total_cmp(&nearest[a].distance));
        let describe = |row: usize| {
            let (Neighbour { cluster, distance }, mut values) = (nearest[row], shard.row(row));
            let has_place = self.distance != Distance::Cosine || normalise(&mut values);
            let (weight, row) = (shard.weight(row), first_row + row as u64);
            has_place.then_some(FarRow { row, cluster, cost: distance, weight, values })
        };
        rows.into_iter().filter_map(describe).take(self.far_rows).collect()
    }
}

impl Answer {
    /// The answer of both sets of rows together. No order of merging changes a centroid or label.
    pub fn merge(mut self, other: Self) -> Result<Self> {
        if self.far_rows != other.far_rows {
            return Err(Error::Usage("these answers are to different questions".into()));
        }
        self.sums.merge(&other.sums)?;
        self.sse += other.sse;
        self.far.extend(other.far);
        FarRow::keep_farthest(&mut self.far, self.far_rows);
        Ok(self)
    }
}
