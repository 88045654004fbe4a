//! Silhouettes under a series of labellings, for the price of one set of distances.
//!
//! Neighbouring values of k put nearly all rows in the same clusters, so each labelling's sums come
//! from those of the one before, by moving the few rows that differ.

use std::collections::HashSet;
use std::sync::atomic::{AtomicUsize, Ordering};

use fearless_simd::{Level, dispatch, f64x8, prelude::*};
use ndarray::Array2;
use rayon::prelude::*;

use super::{Job, LANES, Lanes, silhouette};
use crate::{Distance, Monitor, Points, Result};

/// One labelling, renumbered to differ little from the one before.
struct Stage {
    labels: Vec<u32>,
    /// Each row that changed cluster, with the cluster that it left.
    moves: Vec<(u32, u32)>,
    /// The weight in each cluster, and its inverse.
    totals: Vec<f64>,
    inverses: Vec<f64>,
}

/// Rows × labellings silhouettes. With one cluster in use, they are 0.
pub(in crate::explain) fn of_labellings(
    points: &Points,
    labellings: &[&[u32]],
    distance: Distance,
    monitor: &dyn Monitor,
) -> Result<Array2<f64>> {
    let job = Job::new(points, labellings[0], distance);
    let mut stages: Vec<Stage> = Vec::new();
    for labels in labellings {
        let before = stages.last().map_or(labellings[0], |last| &last.labels);
        stages.push(Stage::after(before, labels, &job));
    }
    let clusters = stages.iter().map(|stage| stage.totals.len()).max().unwrap_or(0);
    let kept_rows = if stages.len() > 1 { job.weights.len() } else { 0 };

    let (level, done) = (Level::new(), AtomicUsize::new(0));
    let mut scores = vec![0.0; points.rows() * stages.len()];
    let blocks = scores.par_chunks_mut(LANES * stages.len()).enumerate();
    let room = || vec![[0.0; LANES]; kept_rows];
    blocks.try_for_each_init(room, |kept, (block, out)| {
        let (first, mut sums) = (block * LANES, vec![[0.0; LANES]; clusters]);
        let probes = job.probes(first);
        dispatch!(level, simd => job.add_distances(simd, &probes, &mut sums, kept, None));
        for (at, stage) in stages.iter().enumerate() {
            let next = dispatch!(level, simd => stage.advance(simd, first, &mut sums, kept));
            for (lane, scores) in out.chunks_exact_mut(stages.len()).enumerate() {
                let own = stage.labels[first + lane] as usize;
                let company = stage.totals[own] - job.weights[first + lane];
                scores[at] = silhouette(sums[own][lane], company, next[lane]);
            }
        }
        let done = done.fetch_add(1, Ordering::Relaxed);
        monitor.step("measuring silhouettes", done * LANES, points.rows())
    })?;
    Ok(Array2::from_shape_vec((points.rows(), stages.len()), scores).expect("sized above"))
}

impl Stage {
    fn after(before: &[u32], labels: &[u32], job: &Job) -> Self {
        let numbers = inherited_numbers(before, labels);
        let labels: Vec<u32> = labels.iter().map(|&label| numbers[label as usize]).collect();
        let moves = (0..).zip(before.iter().copied());
        let moves = moves.filter(|&(row, old)| labels[row as usize] != old).collect();
        let totals = job.totals(&labels);
        Self { labels, moves, inverses: totals.iter().map(|total| total.recip()).collect(), totals }
    }

    /// Brings `sums` up to this labelling, and gives the least mean distance from each probe of the
    /// block at row `first` to a cluster other than its own.
    #[inline(always)]
    fn advance<S: Simd>(&self, simd: S, first: usize, sums: &mut [Lanes], kept: &[Lanes]) -> Lanes {
        for &(row, left) in &self.moves {
            let distances = f64x8::from_slice(simd, &kept[row as usize]);
            let sum = &mut sums[left as usize];
            (f64x8::from_slice(simd, sum) - distances).store_slice(sum);
            let sum = &mut sums[self.labels[row as usize] as usize];
            (f64x8::from_slice(simd, sum) + distances).store_slice(sum);
        }
        let mut own = [0.0; LANES];
        own.iter_mut().zip(&self.labels[first..]).for_each(|(own, &label)| *own = label.into());
        let (own, none) = (f64x8::from_slice(simd, &own), f64x8::splat(simd, f64::INFINITY));
        let mut least = none;
        for (cluster, (sum, &inverse)) in (0u32..).zip(sums.iter().zip(&self.inverses)) {
            if inverse.is_finite() {
                let mean = f64x8::from_slice(simd, sum) * inverse;
                least = least.min(own.simd_eq(f64::from(cluster)).select(none, mean));
            }
        }
        least.into()
    }
}

/// For each cluster, the number that most of its rows had `before`, or else one that is free.
fn inherited_numbers(before: &[u32], labels: &[u32]) -> Vec<u32> {
    // Boyer and Moore's vote finds the majority, where there is one.
    let mut votes = vec![(0, 0); labels.iter().max().map_or(0, |&last| last as usize + 1)];
    for (&old, &new) in before.iter().zip(labels) {
        let (leader, lead) = &mut votes[new as usize];
        if *lead == 0 {
            *leader = old;
        }
        *lead += if *leader == old { 1 } else { -1 };
    }
    let mut taken = HashSet::new();
    let claims: Vec<Option<u32>> = votes
        .iter()
        .map(|&(leader, lead)| (lead > 0 && taken.insert(leader)).then_some(leader))
        .collect();
    let mut free = (0..).filter(|number| !taken.contains(number));
    claims.into_iter().filter_map(|claim| claim.or_else(|| free.next())).collect()
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;

    #[test]
    fn each_labelling_of_a_series_scores_as_it_does_alone() {
        let mut random = crate::random::stream(0, 0);
        let points = Points::new(Array2::from_shape_simple_fn((43, 3), || random.random::<f64>()));
        let weights = (0..43).map(|row| f64::from(row % 4)).collect();
        let points = points.unwrap().with_weights(weights).unwrap();
        let bands = |k: f64| (0..43).map(|row| ((1.0 - points.get(row, 0)) * k) as u32).collect();
        let labellings: [Vec<u32>; 6] = [2.0, 3.0, 30.0, 4.0, 1.0, 5.0].map(bands);
        let series: Vec<&[u32]> = labellings.iter().map(Vec::as_slice).collect();
        let together = of_labellings(&points, &series, Distance::Euclidean, &()).unwrap();
        for (labels, scores) in series.iter().zip(together.columns()) {
            let alone = of_labellings(&points, &[labels], Distance::Euclidean, &()).unwrap();
            assert!(scores.iter().zip(&alone).all(|(a, b)| (a - b).abs() < 1e-12));
        }
    }
}
