//! How far from its centroid a row must be to count as an outlier.

use rayon::prelude::*;

use super::Fit;
use crate::labelled;
use crate::prepare::scale::quantile;

/// The most rows of a cluster that are measured.
const SAMPLE: usize = 2000;
/// A smaller cluster says too little about its own spread, so its limit is at least the table's.
const TELLING_SIZE: usize = 20;
/// Keeps rounding from making outliers of rows that lie exactly on the limit.
const SLACK: f64 = 1e-9;

pub(super) struct Reach {
    pub sizes: Vec<usize>,
    pub limits: Vec<f64>,
    pub outlier_share: f64,
}

pub(super) fn learn(fit: &Fit) -> Reach {
    let k = fit.centroids.nrows();
    let sizes = labelled::sizes(fit.labels, k);

    // Takes evenly spaced members of each cluster.
    let (mut members, mut due) = (vec![Vec::new(); k], vec![0; k]);
    for (row, &label) in fit.labels.iter().enumerate() {
        let cluster = label as usize;
        if due[cluster] == 0 {
            members[cluster].push(row);
            due[cluster] = sizes[cluster].div_ceil(SAMPLE);
        }
        due[cluster] -= 1;
    }
    let measure = |(cluster, rows): (usize, Vec<usize>)| {
        let centroid = fit.centroids.row(cluster).to_vec();
        rows.iter().map(|&row| fit.distance.between(&fit.points.row(row), &centroid)).collect()
    };
    let mut distances: Vec<Vec<f64>> = members.into_par_iter().enumerate().map(measure).collect();

    let overall = limit(&mut distances.concat());
    let (mut limits, mut outliers) = (Vec::new(), 0.0);
    for (distances, &size) in distances.iter_mut().zip(&sizes) {
        let own = limit(distances);
        let limit = if size < TELLING_SIZE { own.max(overall) } else { own };
        let beyond = distances.iter().filter(|&&distance| distance > limit).count();
        outliers += (beyond * size) as f64 / distances.len().max(1) as f64;
        limits.push(limit);
    }
    Reach { sizes, limits, outlier_share: outliers / fit.labels.len() as f64 }
}

/// Tukey's outer fence, raised where it would cut off more than one row in twenty.
fn limit(distances: &mut [f64]) -> f64 {
    if distances.is_empty() {
        return 0.0;
    }
    let [low, high, most] = [0.25, 0.75, 0.95].map(|share| quantile(distances, share));
    (high + 3.0 * (high - low)).max(most) * (1.0 + SLACK)
}
