//! A run with all its working. It is also the JSON output.

use serde::{Deserialize, Serialize};

use crate::Distance;

/// A whole run, with every round kept. All numbers are in the space that was clustered.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Steps {
    /// The number of clusters.
    pub k: usize,
    /// How rows are compared.
    pub distance: Distance,
    /// The name of each coordinate.
    pub features: Vec<String>,
    /// The rows that were clustered.
    pub points: Vec<NamedPoint>,
    /// The positions in `points` of the first centroids.
    pub start: Vec<usize>,
    /// The rounds in order. In the last, no row changes cluster, if the run converged.
    pub rounds: Vec<Round>,
    /// Whether the run came to a standstill.
    pub converged: bool,
    /// The SSE of the last round.
    pub sse: f64,
    /// What the reader should know about the input.
    pub warnings: Vec<String>,
}

/// One row.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NamedPoint {
    /// Its id, or its position from 1 where the table has no id column.
    pub name: String,
    /// Its coordinates.
    pub values: Vec<f64>,
}

/// One round: measure, assign, average.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Round {
    /// The centroids that the round starts from.
    pub centroids: Vec<Vec<f64>>,
    /// `distances[point][cluster]`, not squared.
    pub distances: Vec<Vec<f64>>,
    /// The nearest centroid of each point.
    pub labels: Vec<u32>,
    /// The points whose cluster differs from the round before. Empty in the first round.
    pub moved: Vec<usize>,
    /// The sum of squared distances to the nearest of `centroids`.
    pub sse: f64,
    /// The centroids of the members. A cluster with none restarts at a far point.
    pub new_centroids: Vec<Vec<f64>>,
}

impl Round {
    /// The positions of the points in one cluster.
    pub fn members(&self, cluster: usize) -> impl Iterator<Item = usize> {
        (0..self.labels.len()).filter(move |&point| self.labels[point] as usize == cluster)
    }
}
