//! Centring and scaling vectors, so that f32 holds them well.

use fearless_simd::{f32x4, f32x8, f64x4, prelude::*};

use crate::rows::Stored;

/// A value v of a column stands as v × unit − shift, rounded to f32.
///
/// Vectors are read in fours of columns. The spare ones at the end hold the start of the next row,
/// and have a unit of 0. If that row is not finite, this one is merely left in doubt with it.
#[derive(Clone, Debug)]
pub(super) struct Frame {
    /// A power of two that brings the vectors into the range of f32.
    pub unit: f64,
    double: Vec<Four<f64>>,
    /// The same numbers, where f32 holds them exactly.
    single: Option<Vec<Four<f32>>>,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Four<T> {
    units: [T; 4],
    /// The centre in those units. Errors grow with the distance from it.
    shifts: [T; 4],
}

impl Frame {
    pub fn new(centre: &[f64], largest: f64) -> Self {
        let power = f64::from_bits(largest.max(1e-200).to_bits() & f64::INFINITY.to_bits());
        let unit = f64::from(1 << 30) / power;
        let mut double = vec![Four::default(); centre.len().div_ceil(4)];
        for (column, centre) in centre.iter().enumerate() {
            let four = &mut double[column / 4];
            (four.units[column % 4], four.shifts[column % 4]) = (unit, centre * unit);
        }
        let fits = |value: f64| f64::from(value as f32) == value;
        let narrow = |four: &Four<f64>| Four {
            units: four.units.map(|unit| unit as f32),
            shifts: four.shifts.map(|shift| shift as f32),
        };
        let exact = fits(unit) && centre.iter().all(|centre| fits(centre * unit));
        Self { unit, single: exact.then(|| double.iter().map(narrow).collect()), double }
    }
}

/// A way to bring stored values into the frame.
pub(super) trait Reader<T>: Copy {
    /// The reader of just the first `fours`, which spares `read` a bounds check.
    fn cut(self, fours: usize) -> Self;

    /// The same four columns of two rows, each multiplied by its factor.
    fn read<S: Simd>(self, simd: S, four: usize, two: [&[T; 4]; 2], factors: [f64; 2]) -> f32x8<S>;
}

/// For f32 rows without factors, which never leave f32.
#[derive(Clone, Copy)]
pub(super) struct Direct<'a>(&'a [Four<f32>]);

/// For any rows, by way of f64.
#[derive(Clone, Copy)]
pub(super) struct Widened<'a>(&'a [Four<f64>]);

impl Frame {
    pub fn direct(&self) -> Option<Direct<'_>> {
        self.single.as_deref().map(Direct)
    }

    pub fn widened(&self) -> Widened<'_> {
        Widened(&self.double)
    }
}

impl Reader<f32> for Direct<'_> {
    #[cfg_attr(not(unoptimised), inline(always))]
    fn cut(self, fours: usize) -> Self {
        Self(&self.0[..fours])
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn read<S: Simd>(self, simd: S, four: usize, [a, b]: [&[f32; 4]; 2], _: [f64; 2]) -> f32x8<S> {
        let Four { units, shifts } = &self.0[four];
        let (units, shifts) =
            (f32x4::load_array_ref(simd, units), f32x4::load_array_ref(simd, shifts));
        let two = f32x4::load_array_ref(simd, a).combine(f32x4::load_array_ref(simd, b));
        two.mul_sub_precise(units.combine(units), shifts.combine(shifts))
    }
}

impl<T: Stored> Reader<T> for Widened<'_> {
    #[cfg_attr(not(unoptimised), inline(always))]
    fn cut(self, fours: usize) -> Self {
        Self(&self.0[..fours])
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn read<S: Simd>(
        self,
        simd: S,
        four: usize,
        [a, b]: [&[T; 4]; 2],
        factors: [f64; 2],
    ) -> f32x8<S> {
        let Four { units, shifts } = &self.0[four];
        let (units, shifts) =
            (f64x4::load_array_ref(simd, units), f64x4::load_array_ref(simd, shifts));
        let (a, b) = (T::widen(simd, a) * factors[0], T::widen(simd, b) * factors[1]);
        a.mul_sub_precise(units, shifts).narrow(b.mul_sub_precise(units, shifts))
    }
}
