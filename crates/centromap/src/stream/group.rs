//! All that k-means needs to know of a set of rows.

use serde::{Deserialize, Serialize};

/// Rows reduced to their weight, their mean, and their SSE about that mean.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Group {
    pub weight: f64,
    pub mean: Vec<f64>,
    pub scatter: f64,
}

impl Group {
    pub fn empty(columns: usize) -> Self {
        Self { weight: 0.0, mean: vec![0.0; columns], scatter: 0.0 }
    }

    pub fn union<'a>(columns: usize, groups: impl IntoIterator<Item = &'a Self>) -> Self {
        let mut union = Self::empty(columns);
        groups.into_iter().for_each(|group| union.absorb(group));
        union
    }

    pub fn is_empty(&self) -> bool {
        self.weight == 0.0
    }

    /// How much SSE falls if a centroid at `point` moves to the mean.
    pub fn pull_on(&self, point: &[f64]) -> f64 {
        if self.is_empty() { 0.0 } else { self.weight * squared_distance(&self.mean, point) }
    }

    /// The SSE of the rows about `point`.
    pub fn cost_about(&self, point: &[f64]) -> f64 {
        self.scatter + self.pull_on(point)
    }

    /// How much SSE rises if both groups share one mean (Ward's criterion).
    pub fn merge_cost(&self, other: &Self) -> f64 {
        if other.is_empty() {
            return 0.0;
        }
        self.pull_on(&other.mean) * (other.weight / (self.weight + other.weight))
    }

    pub fn absorb(&mut self, other: &Self) {
        if other.is_empty() {
            return;
        }
        self.scatter += other.scatter + self.merge_cost(other);
        self.weight += other.weight;
        let share = other.weight / self.weight;
        for (mean, other) in self.mean.iter_mut().zip(&other.mean) {
            *mean += share * (other - *mean);
        }
    }
}

pub(super) fn squared_distance(a: &[f64], b: &[f64]) -> f64 {
    sum_over(a, b, |a, b| (a - b) * (a - b))
}

/// Sums in fixed lanes, which the compiler can vectorise without changing the result.
#[inline(always)]
pub(super) fn sum_over(a: &[f64], b: &[f64], term: impl Fn(f64, f64) -> f64) -> f64 {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<4>(), b.as_chunks::<4>());
    let mut lanes = [0.0; 4];
    for (a, b) in a.iter().zip(b) {
        for lane in 0..4 {
            lanes[lane] += term(a[lane], b[lane]);
        }
    }
    let rest: f64 = a_rest.iter().zip(b_rest).map(|(&a, &b)| term(a, b)).sum();
    (lanes[0] + lanes[2]) + (lanes[1] + lanes[3]) + rest
}
