//! A finished map.

use serde::{Deserialize, Serialize};

use super::{Cell, Grid, Method};

/// A cell for each centroid, with how true the map is and where it misleads.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Placement {
    /// How it was made.
    pub method: Method,
    /// Its size.
    pub grid: Grid,
    /// Each cluster's cell. They are distinct and on the grid.
    pub cells: Vec<Cell>,
    /// Σ |S / min S − T / min T| over the pairs, for true distances S and distances T on the map.
    /// Undefined for one cluster, or where two centroids coincide.
    pub dbm2: Option<f64>,
    /// The relative error of the distances at the best scale, from 0 (none) to 1. Undefined where
    /// all centroids coincide.
    pub stress: Option<f64>,
    /// The share of each cluster's nearest few (a third of k, from 1 to 5) that are nearest on the
    /// map too. Undefined where all centroids coincide.
    pub neighbours_kept: Option<f64>,
    /// The true distance that one cell's width stands for, at the best scale.
    pub cell_distance: Option<f64>,
    /// What the directions mean, for the methods in which they mean something.
    pub axes: Option<Axes>,
    /// How faithfully each cluster is drawn.
    pub clusters: Vec<Fidelity>,
    /// Pairs drawn at under half their true distance, the worst first; at most ten.
    pub too_close: Vec<Distortion>,
    /// Pairs drawn at over one and a half times their true distance, the worst first; at most ten.
    pub too_far: Vec<Distortion>,
}

/// The meaning of a map's two directions.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Axes {
    /// What rises from the first column to the last.
    pub x: Axis,
    /// What rises from the bottom row to the top one, row 0. `None` where only one feature exists.
    pub y: Option<Axis>,
}

/// The meaning of one direction.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Axis {
    /// A caption. It may hold the user's own text.
    pub label: String,
    /// The feature that the axis shows, if it shows just one.
    pub feature: Option<usize>,
}

/// How faithfully one cluster is drawn.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fidelity {
    /// Its true nearest clusters, nearest first; at most five.
    pub nearest: Vec<Nearby>,
    /// Its share of the map's squared error. The shares sum to 1, or are all 0 on a perfect map.
    pub error_share: f64,
}

/// One of a cluster's true nearest neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Nearby {
    /// The neighbour.
    pub cluster: usize,
    /// The true distance to it.
    pub distance: f64,
    /// Whether it is among as many nearest on the map.
    pub kept: bool,
}

/// A pair of clusters whose distance on the map misleads.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Distortion {
    /// The two clusters, the lower number first.
    pub clusters: [usize; 2],
    /// Their true distance.
    pub distance: f64,
    /// The distance that the map suggests, in the same units.
    pub drawn: f64,
}
