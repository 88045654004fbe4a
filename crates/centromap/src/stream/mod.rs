//! Clustering data that does not fit in memory.
//!
//! A [`Stream`] sees each batch of rows once.

mod cluster;
mod group;
mod learner;
mod review;
mod tally;

pub use learner::{Labelled, Stream};

use crate::kmeans::Neighbour;

/// The weighted sum of the squared distances.
pub fn weighted_sse(nearest: &[Neighbour], weights: Option<&[f64]>) -> f64 {
    let weight = |row: usize| weights.map_or(1.0, |weights| weights[row]);
    nearest.iter().enumerate().map(|(row, near)| weight(row) * near.distance.powi(2)).sum()
}
