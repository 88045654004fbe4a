//! The rows that kernels read.

use fearless_simd::{f32x4, f64x4, prelude::*};

use crate::memory::prefetch;

/// Row-major values in either float type.
#[derive(Clone, Copy, Debug)]
pub enum Values<'a> {
    /// Single precision.
    F32(&'a [f32]),
    /// Double precision.
    F64(&'a [f64]),
}

/// Rows as kernels see them: widened to f64 and multiplied by their factor, if they have one.
#[derive(Clone, Copy, Debug)]
pub struct Rows<'a> {
    /// The stored values.
    pub values: Values<'a>,
    /// The length of a row, at least 1.
    pub columns: usize,
    /// One over each row's length, to compare directions. 0 marks a row that has no direction.
    pub factors: Option<&'a [f64]>,
}

impl<'a> Rows<'a> {
    /// Rows of f64, as they are.
    pub fn plain(values: &'a [f64], columns: usize) -> Self {
        Self { values: Values::F64(values), columns, factors: None }
    }

    /// The number of rows.
    pub fn count(&self) -> usize {
        match self.values {
            Values::F32(values) => values.len() / self.columns,
            Values::F64(values) => values.len() / self.columns,
        }
    }

    /// One value.
    #[inline]
    pub fn get(&self, row: usize, column: usize) -> f64 {
        let at = row * self.columns + column;
        let stored = match self.values {
            Values::F32(values) => values[at].into(),
            Values::F64(values) => values[at],
        };
        stored * self.factor(row)
    }

    /// The values of one row.
    pub fn row(&self, row: usize) -> impl Iterator<Item = f64> {
        (0..self.columns).map(move |column| self.get(row, column))
    }

    /// What a row's stored values are multiplied by.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn factor(&self, row: usize) -> f64 {
        self.factors.map_or(1.0, |factors| factors[row])
    }

    /// The size of the stored values in bytes.
    pub fn bytes(&self) -> usize {
        self.count() * self.columns * self.address(0).1
    }

    /// Where the value at a flat index lies, and the size of a value.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn address(&self, at: usize) -> (*const u8, usize) {
        match self.values {
            Values::F32(values) => (values.as_ptr().wrapping_add(at).cast(), size_of::<f32>()),
            Values::F64(values) => (values.as_ptr().wrapping_add(at).cast(), size_of::<f64>()),
        }
    }

    /// Starts loading a value that is needed soon.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub(crate) fn prefetch_value(&self, row: usize, column: usize) {
        prefetch(self.address(row * self.columns + column).0);
    }

    /// Starts loading a row that is needed soon. The processor follows up on long rows itself.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub(crate) fn prefetch(&self, row: usize) {
        let (start, size) = self.address(row * self.columns);
        let end = (self.columns * size).min(512);
        let mut offset = 0;
        while offset < end {
            prefetch(start.wrapping_add(offset));
            offset += 64;
        }
        prefetch(start.wrapping_add(end - 1));
    }
}

/// A float type that rows are stored in.
pub(crate) trait Stored: Copy + Default + Into<f64> {
    fn widen<S: Simd>(simd: S, four: &[Self; 4]) -> f64x4<S>;

    /// `count` fours of values from `start` on. The last may run on into the next row. Past the end
    /// of `values` they are 0, by way of a copy in `spare`.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn fours_from<'a>(
        values: &'a [Self],
        start: usize,
        count: usize,
        spare: &'a mut Vec<Self>,
    ) -> &'a [[Self; 4]] {
        let whole = match values.get(start..start + 4 * count) {
            Some(whole) => whole,
            None => {
                *spare = values[start..].to_vec();
                spare.resize(4 * count, Self::default());
                spare
            }
        };
        &whole.as_chunks().0[..count]
    }

    /// Four values from `start` on. Past the end of `values` they are 0.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn four_from<S: Simd>(simd: S, values: &[Self], start: usize) -> f64x4<S> {
        match values[start..].first_chunk() {
            Some(four) => Self::widen(simd, four),
            None => Self::widen(simd, &padded(&values[start..])),
        }
    }
}

#[cold]
fn padded<T: Copy + Default>(few: &[T]) -> [T; 4] {
    std::array::from_fn(|at| few.get(at).copied().unwrap_or_default())
}

impl Stored for f32 {
    #[cfg_attr(not(unoptimised), inline(always))]
    fn widen<S: Simd>(simd: S, four: &[f32; 4]) -> f64x4<S> {
        let four = f32x4::load_array_ref(simd, four);
        four.combine(four).widen().0
    }
}

impl Stored for f64 {
    #[cfg_attr(not(unoptimised), inline(always))]
    fn widen<S: Simd>(simd: S, four: &[f64; 4]) -> f64x4<S> {
        f64x4::load_array_ref(simd, four)
    }
}
