//! Does each cluster come back? The rows are resampled and clustered afresh, and each cluster is
//! scored by its overlap with the most similar new one (Hennig, 2007).

use rand::RngExt;
use rayon::prelude::*;

use super::sample::{Purpose, Strata};
use crate::kmeans::Assigner;
use crate::{KMeans, Monitor, Points, Quietly, Result};

/// A missed cluster would count against a stable one, so the runs are careful up to a large k.
const CAREFUL_UP_TO: usize = 64;

/// Each cluster's mean Jaccard overlap, from 0 to 1.
pub(super) fn stability(
    strata: &Strata,
    kmeans: &KMeans,
    monitor: &dyn Monitor,
) -> Result<Vec<f64>> {
    monitor.step("testing stability", 0, 0)?;
    let (points, k, quietly) = (&strata.points, kmeans.k, Quietly(monitor));
    let live: Vec<usize> = (0..points.rows()).filter(|&row| strata.weights[row] > 0.0).collect();
    let draws = super::affordable_fits(points, kmeans).clamp(3, 10);
    let trial = |draw: usize| {
        let mut random = Purpose::Bootstrap.stream(kmeans.seed, draw);
        let rows: Vec<usize> =
            (0..points.rows()).map(|_| live[random.random_range(0..live.len())]).collect();
        let resampled: Points = points.select(&rows)?;
        let again = KMeans {
            seed: random.random(),
            allow_empty: true,
            ..super::inner(kmeans, k, CAREFUL_UP_TO)
        };
        let centroids = again.fit_watched(&resampled, &quietly)?.centroids;
        let labels = Assigner::new(centroids.view(), kmeans.distance)?.labels(points, &quietly)?;
        Ok(overlaps(strata, &labels, k))
    };
    let trials: Vec<Vec<f64>> = (0..draws).into_par_iter().map(trial).collect::<Result<_>>()?;
    Ok((0..k).map(|at| trials.iter().map(|trial| trial[at]).sum::<f64>() / draws as f64).collect())
}

/// Each old cluster's best Jaccard overlap with a new one.
fn overlaps(strata: &Strata, new: &[u32], k: usize) -> Vec<f64> {
    let mut shared = ndarray::Array2::<f64>::zeros((k, k));
    for ((&old, &new), weight) in strata.labels.iter().zip(new).zip(&strata.weights) {
        shared[[old as usize, new as usize]] += weight;
    }
    let new_sizes = shared.sum_axis(ndarray::Axis(0));
    let best = |row: ndarray::ArrayView1<f64>| {
        let size = row.sum();
        row.iter().zip(&new_sizes).map(|(both, new)| both / (size + new - both)).fold(0.0, f64::max)
    };
    shared.outer_iter().map(best).collect()
}
