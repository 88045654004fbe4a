//! Costs in f64, from direct differences. These alone decide between close centroids.
//!
//! Terms are added in one fixed order: whole blocks of eight columns into eight running totals,
//! those totals pairwise, and then the remaining columns one by one. Nothing is fused.

use fearless_simd::{f64x4, prelude::*};

use crate::rows::Stored;
use crate::{Metric, Rows};

/// The cost from a row without direction to any centroid: that of a right angle.
const RIGHT_ANGLE: f64 = 2.0;

/// How many rows ahead to prefetch, where rows are read out of order.
pub(crate) const AHEAD: usize = 8;

/// The cost between two rows of equal length.
pub fn cost(metric: Metric, a: &[f64], b: &[f64]) -> f64 {
    with_simd!(simd => row_cost(simd, metric, a, 1.0, b))
}

/// The cost of each pair of a row and a centroid, by their numbers.
pub fn costs(metric: Metric, rows: &Rows, centroids: &[f64], pairs: &[[u32; 2]], out: &mut [f64]) {
    let columns = rows.columns;
    with_values!(rows, simd, values => {
        for (at, (&[row, centroid], out)) in pairs.iter().zip(out).enumerate() {
            if let Some(&[next, _]) = pairs.get(at + AHEAD)
                && next.wrapping_sub(row) > AHEAD as u32
            {
                rows.prefetch(next as usize);
            }
            let stored = &values[row as usize * columns..][..columns];
            let centroid = &centroids[centroid as usize * columns..][..columns];
            *out = row_cost(simd, metric, stored, rows.factor(row as usize), centroid);
        }
    });
}

/// One over the Euclidean length of each row from `first` on, or 0 for a row of zeros.
pub fn inverse_lengths(rows: &Rows, first: usize, out: &mut [f64]) {
    // Lifts the squares of tiny rows out of underflow.
    const LIFT: f64 = (1u128 << 127) as f64 * (1u128 << 127) as f64 * (1u128 << 127) as f64;
    let origin = vec![0.0; rows.columns];
    with_values!(rows, simd, values => {
        for (stored, out) in values[first * rows.columns..].chunks_exact(rows.columns).zip(out) {
            *out = 0.0;
            for lift in [1.0, LIFT] {
                let square = row_cost(simd, Metric::Squared, stored, lift, &origin);
                if square > 1e-280 || square.is_nan() {
                    *out = lift / square.sqrt();
                    break;
                }
            }
        }
    });
}

#[cfg_attr(not(unoptimised), inline(always))]
fn row_cost<S: Simd, T: Stored>(
    simd: S,
    metric: Metric,
    row: &[T],
    factor: f64,
    centroid: &[f64],
) -> f64 {
    if factor == 0.0 {
        return RIGHT_ANGLE;
    }
    // Naming the metric in each arm compiles one loop for each.
    match metric {
        Metric::Squared => total(simd, Metric::Squared, row, factor, centroid),
        Metric::Manhattan => total(simd, Metric::Manhattan, row, factor, centroid),
        Metric::Chebyshev => total(simd, Metric::Chebyshev, row, factor, centroid),
    }
}

#[cfg_attr(not(unoptimised), inline(always))]
fn total<S: Simd, T: Stored>(
    simd: S,
    metric: Metric,
    row: &[T],
    factor: f64,
    centroid: &[f64],
) -> f64 {
    let join = |a: f64, b: f64| match metric {
        Metric::Chebyshev if b > a => b,
        Metric::Chebyshev => a,
        _ => a + b,
    };
    let (blocks, rest) = row.as_chunks::<8>();
    let (centroid_blocks, centroid_rest) = centroid.as_chunks::<8>();
    let mut total = 0.0;
    if !blocks.is_empty() {
        let mut totals = [f64x4::splat(simd, 0.0); 2];
        for (block, centroid) in blocks.iter().zip(centroid_blocks) {
            for (half, total) in totals.iter_mut().enumerate() {
                let gap = T::four_from(simd, block, 4 * half) * factor
                    - f64::four_from(simd, centroid, 4 * half);
                *total = match metric {
                    Metric::Squared => *total + gap * gap,
                    Metric::Manhattan => *total + gap.abs(),
                    Metric::Chebyshev => total.max(gap.abs()),
                };
            }
        }
        let [a, b] = totals;
        total = join(
            join(join(a[0], a[1]), join(a[2], a[3])),
            join(join(b[0], b[1]), join(b[2], b[3])),
        );
    }
    for (&value, centre) in rest.iter().zip(centroid_rest) {
        let gap = value.into() * factor - centre;
        total = join(total, if metric == Metric::Squared { gap * gap } else { gap.abs() });
    }
    total
}
