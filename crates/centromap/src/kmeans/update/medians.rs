//! Column medians of clusters: the centroids for Manhattan distance.

use ndarray::Array2;

use crate::kmeans::space::Space;
use crate::kmeans::tasks;
use crate::{Monitor, Result};

/// Columns gathered at a time: a cache line or two of each row.
const COLUMNS: usize = 16;

/// Moves the centroid of each changed cluster to its medians. Where the middle falls between two
/// rows, the median is halfway between them.
pub(super) fn update(
    space: &Space,
    labels: &[u32],
    changed: &[bool],
    centroids: &mut Array2<f64>,
    monitor: &dyn Monitor,
) -> Result<()> {
    let mut members = vec![Vec::new(); centroids.nrows()];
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
    tasks::run(tasks, monitor, Vec::new, |values, ((part, medians), members)| {
        let count = members.len();
        values.resize(medians.len() * count, 0.0);
        for (at, &row) in members.iter().enumerate() {
            for column in 0..medians.len() {
                values[column * count + at] = rows.get(row as usize, part * COLUMNS + column);
            }
        }
        for (median, values) in medians.iter_mut().zip(values.chunks_mut(count)) {
            *median = match space.weights() {
                Some(weights) => weighted_median(
                    values
                        .iter()
                        .zip(members)
                        .map(|(&value, &row)| (value, weights[row as usize]))
                        .collect(),
                ),
                None => plain_median(values),
            };
        }
    })?;
    Ok(())
}

fn plain_median(values: &mut [f64]) -> f64 {
    let count = values.len();
    let (below, &mut upper, _) = values.select_nth_unstable_by(count / 2, f64::total_cmp);
    if count % 2 == 1 {
        upper
    } else {
        below.iter().copied().fold(f64::MIN, f64::max).midpoint(upper)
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
