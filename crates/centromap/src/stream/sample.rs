//! A weighted sample that stands for a shard while the start is searched for.

use ndarray::{Array1, Axis};
use rand::RngExt;

use crate::kmeans::Assigner;
use crate::random::{self, Random};
use crate::{Distance, Monitor, Points, Result};

/// A centroid that is the mean of n rows adds about 1/n to its cluster's SSE.
const ROWS_PER_CLUSTER: usize = 1000;
const MIN_ROWS: usize = 100_000;
/// 256 MB in double precision, unless that leaves a cluster fewer than `FEWEST_PER_CLUSTER` rows.
const MAX_VALUES: usize = 32_000_000;
const FEWEST_PER_CLUSTER: usize = 16;
/// Even a tiny shard is heard, since it may hold a cluster of its own.
const MIN_SHARD_ROWS: f64 = 16.0;
/// Every row gets this share of an even chance, so that a few heavy rows cannot starve the sample.
const EVEN_SHARE: f64 = 0.25;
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
    let rows = 0..shard.rows();
    let mut random = random::stream(seed, first_row);
    let shares = if rows.clone().filter(|&row| shard.weight(row) > 0.0).count() as f64 <= count {
        rows.clone().map(|row| f64::from(shard.weight(row) > 0.0)).collect()
    } else {
        importance(shard, &mut random, monitor)?
    };

    let mut sample = Sample::default();
    let least = EVEN_SHARE / shard.rows() as f64;
    for (row, share) in rows.zip(shares) {
        let chance = (count * share.max(least)).min(1.0);
        if random.random::<f64>() < chance {
            sample.rows.push(row);
            sample.weights.push(shard.weight(row) / chance);
        }
    }
    Ok(sample)
}

/// Each row's share of the weight and of the SSE about the shard's middle, averaged.
fn importance(shard: &Points, random: &mut Random, monitor: &dyn Monitor) -> Result<Vec<f64>> {
    let some = shard.gather(&random::sample(random, shard.rows(), MIDDLE_ROWS));
    let middle = (some.sum_axis(Axis(0)) / some.nrows() as f64).insert_axis(Axis(0));
    let reach = Assigner::new(middle.view(), Distance::Euclidean)?.nearest(shard, monitor)?;
    let weights = Array1::from_shape_fn(shard.rows(), |row| shard.weight(row));
    let errors = reach.iter().map(|near| near.distance.powi(2)).collect::<Array1<_>>() * &weights;
    // Equal rows have no error to share out.
    let errors = if errors.sum() > 0.0 { &errors } else { &weights };
    Ok(((&weights / weights.sum() + errors / errors.sum()) / 2.0).to_vec())
}
