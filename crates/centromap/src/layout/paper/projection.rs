//! What the maps with meaningful axes share: two values a cluster, min-max scaled to the grid.

use crate::layout::{Axes, Axis, Cell, Grid, Request, snap};
use crate::{Monitor, Result};

/// One value for each cluster, and what it means.
pub(in crate::layout) struct Coordinate {
    pub values: Vec<f64>,
    pub axis: Axis,
}

/// The clusters along two axes. There is no y where the data has no second direction.
pub(in crate::layout) struct Projection {
    pub x: Coordinate,
    pub y: Option<Coordinate>,
}

impl Coordinate {
    /// The centroids' values of one feature.
    pub fn of_feature(request: &Request, feature: usize) -> Self {
        let axis = Axis { label: request.name(feature), feature: Some(feature) };
        Self { values: request.centroids.column(feature).to_vec(), axis }
    }

    /// The values from 0 to 1, or all at a half if they are equal.
    fn shares(&self) -> Vec<f64> {
        let low = self.values.iter().copied().fold(f64::INFINITY, f64::min);
        let high = self.values.iter().copied().fold(f64::NEG_INFINITY, f64::max);
        let share = |value: &f64| if high > low { (value - low) / (high - low) } else { 0.5 };
        self.values.iter().map(share).collect()
    }
}

impl Projection {
    pub fn place(self, grid: Grid, monitor: &dyn Monitor) -> Result<(Vec<Cell>, Option<Axes>)> {
        let [bottom, right] = grid.last().map(|side| side as f64);
        let across = self.x.shares();
        let up = self.y.as_ref().map_or_else(|| vec![0.5; across.len()], Coordinate::shares);
        let points: Vec<[f64; 2]> = up
            .iter()
            .zip(across)
            .map(|(up, across)| [(1.0 - up) * bottom, across * right])
            .collect();
        let axes = Axes { x: self.x.axis, y: self.y.map(|y| y.axis) };
        Ok((snap::settle(&points, grid, monitor)?, Some(axes)))
    }
}

/// The features from the highest score to the lowest, the earlier first on ties.
pub(super) fn ranking(scores: &[f64]) -> Vec<usize> {
    let mut features: Vec<usize> = (0..scores.len()).collect();
    features.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
    features
}
