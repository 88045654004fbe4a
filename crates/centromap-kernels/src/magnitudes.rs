//! The range of magnitudes in an array, found in one read.

use fearless_simd::{SimdFloatElement, prelude::*};

use crate::Values;

/// How large and how small the values are, whatever their sign.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Magnitudes {
    /// The largest. Infinite if any value is NaN or infinite.
    pub largest: f64,
    /// The smallest other than 0. Infinite if there is none.
    pub smallest: f64,
}

impl Magnitudes {
    /// The magnitudes of no values.
    pub const NONE: Self = Self { largest: 0.0, smallest: f64::INFINITY };

    /// Reads all the values.
    pub fn of(values: Values) -> Self {
        match values {
            Values::F32(values) => with_simd!(simd => scan(simd, values, f32::INFINITY)),
            Values::F64(values) => with_simd!(simd => scan(simd, values, f64::INFINITY)),
        }
    }

    /// The magnitudes of both sets of values together.
    pub fn merge(self, other: Self) -> Self {
        Self {
            largest: self.largest.max(other.largest),
            smallest: self.smallest.min(other.smallest),
        }
    }
}

#[cfg_attr(not(unoptimised), inline(always))]
fn scan<S: Simd, T: SimdFloatElement + Into<f64>>(
    simd: S,
    values: &[T],
    infinity: T,
) -> Magnitudes {
    let zero = T::Native::<S>::splat(simd, T::default());
    let infinity = T::Native::<S>::splat(simd, infinity);
    let vectors = values.chunks_exact(T::Native::<S>::LEN);
    let mut last = zero;
    last.as_mut_slice()[..vectors.remainder().len()].copy_from_slice(vectors.remainder());
    let (mut largest, mut smallest) = (zero, infinity);
    let mut take = |vector: T::Native<S>| {
        let size = vector.abs();
        largest = largest.max(size.simd_lt(infinity).select(size, infinity));
        smallest = smallest.min(size.simd_gt(zero).select(size, infinity));
    };
    for vector in vectors {
        take(T::Native::<S>::from_slice(simd, vector));
    }
    take(last);
    Magnitudes { largest: largest.reduce_max().into(), smallest: smallest.reduce_min().into() }
}
