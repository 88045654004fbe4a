//! Rows whose clusters are known, whatever made them. A row's centroid need not be its nearest.

use ndarray::Array2;
use rayon::prelude::*;

use crate::kmeans::centroids_of;
use crate::{Distance, MatrixView, Points, Result};

/// How many points each of `k` clusters has.
pub(crate) fn sizes(labels: &[u32], k: usize) -> Vec<usize> {
    let mut sizes = vec![0; k];
    labels.iter().for_each(|&label| sizes[label as usize] += 1);
    sizes
}

/// The points of each of `k` clusters.
pub(crate) fn members(labels: &[u32], k: usize) -> Vec<Vec<usize>> {
    let mut members = vec![Vec::new(); k];
    for (point, &label) in labels.iter().enumerate() {
        members[label as usize].push(point);
    }
    members
}

/// Each point's distance from the centroid of its cluster.
pub(crate) fn own_distances(
    points: &Points,
    labels: &[u32],
    centroids: &Array2<f64>,
    distance: Distance,
) -> Vec<f64> {
    let centroids = centroids.as_standard_layout();
    let (centroids, width) = (centroids.as_slice().expect("row-major"), points.columns());
    let of_point = |widened: &mut Vec<f64>, (point, &label): (usize, &u32)| {
        let values = match points.view() {
            MatrixView::F64(all) => &all.to_slice().expect("row-major")[point * width..][..width],
            MatrixView::F32(all) => {
                let narrow = &all.to_slice().expect("row-major")[point * width..][..width];
                widened.clear();
                widened.extend(narrow.iter().map(|&value| f64::from(value)));
                widened
            }
        };
        distance.between(values, &centroids[label as usize * width..][..width])
    };
    let least = 65_536usize.div_ceil(width);
    labels.par_iter().enumerate().with_min_len(least).map_init(Vec::new, of_point).collect()
}

/// The weighted sum of the squares of one distance for each point.
pub(crate) fn sum_of_squares(points: &Points, distances: &[f64]) -> f64 {
    distances.iter().enumerate().map(|(point, far)| points.weight(point) * far * far).sum()
}

/// The SSE of `k` clusters about their own centroids.
pub(crate) fn sse(points: &Points, labels: &[u32], k: usize, distance: Distance) -> Result<f64> {
    let centroids = centroids_of(points, labels, k, distance)?;
    Ok(sum_of_squares(points, &own_distances(points, labels, &centroids, distance)))
}
