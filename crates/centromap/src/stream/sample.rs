//! A weighted sample that stands for a shard while the start is searched for.

use ndarray::Axis;
use rand::RngExt;

use crate::kmeans::Assigner;
use crate::{Distance, Monitor, Points, Result, random};

/// A centroid that is the mean of n rows adds about 1/n to its cluster's SSE.
const ROWS_PER_CLUSTER: usize = 1000;
const MIN_ROWS: usize = 100_000;
/// 256 MB in double precision, unless that leaves a cluster fewer than `FEWEST_PER_CLUSTER` rows.
const MAX_VALUES: usize = 32_000_000;
const FEWEST_PER_CLUSTER: usize = 16;
/// Even a tiny shard is heard, since it may hold a cluster of its own.
const MIN_SHARD_ROWS: f64 = 16.0;
/// The rows that a shard's middle is estimated from.
const MIDDLE_ROWS: usize = 256;

/// Some rows of a shard, weighted so that they stand for all of it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sample {
    /// Their positions in the shard, in rising order.
    pub rows: Vec<usize>,
    /// One for each of them.
    pub weights: Vec<f64>,
}

/// Draws this shard's part of a sample for finding `k` clusters in `total_rows` rows.
///
/// The whole sample has about 1,000 rows a cluster, or all rows if they are few. Half of a row's
/// chance comes from its squared distance to the shard's middle, so that a few far rows are not
/// missed: the "lightweight coreset". Give each shard its own `first_row`.
pub fn sample(
    shard: &Points,
    first_row: u64,
    total_rows: u64,
    k: usize,
    seed: u64,
    monitor: &dyn Monitor,
) -> Result<Sample> {
    let affordable = (MAX_VALUES / shard.columns()).max(FEWEST_PER_CLUSTER.saturating_mul(k));
    let wanted = MIN_ROWS.max(ROWS_PER_CLUSTER.saturating_mul(k)).min(affordable);
    let count = MIN_SHARD_ROWS.max(shard.rows() as f64 * (wanted as f64 / total_rows as f64));
    let weight = |row: usize| shard.weights().map_or(1.0, |weights| weights[row]);
    let weighty = || (0..shard.rows()).filter(|&row| weight(row) > 0.0);
    if weighty().count() as f64 <= count {
        return Ok(Sample { rows: weighty().collect(), weights: weighty().map(weight).collect() });
    }

    let mut random = random::stream(seed, first_row);
    let some = shard.gather(&random::sample(&mut random, shard.rows(), MIDDLE_ROWS));
    let middle = (some.sum_axis(Axis(0)) / some.nrows() as f64).insert_axis(Axis(0));
    let reach = Assigner::new(middle.view(), Distance::Euclidean)?.nearest(shard, monitor)?;
    let total_weight: f64 = weighty().map(weight).sum();
    let mean_square = super::weighted_sse(&reach, shard.weights()) / total_weight;

    let mut sample = Sample::default();
    for row in weighty() {
        let farness =
            if mean_square > 0.0 { reach[row].distance.powi(2) / mean_square } else { 1.0 };
        let chance = (count * weight(row) / total_weight * 1.0_f64.midpoint(farness)).min(1.0);
        if random.random::<f64>() < chance {
            sample.rows.push(row);
            sample.weights.push(weight(row) / chance);
        }
    }
    Ok(sample)
}
