//! Projecting wide rows onto a few directions, in f32.

use fearless_simd::{f32x16, prelude::*};

use crate::Rows;
use crate::rows::Stored;

/// The columns of a projected row.
pub const WIDTH: usize = 96;

/// A projected row, or one column's part in each direction.
pub type Narrow = [f32; WIDTH];

/// With this many rows at a time, the totals just fill the registers of AVX2.
const ROWS: usize = 6;

/// Appends a row, less `centre` and times `unit`.
pub fn centre(rows: &Rows, row: usize, centre: &[f64], unit: f64, out: &mut Vec<f32>) {
    let (start, factor) = (out.len(), rows.factor(row));
    out.resize(start + rows.columns, 0.0);
    let (first, out) = (row * rows.columns, &mut out[start..]);
    with_values!(rows, _, values => narrow(&values[first..], factor, centre, unit, out));
}

#[cfg_attr(not(unoptimised), inline(always))]
fn narrow<T: Stored>(values: &[T], factor: f64, centre: &[f64], unit: f64, out: &mut [f32]) {
    for ((out, &value), centre) in out.iter_mut().zip(values).zip(centre) {
        *out = ((value.into() * factor - centre) * unit) as f32;
    }
}

/// The product of the row-major matrix `left`, which has a column for each row of `right`, and `right`.
pub fn multiply(left: &[f32], right: &[Narrow], out: &mut [Narrow]) {
    let inner = right.len();
    with_simd!(simd => {
        for (left, out) in left.chunks(ROWS * inner).zip(out.chunks_mut(ROWS)) {
            // A short last block repeats its last row.
            let mut rows = [&left[..inner]; ROWS];
            for (at, row) in rows.iter_mut().enumerate() {
                *row = &left[at.min(out.len() - 1) * inner..][..inner];
            }
            for strip in 0..WIDTH / 16 {
                let mut totals = [f32x16::splat(simd, 0.0); ROWS];
                for at in 0..inner {
                    let parts = f32x16::load_array_ref(simd, &right[at].as_chunks().0[strip]);
                    for (total, row) in totals.iter_mut().zip(rows) {
                        *total = parts.mul_add_precise(row[at], *total);
                    }
                }
                for (out, total) in out.iter_mut().zip(totals) {
                    total.store_array(&mut out.as_chunks_mut().0[strip]);
                }
            }
        }
    });
}
