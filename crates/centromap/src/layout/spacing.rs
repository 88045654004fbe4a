//! The terms of DBM2 in lanes, for the two searches on it.

use fearless_simd::{f32x8, prelude::*};

use super::Grid;
use super::lanes::PairTerms;

/// The distance on the map that stands for the smallest true distance.
///
/// Each pair adds its error in cells, and 1 to a count if it lies within the spacing.
pub(super) struct Spacing {
    squared: f32,
    width: f32,
    /// The cells that a true distance of 1 should span.
    stretch: f32,
    /// No pair can span more at any spacing, so what lies beyond only adds a constant.
    longest: f32,
    /// The error added for each cell by which a pair is nearer than the spacing.
    pub penalty: f32,
}

impl Spacing {
    pub fn new(squared: usize, least_distance: f64, grid: Grid) -> Self {
        let width = (squared as f64).sqrt();
        Self {
            squared: squared as f32,
            width: width as f32,
            stretch: (width / least_distance).min(1e30) as f32,
            longest: (width * grid.diagonal()) as f32,
            penalty: 0.0,
        }
    }

    #[inline]
    pub fn width(&self) -> f64 {
        self.width.into()
    }
}

impl PairTerms<2> for Spacing {
    #[inline(always)]
    fn terms<S: Simd>(&self, truth: f32x8<S>, squared: f32x8<S>) -> [f32x8<S>; 2] {
        let [zero, one] = [f32x8::splat(truth.simd, 0.0), f32x8::splat(truth.simd, 1.0)];
        let drawn = squared.sqrt();
        let error = ((truth * self.stretch).min(self.longest) - drawn).abs();
        // The half cell makes even the slightest overlap count.
        let overlap = (drawn - (self.width + 0.5)) * -self.penalty;
        [
            error + squared.simd_lt(self.squared).select(overlap, zero),
            squared.simd_le(self.squared).select(one, zero),
        ]
    }
}
