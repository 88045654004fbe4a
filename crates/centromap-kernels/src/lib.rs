//! The SIMD kernels of centromap: slices in, slices out, on one thread.
//!
//! Each kernel is written once and compiled for every instruction set, one of which is chosen at
//! run time. All of them give the same bits on all instruction sets, since no result depends on
//! the width of a register.
//!
//! - [`screen`] rules out most centroids in low precision, with a proof.
//! - [`exact`] decides between the rest in f64.
//! - [`sums`] adds up clusters without rounding.
//! - [`medians`] finds their medians.
//! - [`project`] narrows wide rows for the search.

/// Runs an expression with `$simd` bound to the instruction set in use.
macro_rules! with_simd {
    ($simd:pat => $body:expr) => {
        fearless_simd::dispatch!($crate::level::current(), $simd => $body)
    };
}

/// As `with_simd`, with `$values` bound to the rows' slice in its own float type.
macro_rules! with_values {
    ($rows:expr, $simd:pat, $values:pat => $body:expr) => {
        match $rows.values {
            $crate::Values::F32($values) => with_simd!($simd => $body),
            $crate::Values::F64($values) => with_simd!($simd => $body),
        }
    };
}

pub mod exact;
pub mod level;
mod magnitudes;
pub mod medians;
mod memory;
pub mod project;
mod rows;
pub mod screen;
pub mod sums;

pub use magnitudes::Magnitudes;
pub use memory::{prefetch_to_write, zeroed};
pub use rows::{Rows, Values};

/// How column differences combine into a cost, which orders centroids as distance does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Metric {
    /// The sum of squares: the square of the Euclidean distance.
    Squared,
    /// The sum of absolute values.
    Manhattan,
    /// The largest absolute value.
    Chebyshev,
}

impl Metric {
    /// The distance that a cost stands for. It obeys the triangle inequality.
    #[inline]
    pub fn length(self, cost: f64) -> f64 {
        if self == Self::Squared { cost.sqrt() } else { cost }
    }
}
