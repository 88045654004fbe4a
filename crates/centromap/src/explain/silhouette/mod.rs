//! Exact silhouettes (Rousseeuw, 1987), in memory that is linear in the rows.
//!
//! A block of probe rows sits in the SIMD lanes while all rows stream past it, and each distance is
//! added at once to the sum of the passing row's cluster.

mod metric;
mod series;
mod symmetric;

use fearless_simd::{f64x8, prelude::*};

use crate::{Distance, Error, Monitor, Points, Result};
use metric::{Chebyshev, Cosine, Euclidean, Manhattan, Metric};
pub(super) use series::of_labellings;

/// The probe rows in a block.
const LANES: usize = 8;
/// The rows that pass at a time, so that their additions overlap.
const GROUP: usize = 4;

type Lanes = [f64; LANES];

/// The silhouette of each row: how much nearer it is to its own cluster than to the next, from
/// −1 to 1. A row that is alone in its cluster scores 0. Row weights count in the means.
///
/// ```
/// use centromap::{Distance, Points, explain::silhouettes, ndarray::array};
///
/// let points = Points::new(array![[0.0], [2.0], [10.0]])?;
/// assert_eq!(silhouettes(&points, &[0, 0, 1], Distance::Euclidean, &())?, [0.8, 0.75, 0.0]);
/// # Ok::<(), centromap::Error>(())
/// ```
pub fn silhouettes(
    points: &Points,
    labels: &[u32],
    distance: Distance,
    monitor: &dyn Monitor,
) -> Result<Vec<f64>> {
    let rows = points.rows();
    if labels.len() != rows {
        return Err(Error::Input(format!("{} labels were given for {rows} rows", labels.len())));
    }
    let mut clusters = labels.to_vec();
    clusters.sort_unstable();
    clusters.dedup();
    if clusters.len() < 2 {
        return Err(Error::Input("a silhouette needs at least 2 clusters".into()));
    }
    let rank = |label| clusters.partition_point(|other| other < label) as u32;
    let labels: Vec<u32> = labels.iter().map(rank).collect();
    if rows >= symmetric::LEAST_MEAN_SIZE * clusters.len() {
        return symmetric::silhouettes(points, &labels, clusters.len(), distance, monitor);
    }
    Ok(of_labellings(points, &[&labels], distance, monitor)?.into_raw_vec_and_offset().0)
}

/// The rows, padded with weightless ones to whole blocks, and where their distances go.
struct Job {
    values: Vec<f64>,
    weights: Vec<f64>,
    columns: usize,
    distance: Distance,
    /// Each row's cluster.
    labels: Vec<u32>,
}

/// Has the block at row `first` skip the rows before it, and add its distances to the `sums` of the
/// rows after it as well as to its own.
struct Mirror<'a> {
    first: usize,
    sums: &'a mut [f64],
}

impl Job {
    fn new(points: &Points, labels: &[u32], distance: Distance) -> Self {
        let (rows, columns) = (points.rows(), points.columns());
        let padded = rows.next_multiple_of(LANES);
        let mut values = points.gather(&Vec::from_iter(0..rows)).into_raw_vec_and_offset().0;
        normalise(&mut values, columns, distance);
        values.resize(padded * columns, 0.0);
        let mut weights = points.weights().map_or_else(|| vec![1.0; rows], <[f64]>::to_vec);
        weights.resize(padded, 0.0);

        let mut labels = labels.to_vec();
        labels.resize(padded, 0);
        Self { values, weights, columns, distance, labels }
    }

    /// The weight in each cluster, up to the last that `labels` uses.
    fn totals(&self, labels: &[u32]) -> Vec<f64> {
        let mut totals = vec![0.0; labels.iter().max().map_or(0, |&last| last as usize + 1)];
        labels
            .iter()
            .zip(&self.weights)
            .for_each(|(&label, weight)| totals[label as usize] += weight);
        totals
    }

    /// The block that starts at row `first`, column by column.
    fn probes(&self, first: usize) -> Vec<Lanes> {
        let value = |lane, column| self.values[(first + lane) * self.columns + column];
        (0..self.columns).map(|column| std::array::from_fn(|lane| value(lane, column))).collect()
    }

