//! Silhouettes that measure each pair once instead of twice.
//!
//! The rows are sorted by cluster, and each cluster is padded to whole blocks. A block then meets
//! only the rows from itself on, and each distance counts for both of its ends.

use fearless_simd::{Level, dispatch};
use rayon::prelude::*;

use super::{Job, LANES, Mirror, silhouette};
use crate::labelled::members;
use crate::{Distance, Monitor, Points, Result};

/// With smaller clusters, padding and merging cost more than symmetry saves.
pub(super) const LEAST_MEAN_SIZE: usize = 128;
/// The most parts that a cluster's blocks are dealt into. Fixed, so that threads change no bit.
const TASKS: usize = 32;

/// `labels` uses every number below `k`.
pub(super) fn silhouettes(
    points: &Points,
    labels: &[u32],
    k: usize,
    distance: Distance,
    monitor: &dyn Monitor,
) -> Result<Vec<f64>> {
    let (mut order, mut weights, mut spans) = (Vec::new(), Vec::new(), Vec::new());
    for rows in members(labels, k) {
        let (start, end) = (order.len(), order.len() + rows.len().next_multiple_of(LANES));
        order.extend_from_slice(&rows);
        weights.extend(rows.iter().map(|&row| points.weight(row)));
        order.resize(end, rows[0]);
        weights.resize(end, 0.0);
        spans.push(start..start + rows.len());
    }
    let sorted: Vec<u32> = order.iter().map(|&row| labels[row]).collect();
    let job =
        Job::new(&Points::new(points.gather(&order))?.with_weights(weights)?, &sorted, distance);

    let totals = job.totals(&sorted);
    let (level, length) = (Level::new(), order.len());
    let (mut own, mut next) = (vec![0.0; length], vec![f64::NAN; length]);
    let mut scores = vec![0.0; labels.len()];
    for (cluster, span) in spans.into_iter().enumerate() {
        let firsts: Vec<usize> = span.clone().step_by(LANES).collect();
        let task = |firsts: &[usize]| {
            let (mut mirrored, mut found) = (vec![0.0; length], Vec::new());
            for &first in firsts {
                monitor.step("measuring silhouettes", span.start, length)?;
                let (probes, mut sums) = (job.probes(first), vec![[0.0; LANES]; k]);
                let mirror = Some(Mirror { first, sums: &mut mirrored });
                dispatch!(level, simd => job.add_distances(simd, &probes, &mut sums, &mut [], mirror));
                found.extend((0..LANES).map(|lane| {
                    let later = (cluster + 1..k).map(|other| sums[other][lane] / totals[other]);
                    (sums[cluster][lane], later.fold(f64::NAN, f64::min))
                }));
            }
            Ok((mirrored, found))
        };
        let parts: Vec<_> =
            firsts.par_chunks(firsts.len().div_ceil(TASKS)).map(task).collect::<Result<_>>()?;

        for (at, &(sum, later)) in (span.start..).zip(parts.iter().flat_map(|part| &part.1)) {
            (own[at], next[at]) = (sum, next[at].min(later));
        }
        for at in span.start..length {
            let sum: f64 = parts.iter().map(|part| part.0[at]).sum();
            if span.contains(&at) {
                scores[order[at]] =
                    silhouette(own[at] + sum, totals[cluster] - job.weights[at], next[at]);
            } else {
                next[at] = next[at].min(sum / totals[cluster]);
            }
        }
    }
    Ok(scores)
}
