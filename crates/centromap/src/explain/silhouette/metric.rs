//! The four distances, between one row and a block of others.

use fearless_simd::{f64x8, prelude::*};

/// A distance, built up one column at a time.
pub(super) trait Metric {
    fn add<S: Simd>(total: f64x8<S>, a: f64x8<S>, b: f64x8<S>) -> f64x8<S>;

    #[inline(always)]
    fn finish<S: Simd>(total: f64x8<S>) -> f64x8<S> {
        total
    }
}

pub(super) struct Euclidean;
pub(super) struct Manhattan;
pub(super) struct Chebyshev;
pub(super) struct Cosine;

impl Metric for Euclidean {
    #[inline(always)]
    fn add<S: Simd>(total: f64x8<S>, a: f64x8<S>, b: f64x8<S>) -> f64x8<S> {
        (a - b).mul_add_precise(a - b, total)
    }

    #[inline(always)]
    fn finish<S: Simd>(total: f64x8<S>) -> f64x8<S> {
        total.sqrt()
    }
}

impl Metric for Manhattan {
    #[inline(always)]
    fn add<S: Simd>(total: f64x8<S>, a: f64x8<S>, b: f64x8<S>) -> f64x8<S> {
        total + (a - b).abs()
    }
}

impl Metric for Chebyshev {
    #[inline(always)]
    fn add<S: Simd>(total: f64x8<S>, a: f64x8<S>, b: f64x8<S>) -> f64x8<S> {
        total.max((a - b).abs())
    }
}

impl Metric for Cosine {
    #[inline(always)]
    fn add<S: Simd>(total: f64x8<S>, a: f64x8<S>, b: f64x8<S>) -> f64x8<S> {
        a.mul_add_precise(b, total)
    }

    #[inline(always)]
    fn finish<S: Simd>(total: f64x8<S>) -> f64x8<S> {
        (-total + 1.0).max(0.0)
    }
}