    /// Adds each row's weighted distances to its cluster's `sums`, and puts them in `kept` if that
    /// has room.
    #[inline(always)]
    fn add_distances<S: Simd>(
        &self,
        simd: S,
        probes: &[Lanes],
        sums: &mut [Lanes],
        kept: &mut [Lanes],
        mirror: Option<Mirror>,
    ) {
        match self.distance {
            Distance::Euclidean => self.sweep::<S, Euclidean>(simd, probes, sums, kept, mirror),
            Distance::Manhattan => self.sweep::<S, Manhattan>(simd, probes, sums, kept, mirror),
            Distance::Chebyshev => self.sweep::<S, Chebyshev>(simd, probes, sums, kept, mirror),
            Distance::Cosine => self.sweep::<S, Cosine>(simd, probes, sums, kept, mirror),
        }
    }

    #[inline(always)]
    fn sweep<S: Simd, M: Metric>(
        &self,
        simd: S,
        probes: &[Lanes],
        sums: &mut [Lanes],
        kept: &mut [Lanes],
        mirror: Option<Mirror>,
    ) {
        let columns = probes.len();
        let (start, mirrored) =
            mirror.map_or((0, &mut [][..]), |mirror| (mirror.first, mirror.sums));
        let probe_weights = f64x8::from_slice(simd, &self.weights[start..][..LANES]);
        for (group, rows) in
            self.values[start * columns..].chunks_exact(GROUP * columns).enumerate()
        {
            let [mut a, mut b, mut c, mut d] = [f64x8::splat(simd, 0.0); GROUP];
            let (first, second) = (&rows[..columns], &rows[columns..][..columns]);
            let (third, fourth) =
                (&rows[2 * columns..][..columns], &rows[3 * columns..][..columns]);
            for column in 0..columns {
                let probe = f64x8::from_slice(simd, &probes[column]);
                a = M::add(a, probe, f64x8::splat(simd, first[column]));
                b = M::add(b, probe, f64x8::splat(simd, second[column]));
                c = M::add(c, probe, f64x8::splat(simd, third[column]));
                d = M::add(d, probe, f64x8::splat(simd, fourth[column]));
            }
            for (row, total) in (start + group * GROUP..).zip(&[a, b, c, d]) {
                let distances = M::finish(*total);
                if let Some(sum) = mirrored.get_mut(row).filter(|_| row >= start + LANES) {
                    let parts: Lanes = (distances * probe_weights).into();
                    let even = (parts[0] + parts[4]) + (parts[2] + parts[6]);
                    *sum += even + ((parts[1] + parts[5]) + (parts[3] + parts[7]));
                }
                let weighted = distances * self.weights[row];
                let sum = &mut sums[self.labels[row] as usize];
                (f64x8::from_slice(simd, sum) + weighted).store_slice(sum);
                if let Some(kept) = kept.get_mut(row) {
                    weighted.store_slice(kept);
                }
            }
        }
    }
}

/// From a row's summed distance to the rest of its cluster, their weight, and its mean distance to
/// the next cluster.
fn silhouette(sum: f64, company: f64, next: f64) -> f64 {
    let within = sum / company;
    let score = (next - within) / next.max(within);
    if company > 0.0 && score.is_finite() { score } else { 0.0 }
}

/// Brings the values near 1 by an exact power of two, so that no square overflows or vanishes.
/// For cosine, it then gives each row length 1.
fn normalise(values: &mut [f64], columns: usize, distance: Distance) {
    let largest = values.iter().fold(f64::MIN_POSITIVE, |most, value| most.max(value.abs()));
    let factor = 0.5f64.powi((largest.log2() as i32).min(1022));
    values.iter_mut().for_each(|value| *value *= factor);
    if distance == Distance::Cosine {
        for row in values.chunks_exact_mut(columns) {
            let length = row.iter().map(|value| value * value).sum::<f64>().sqrt();
            row.iter_mut().for_each(|value| *value /= length.max(f64::MIN_POSITIVE));
        }
    }
}
