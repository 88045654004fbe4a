//! All that k-means needs to know of a set of rows.

use centromap_kernels::{Metric, exact};
use ndarray::Array2;
use serde::{Deserialize, Serialize};

/// Rows reduced to their weight, their mean, and their SSE about that mean. No rows have no mean.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Group {
    pub weight: f64,
    pub mean: Vec<f64>,
    pub scatter: f64,
}

impl Group {
    pub fn is_empty(&self) -> bool {
        self.weight == 0.0
    }

    /// How much SSE falls if a centroid at `point` moves to the mean.
    pub fn pull_on(&self, point: &[f64]) -> f64 {
        if self.is_empty() {
            return 0.0;
        }
        self.weight * exact::cost(Metric::Squared, &self.mean, point)
    }

    /// The SSE of the rows about `point`.
    pub fn cost_about(&self, point: &[f64]) -> f64 {
        self.scatter + self.pull_on(point)
    }

    pub fn absorb(&mut self, other: &Self) {
        if other.is_empty() {
            return;
        }
        if self.is_empty() {
            return self.clone_from(other);
        }
        let share = other.weight / (self.weight + other.weight);
        self.scatter += other.scatter + share * self.pull_on(&other.mean);
        self.weight += other.weight;
        for (mean, other) in self.mean.iter_mut().zip(&other.mean) {
            *mean += share * (other - *mean);
        }
    }
}

/// The means of groups that are not empty, one a row, and their weights.
pub(super) fn means_of<'a>(
    groups: impl IntoIterator<Item = &'a Group>,
    columns: usize,
) -> (Array2<f64>, Vec<f64>) {
    let (means, weights): (Vec<&[f64]>, Vec<f64>) =
        groups.into_iter().map(|group| (&group.mean[..], group.weight)).unzip();
    let means = Array2::from_shape_vec((weights.len(), columns), means.concat());
    (means.expect("a mean a group"), weights)
}
