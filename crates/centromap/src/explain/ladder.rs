//! Good clusterings for every k in a range, each started from its neighbour.
//!
//! The way up splits where there is most to gain, and the way down merges the pair that costs least.
//! A split that was wrong early on is undone on the way down, so each k keeps the better of the two.

use ndarray::Array2;

use super::sample::Purpose;
use crate::kmeans::{Start, merge, split};
use crate::{Clustering, Error, KMeans, Monitor, Points, Quietly, Result};

/// Neighbouring solutions are close, so a few rounds settle nearly all of the SSE.
const ROUNDS: usize = 15;

/// The clustering for one k.
pub(super) struct Rung {
    pub fit: Clustering,
    /// The weight in each cluster.
    pub sizes: Vec<f64>,
}

impl Rung {
    fn new(points: &Points, fit: Clustering) -> Self {
        Self { sizes: fit.weights(points), fit }
    }
}

/// One rung for each k from `low` to `high`, or to the number of distinct rows if that is less.
pub(super) fn climb(
    points: &Points,
    low: usize,
    high: usize,
    kmeans: &KMeans,
    monitor: &dyn Monitor,
) -> Result<Vec<Rung>> {
    let quietly = Quietly(monitor);
    let settle = |centroids: Array2<f64>| {
        let (k, start) = (centroids.nrows(), Start::Given(centroids));
        let max_rounds = ROUNDS / kmeans.distance.round_cost();
        let fit = KMeans { k, start, max_rounds, ..kmeans.clone() }.fit_watched(points, &quietly);
        fit.map(|fit| Rung::new(points, fit))
    };
    let first = KMeans { k: low, ..kmeans.clone() }.fit_watched(points, &quietly)?;
    let mut rungs = vec![Rung::new(points, first)];
    let random = &mut Purpose::Choice.stream(kmeans.seed, 1);
    // Two rungs past the end give the top of the range a way down as well.
    let (wanted, climbed) = (high - low + 1, high - low + 3);
    while rungs.len() < climbed {
        monitor.step("choosing k", rungs.len(), 2 * climbed)?;
        let below = &rungs[rungs.len() - 1];
        let start = split(points, &below.fit, kmeans.distance, random, &quietly)?;
        if start.nrows() == below.sizes.len() || start.nrows() > points.rows() {
            break;
        }
        match settle(start) {
            Err(Error::TooFewDistinctRows { .. }) => break,
            rung => rungs.push(rung?),
        }
    }
    for at in (0..rungs.len() - 1).rev() {
        monitor.step("choosing k", 2 * climbed - at - 1, 2 * climbed)?;
        let Rung { fit, sizes } = &rungs[at + 1];
        let (centroids, k) = (fit.centroids.clone(), low + at);
        let start = merge(centroids, sizes.clone(), k, kmeans.distance, &mut || 1.0, &quietly)?;
        let merged = settle(start.centroids)?;
        if merged.fit.sse < rungs[at].fit.sse {
            rungs[at] = merged;
        }
    }
    rungs.truncate(wanted);
    Ok(rungs)
}
