//! Column medians of clusters: the centroids for Manhattan distance.
//!
//! Where the middle falls between two rows, the median is halfway between them.

use centromap_kernels::Rows;
use centromap_kernels::sift::{self, COLUMNS, Sieve};
use ndarray::Array2;

use crate::kmeans::space::Space;
use crate::kmeans::tasks;
use crate::{Monitor, Result};

/// From this size on, a sample first brackets a cluster's medians (Floyd and Rivest, 1975).
const BRACKETED: usize = 512;

/// Moves the centroid of each changed cluster to its medians. `sizes` counts rows of positive weight.
pub(super) fn update(
    space: &Space,
    labels: &[u32],
    changed: &[bool],
    sizes: &[u64],
    centroids: &mut Array2<f64>,
    monitor: &dyn Monitor,
) -> Result<()> {
    let room = |(&changed, &size): (&bool, &u64)| {
        Vec::with_capacity(if changed { size as usize } else { 0 })
    };
    let mut members: Vec<Vec<u32>> = changed.iter().zip(sizes).map(room).collect();
    for (row, &label) in labels.iter().enumerate() {
        if changed[label as usize] && space.weight(row) > 0.0 {
            members[label as usize].push(row as u32);
        }
    }
    let rows = space.rows();
    let centroids = centroids.as_slice_mut().expect("row-major").chunks_mut(rows.columns);
    let clusters = centroids.zip(&members).filter(|(_, members)| !members.is_empty());
    let tasks = clusters.flat_map(|(centroid, members)| {
        centroid.chunks_mut(COLUMNS).enumerate().map(move |part| (part, members))
    });
    tasks::run(tasks, monitor, Sieve::default, |sieve, ((part, medians), members)| {
        let Some(weights) = space.weights() else {
            return plain_medians(sieve, &rows, members, part * COLUMNS, medians);
        };
        for (column, median) in (part * COLUMNS..).zip(medians) {
            let pair = |&row: &u32| (rows.get(row as usize, column), weights[row as usize]);
            *median = weighted_median(members.iter().map(pair).collect());
        }
    })?;
    Ok(())
}

fn plain_medians(
    sieve: &mut Sieve,
    rows: &Rows,
    members: &[u32],
    first: usize,
    medians: &mut [f64],
) {
    let count = members.len();
    (sieve.low, sieve.high) = ([f64::MIN; COLUMNS], [f64::MAX; COLUMNS]);
    if count >= BRACKETED {
        // About count^(2/3) rows, and a bracket of three standard errors either way.
        let sample: Vec<u32> = members.iter().copied().step_by(1 << (count.ilog2() / 3)).collect();
        let (middle, margin) = (sample.len() / 2, 3 * sample.len().isqrt() / 2);
        sieve.sift(rows, &sample, first);
        for (column, keys) in sieve.kept.iter_mut().enumerate().take(medians.len()) {
            let (lower, high, _) = keys.select_nth_unstable(middle + margin);
            sieve.high[column] = sift::value(*high);
            sieve.low[column] = sift::value(*lower.select_nth_unstable(middle - margin).1);
        }
    }
    loop {
        sieve.sift(rows, members, first);
        let mut missed = false;
        for (column, median) in medians.iter_mut().enumerate() {
            let (below, keys) = (sieve.below[column] as usize, &mut sieve.kept[column]);
            if below > (count - 1) / 2 || below + keys.len() <= count / 2 {
                (sieve.low[column], sieve.high[column], missed) = (f64::MIN, f64::MAX, true);
                continue;
            }
            let (lower, &mut upper, _) = keys.select_nth_unstable(count / 2 - below);
            let lower = lower.iter().max().filter(|_| count.is_multiple_of(2)).unwrap_or(&upper);
            *median = sift::value(*lower).midpoint(sift::value(upper));
        }
        if !missed {
            return;
        }
    }
}

fn weighted_median(mut pairs: Vec<(f64, f64)>) -> f64 {
    pairs.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)));
    let half = pairs.iter().map(|pair| pair.1).sum::<f64>() / 2.0;
    let mut passed = 0.0;
    let middle = pairs.iter().position(|pair| {
        passed += pair.1;
        passed >= half
    });
    match pairs[middle.expect("the whole weight is over half")..] {
        [(lower, _), (upper, _), ..] if passed == half => lower.midpoint(upper),
        [(value, _), ..] => value,
        [] => unreachable!("a position is within the pairs"),
    }
}
