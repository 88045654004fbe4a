//! Column medians of clusters: the centroids for Manhattan distance.
//!
//! Where the middle falls between two rows, the median is halfway between them.

use centromap_kernels::Rows;
use centromap_kernels::sift::{self, COLUMNS, Sieve};
use ndarray::Array2;

use crate::kmeans::space::Space;
use crate::kmeans::tasks;
use crate::{Monitor, Result};

/// From this size on, a cluster no longer fits a cache, and reading it twice costs more than a sample.
const SAMPLED: usize = 4096;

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
        let uneven = |weights: &&[f64]| {
            members.iter().any(|&row| weights[row as usize] != weights[members[0] as usize])
        };
        let Some(weights) = space.weights().filter(uneven) else {
            return plain_medians(sieve, &rows, members, part * COLUMNS, medians);
        };
        for (column, median) in (part * COLUMNS..).zip(medians) {
            let pair =
                |&row: &u32| (sift::key(rows.get(row as usize, column)), weights[row as usize]);
            *median = weighted_median(members.iter().map(pair).collect());
        }
    })?;
    Ok(())
}

/// Keeps only the values within a bracket, and selects among those. A bracket that misses is opened.
fn plain_medians(
    sieve: &mut Sieve,
    rows: &Rows,
    members: &[u32],
    first: usize,
    medians: &mut [f64],
) {
    let count = members.len();
    (sieve.low, sieve.high) = ([f64::MIN; COLUMNS], [f64::MAX; COLUMNS]);
    if count >= SAMPLED {
        bracket_by_sample(sieve, rows, members, first, medians.len());
    } else if count >= 48 {
        bracket_around(sieve, rows, members, first, medians);
    }
    let mut open: Vec<usize> = (0..medians.len()).collect();
    while !open.is_empty() {
        sieve.sift(rows, members, first);
        open.retain(|&column| {
            let (below, keys) = (sieve.below[column] as usize, &mut sieve.kept[column]);
            let (too_high, too_low) = (below > (count - 1) / 2, below + keys.len() <= count / 2);
            if too_high || too_low {
                (sieve.low[column], sieve.high[column]) = (f64::MIN, f64::MAX);
                return true;
            }
            let (lower, &mut upper, _) = keys.select_nth_unstable(count / 2 - below);
            let lower = lower.iter().max().filter(|_| count.is_multiple_of(2)).unwrap_or(&upper);
            medians[column] = sift::value(*lower).midpoint(sift::value(upper));
            // Any further pass need keep nothing of this column.
            sieve.low[column] = f64::MAX;
            false
        });
    }
}

/// Three standard errors either way, from about count^(2/3) rows (Floyd and Rivest, 1975).
fn bracket_by_sample(
    sieve: &mut Sieve,
    rows: &Rows,
    members: &[u32],
    first: usize,
    columns: usize,
) {
    let sample: Vec<u32> =
        members.iter().copied().step_by(1 << (members.len().ilog2() / 3)).collect();
    let (middle, margin) = (sample.len() / 2, 3 * sample.len().isqrt() / 2);
    sieve.sift(rows, &sample, first);
    for (column, keys) in sieve.kept.iter_mut().enumerate().take(columns) {
        let (lower, high, _) = keys.select_nth_unstable(middle + margin);
        sieve.high[column] = sift::value(*high);
        sieve.low[column] = sift::value(*lower.select_nth_unstable(middle - margin).1);
    }
}

/// A narrow bracket around the last medians, which mostly move by a few ranks.
fn bracket_around(sieve: &mut Sieve, rows: &Rows, members: &[u32], first: usize, last: &[f64]) {
    const PROBES: usize = 6;
    let share = 0.12 + 24.0 / members.len() as f64;
    for (column, last) in last.iter().enumerate() {
        let gaps = members[..PROBES]
            .iter()
            .map(|&row| (rows.get(row as usize, first + column) - last).abs());
        let reach = share * gaps.sum::<f64>() / PROBES as f64;
        (sieve.low[column], sieve.high[column]) = (last - reach, last + reach);
    }
}

/// Halves the pairs of a key and a weight until the one that holds the middle weight is left.
fn weighted_median(mut pairs: Vec<(i64, f64)>) -> f64 {
    let weight = |pairs: &[(i64, f64)]| pairs.iter().map(|pair| pair.1).sum::<f64>();
    // The weight still to pass, and the lowest key above those in hand.
    let (mut rest, mut next, mut pairs) = (weight(&pairs) / 2.0, None, pairs.as_mut_slice());
    while pairs.len() > 1 {
        let middle = pairs.len() / 2;
        pairs.select_nth_unstable_by_key(middle, |pair| pair.0);
        let (lower, upper) = pairs.split_at_mut(middle);
        let passed = weight(lower);
        if passed >= rest {
            (pairs, next) = (lower, Some(upper[0].0));
        } else {
            (pairs, rest) = (upper, rest - passed);
        }
    }
    let (key, weight) = pairs[0];
    sift::value(key).midpoint(sift::value(next.filter(|_| weight == rest).unwrap_or(key)))
}
