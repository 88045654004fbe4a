//! What is found out about a clustering as a whole.

use serde::{Deserialize, Serialize};
use strum::Display;

/// Whether the clusters are groups in the data, or only cuts through it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Structure {
    /// Data with a single peak splits just as well.
    None,
    /// Better separated than data with a single peak, but the groups overlap.
    Weak,
    /// Well-separated groups.
    Clear,
}

/// The test behind [`Structure`]: the table against single-peaked tables that are like it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Evidence {
    /// The rows that the test used: all, or a seeded sample.
    pub rows: usize,
    /// The number of clusters that it made: k, unless k is very large.
    pub k: usize,
    /// How many single-peaked tables were drawn.
    pub draws: usize,
    /// The share of rows at the borders between clusters. Real groups have gaps between them.
    pub crowding: Measure,
    /// The share of the variation that is left within clusters. Real groups are compact.
    pub unexplained: Measure,
}

/// One measure in [`Evidence`]. Lower means more structure.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Measure {
    /// Its value on the table.
    pub observed: f64,
    /// Its mean on the single-peaked tables.
    pub reference: f64,
    /// Its standard deviation on them.
    pub deviation: f64,
}

/// How k was chosen.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Choice {
    /// Every k that was tried, rising.
    pub candidates: Vec<Candidate>,
    /// Other good values of k, the best first.
    pub runners_up: Vec<usize>,
    /// The size of the seeded sample that was used, unless it was all rows.
    pub sample: Option<usize>,
}

/// One value of k and its scores, over the rows that [`Choice`] used.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Candidate {
    /// The number of clusters.
    pub k: usize,
    /// The sum of squared distances to the centroids.
    pub sse: f64,
    /// The mean silhouette, from −1 to 1. Higher is better.
    pub silhouette: f64,
    /// The Calinski–Harabasz index, undefined where SSE is 0. Higher is better.
    pub calinski_harabasz: Option<f64>,
    /// The Davies–Bouldin index. Lower is better.
    pub davies_bouldin: f64,
}

/// What separates two clusters.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Difference {
    /// The two clusters.
    pub clusters: [usize; 2],
    /// The distance between their centroids, in the space that was clustered.
    pub distance: f64,
    /// The features' shares of it, the largest first.
    pub shares: Vec<Share>,
}

/// One feature's part in a [`Difference`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Share {
    /// The feature's name.
    pub column: String,
    /// From 0 to 1. Over all features, the shares add up to 1.
    pub share: f64,
}
