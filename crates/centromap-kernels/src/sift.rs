//! Sifting columns for the values near their medians.

use fearless_simd::{f64x4, i64x4, prelude::*};

use crate::Rows;
use crate::exact::AHEAD;
use crate::rows::Stored;

/// The columns sifted at a time: a cache line or two of each row.
pub const COLUMNS: usize = 16;

/// For each of some neighbouring columns, the values between two limits, and how many lie below.
#[derive(Clone, Debug, Default)]
pub struct Sieve {
    /// The lowest value to keep.
    pub low: [f64; COLUMNS],
    /// The highest value to keep.
    pub high: [f64; COLUMNS],
    /// How many values were lower.
    pub below: [i64; COLUMNS],
    /// The values kept, as [`key`]s.
    pub kept: [Vec<i64>; COLUMNS],
}

/// An integer that sorts as `value` does, and sooner.
#[inline(always)]
pub fn key(value: f64) -> i64 {
    let bits = value.to_bits() as i64;
    bits ^ ((bits >> 63) & i64::MAX)
}

/// The value of a [`key`].
pub fn value(key: i64) -> f64 {
    f64::from_bits(self::key(f64::from_bits(key as u64)) as u64)
}

impl Sieve {
    /// Starts afresh, and sifts the columns from `first` on, over the rows `members`.
    pub fn sift(&mut self, rows: &Rows, members: &[u32], first: usize) {
        let width = COLUMNS.min(rows.columns - first);
        self.kept.iter_mut().for_each(Vec::clear);
        with_values!(rows, simd, values => {
            let mut below = [i64x4::splat(simd, 0); COLUMNS / 4];
            for (at, &row) in members.iter().enumerate() {
                if let Some(&next) = members.get(at + 2 * AHEAD) {
                    let next = values.as_ptr().wrapping_add(next as usize * rows.columns + first);
                    for offset in [0, width / 2, width - 1] {
                        crate::memory::prefetch(next.wrapping_add(offset));
                    }
                }
                let start = row as usize * rows.columns + first;
                let mut inside = 0;
                for (four, below) in below.iter_mut().enumerate().filter(|(four, _)| 4 * four < width) {
                    let found = Stored::four_from(simd, values, start + 4 * four);
                    let lower = found.simd_lt(f64x4::from_slice(simd, &self.low[4 * four..][..4]));
                    let within = found.simd_le(f64x4::from_slice(simd, &self.high[4 * four..][..4]));
                    *below -= lower.to_vector();
                    inside |= (within & !lower).to_bitmask() << (4 * four);
                }
                inside &= (1 << width) - 1;
                while inside != 0 {
                    let column = inside.trailing_zeros() as usize % COLUMNS;
                    self.kept[column].push(key(Stored::wide(values[start + column])));
                    inside &= inside - 1;
                }
            }
            for (below, counts) in below.iter().zip(self.below.chunks_mut(4)) {
                below.store_slice(counts);
            }
        });
    }
}
