//! Choosing k: the highest mean silhouette wins.

use rayon::prelude::*;

use super::ladder::{Rung, climb};
use super::sample::{self, Purpose};
use super::{Candidate, Choice, silhouette};
use crate::options::ClusterCount;
use crate::{Error, KMeans, Monitor, Points, Quietly, Result, labelled};

const ROWS_PER_CLUSTER: usize = 30;
const RUNNERS_UP: usize = 2;

/// Settles k, with the evidence if there was a choice to make. `kmeans.k` is not read.
pub(crate) fn choose(
    points: &Points,
    count: ClusterCount,
    kmeans: &KMeans,
    monitor: &dyn Monitor,
) -> Result<(usize, Option<Choice>)> {
    let rows = points.rows();
    let (low, high) = match count {
        ClusterCount::Exactly(k) => return Ok((k, None)),
        ClusterCount::Between(low, high) => (low, high.min(rows - 1).max(low)),
    };
    let size = sample::rows_for_pairs(rows, points.columns() + 3 * (high - low + 1));
    let mut random = Purpose::Choice.stream(kmeans.seed, 0);
    let some = sample::uniform(points, size.max(ROWS_PER_CLUSTER * high), &mut random)?;
    let rungs = match climb(&some, low, high, kmeans, monitor) {
        // The sample may have missed the few rows that differ. The full run will tell.
        Err(Error::TooFewDistinctRows { .. }) => return Ok((low, None)),
        rungs => rungs?,
    };

    let labellings: Vec<&[u32]> = rungs.iter().map(|rung| &rung.fit.labels[..]).collect();
    monitor.step("choosing k", 0, 0)?;
    let scores = silhouette::of_labellings(&some, &labellings, kmeans.distance, &Quietly(monitor))?;
    let total = labelled::sse(&some, &vec![0; some.rows()], 1, kmeans.distance)?;
    let candidate = |(at, rung): (usize, &Rung)| {
        let (k, sse) = (rung.sizes.len(), rung.fit.sse);
        let freedom = (some.rows() - k) as f64 / (k - 1) as f64;
        Candidate {
            k,
            sse,
            silhouette: sample::mean(&some, scores.column(at).iter().copied()),
            calinski_harabasz: Some((total - sse) / sse * freedom)
                .filter(|ratio| ratio.is_finite()),
            davies_bouldin: davies_bouldin(&some, rung, kmeans),
        }
    };
    let candidates: Vec<Candidate> = rungs.par_iter().enumerate().map(candidate).collect();

    let ranking = rank(&candidates, &rungs);
    let runners_up = ranking[1..].iter().copied().take(RUNNERS_UP).collect();
    let sample = (some.rows() < rows).then_some(some.rows());
    Ok((ranking[0], Some(Choice { candidates, runners_up, sample })))
}

/// The values of k, the best first, and the smaller first on ties.
fn rank(candidates: &[Candidate], rungs: &[Rung]) -> Vec<usize> {
    // Such a k earns a silhouette near 1.
    let lopsided = |at: usize| super::is_lopsided(&rungs[at].sizes);
    let mut order: Vec<usize> = (0..candidates.len()).collect();
    order.sort_by(|&a, &b| {
        let by_silhouette = candidates[b].silhouette.total_cmp(&candidates[a].silhouette);
        lopsided(a).cmp(&lopsided(b)).then(by_silhouette)
    });
    order.into_iter().map(|at| candidates[at].k).collect()
}

/// The mean over clusters of the worst ratio of two clusters' radii to the gap between them.
fn davies_bouldin(points: &Points, rung: &Rung, kmeans: &KMeans) -> f64 {
    let centroids: Vec<Vec<f64>> =
        rung.fit.centroids.outer_iter().map(|row| row.to_vec()).collect();
    let mut radii = vec![0.0; centroids.len()];
    let distances =
        labelled::own_distances(points, &rung.fit.labels, &rung.fit.centroids, kmeans.distance);
    for (row, (&label, distance)) in rung.fit.labels.iter().zip(distances).enumerate() {
        radii[label as usize] += points.weight(row) * distance / rung.sizes[label as usize];
    }
    let worst = |a: usize| {
        let ratio = |b: usize| {
            (radii[a] + radii[b]) / kmeans.distance.between(&centroids[a], &centroids[b])
        };
        let others = (0..radii.len()).filter(|&b| b != a);
        others.map(ratio).filter(|ratio| ratio.is_finite()).fold(0.0, f64::max)
    };
    (0..radii.len()).map(worst).sum::<f64>() / radii.len() as f64
}
