//! Good clusterings for every k in a range, each started from its neighbour.
//!
//! The way up splits the widest cluster, and the way down merges the pair that costs least.
//! A split that was wrong early on is undone on the way down, so each k keeps the better of the two.

use ndarray::{Array1, Array2, Axis};

use crate::kmeans::Start;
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
        let mut sizes = vec![0.0; fit.centroids.nrows()];
        for (row, &label) in fit.labels.iter().enumerate() {
            sizes[label as usize] += points.weight(row);
        }
        Self { fit, sizes }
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
    // Two rungs past the end give the top of the range a way down as well.
    let (wanted, climbed) = (high - low + 1, high - low + 3);
    while rungs.len() < climbed {
        monitor.step("choosing k", rungs.len(), 2 * climbed)?;
        let Some(start) = split_widest(points, &rungs[rungs.len() - 1], kmeans) else { break };
        match settle(start) {
            Err(Error::TooFewDistinctRows { .. }) => break,
            rung => rungs.push(rung?),
        }
    }
    for at in (0..rungs.len() - 1).rev() {
        monitor.step("choosing k", 2 * climbed - at - 1, 2 * climbed)?;
        let merged = settle(merge_cheapest(&rungs[at + 1]))?;
        if merged.fit.sse < rungs[at].fit.sse {
            rungs[at] = merged;
        }
    }
    rungs.truncate(wanted);
    Ok(rungs)
}

/// The centroids, with that of the highest SSE split along its cluster's longest axis.
fn split_widest(points: &Points, rung: &Rung, kmeans: &KMeans) -> Option<Array2<f64>> {
    let Clustering { centroids, labels, .. } = &rung.fit;
    let distances = crate::labelled::own_distances(points, labels, centroids, kmeans.distance);
    let mut costs = vec![0.0; centroids.nrows()];
    for (row, (&label, distance)) in labels.iter().zip(&distances).enumerate() {
        costs[label as usize] += points.weight(row) * distance * distance;
    }
    let widest = (0..costs.len()).max_by(|&a, &b| costs[a].total_cmp(&costs[b]))?;
    let members: Vec<usize> =
        (0..labels.len()).filter(|&row| labels[row] as usize == widest).collect();
    let farthest = (0..members.len())
        .max_by(|&a, &b| distances[members[a]].total_cmp(&distances[members[b]]))?;

    let values = points.gather(&members);
    let middle = values.mean_axis(Axis(0))?;
    let offsets = values - &middle;
    let unit = |axis: Array1<f64>| &axis / axis.dot(&axis).sqrt();
    let mut axis = unit(offsets.row(farthest).to_owned());
    for _ in 0..4 {
        let mut next = Array1::zeros(axis.len());
        offsets.outer_iter().for_each(|offset| next.scaled_add(offset.dot(&axis), &offset));
        axis = unit(next);
    }
    let reach = offsets.outer_iter().map(|offset| offset.dot(&axis).abs()).sum::<f64>();
    let step = axis * (reach / members.len() as f64);
    // A cluster of equal rows has no axis, and then no other cluster has one either.
    if !step.iter().all(|value| value.is_finite()) {
        return None;
    }
    let mut split = centroids.clone();
    split.row_mut(widest).assign(&(&middle - &step));
    split.push_row((middle + step).view()).ok()?;
    Some(split)
}

/// The centroids, with the pair whose union adds least to the SSE (Ward's cost) made one.
fn merge_cheapest(rung: &Rung) -> Array2<f64> {
    let (centroids, sizes) = (&rung.fit.centroids, &rung.sizes);
    let cost = |a: usize, b: usize| {
        let gaps =
            centroids.row(a).into_iter().zip(centroids.row(b)).map(|(a, b)| (a - b) * (a - b));
        gaps.sum::<f64>() / (sizes[a].recip() + sizes[b].recip())
    };
    let pairs = (1..sizes.len()).flat_map(|b| (0..b).map(move |a| (cost(a, b), a, b)));
    let (_, a, b) =
        pairs.min_by(|x, y| x.0.total_cmp(&y.0)).expect("a rung above has two clusters");
    let pull = sizes[b] / (sizes[a] + sizes[b]).max(f64::MIN_POSITIVE);
    let mut merged = centroids.clone();
    merged.row_mut(a).scaled_add(pull, &(&centroids.row(b) - &centroids.row(a)));
    merged.select(Axis(0), &(0..sizes.len()).filter(|&at| at != b).collect::<Vec<_>>())
}
