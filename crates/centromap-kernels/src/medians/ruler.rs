//! Sixteen-bit marks that keep the order of a column's values.

use fearless_simd::{f32x8, f64x4, i32x8, prelude::*};

use crate::Rows;
use crate::rows::Stored;

/// The marks of four neighbouring columns of one row.
pub type Marks = [i16; 4];

/// The mark of all values beyond the ruler's ends. It is odd, and leaves `i16::MAX` unused.
const END: f64 = 32_765.0;
/// The rows that a ruler is fitted to.
const SAMPLE: usize = 64;
/// Their range, less the two extremes, takes up to this many steps: a quarter of the ruler.
const SAMPLE_STEPS: f64 = 8192.0;

/// Marks four columns. A value that is a whole number of steps gets an even mark, which tells that
/// value exactly. Those between two steps share the odd mark between.
#[derive(Clone, Copy, Debug)]
pub struct Ruler {
    /// The first of the columns.
    pub(super) first: usize,
    /// Powers of two.
    steps: [f64; 4],
    /// The value of mark 0, in steps.
    origins: [f64; 4],
}

impl Ruler {
    /// A ruler for the columns from `first` on. Values beyond its ends only cost time.
    pub fn fit(rows: &Rows, first: usize) -> Self {
        let mut ruler = Self { first, steps: [1.0; 4], origins: [0.0; 4] };
        let (count, taken) = (rows.count(), rows.count().min(SAMPLE));
        for (at, column) in (first..rows.columns).take(4).enumerate() {
            let (mut lowest, mut highest) = ([f64::MAX; 2], [f64::MIN; 2]);
            for value in (0..taken).map(|row| rows.get(row * count / taken, column)) {
                lowest = [lowest[0].min(value), lowest[1].min(lowest[0].max(value))];
                highest = [highest[0].max(value), highest[1].max(highest[0].min(value))];
            }
            let trim = usize::from(taken > 2 && lowest[1] < highest[1]);
            let (middle, range) =
                (lowest[trim].midpoint(highest[trim]), highest[trim] - lowest[trim]);
            // Values on the ruler must count their steps exactly in f64.
            let least = (range / SAMPLE_STEPS).max(middle.abs() * 1e-14).max(1e-150);
            ruler.steps[at] = 2.0 * f64::from_bits(least.to_bits() & f64::INFINITY.to_bits());
            ruler.origins[at] = (middle / ruler.steps[at]).round();
        }
        ruler
    }

    /// Marks the rows with the given numbers. The marks of columns past the last mean nothing.
    pub fn mark(&self, rows: &Rows, numbers: &[u32], marks: &mut [Marks]) {
        with_values!(rows, simd, values => {
            let steps = f64x4::load_array_ref(simd, &self.steps);
            let origins = f64x4::load_array_ref(simd, &self.origins);
            let (per_step, zero) = (f64x4::splat(simd, 1.0) / steps, f64x4::splat(simd, 0.0));
            for (&row, marks) in numbers.iter().zip(marks) {
                let value = Stored::four_from(simd, values, row as usize * rows.columns + self.first);
                let whole = (value * per_step).floor();
                // The rest is negative only where the product has underflowed.
                let rest = value - whole * steps;
                let between = rest.simd_eq(zero).select(zero, (zero + 1.0).copysign(rest));
                let mark = ((whole - origins) * 2.0 + between).max(-END).min(END);
                let mark: f32x8<_> = mark.narrow(mark);
                let mark = mark.to_int::<i32x8<_>>().split().0;
                marks.copy_from_slice(&mark.saturating_narrow(mark).as_slice()[..4]);
            }
        });
    }

    /// The value of an even mark in the column `at` of the four.
    pub(super) fn value(&self, at: usize, mark: i16) -> Option<f64> {
        (mark % 2 == 0).then(|| (self.origins[at] + f64::from(mark / 2)) * self.steps[at])
    }
}
