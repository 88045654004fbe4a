//! The range of a set of rows, which fixes the grid of their exact sums.

use centromap_kernels::{Magnitudes, Values};

use serde::{Deserialize, Serialize};

use super::Matrix;
use crate::{Error, Result, tasks};

/// Within this magnitude and its inverse, weighted sums of squares stay well inside f64.
pub(crate) const LARGEST: f64 = 1e120;
const LARGEST_WEIGHT: f64 = 1e40;
const VALUES_PER_TASK: usize = 1 << 16;

/// How many rows there are, and which bits their values and weights can occupy.
///
/// The extents of shards merge into those of the whole.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Extents {
    /// The number of rows.
    pub rows: u64,
    pub(crate) values: Span,
    pub(crate) weights: Span,
}

/// Numbers of at most `largest` in magnitude that are all multiples of 2^`lowest_bit`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Span {
    pub largest: f64,
    pub lowest_bit: i32,
}

impl Span {
    pub const ONES: Self = Self { largest: 1.0, lowest_bit: 0 };

    fn new(magnitudes: Magnitudes, digits: u32) -> Self {
        Self {
            largest: magnitudes.largest,
            lowest_bit: exponent(magnitudes.smallest) + 1 - digits as i32,
        }
    }

    /// All the numbers are below 2 to this power.
    pub fn top_bit(self) -> i32 {
        exponent(self.largest) + 1
    }

    fn merge(self, other: Self) -> Self {
        Self {
            largest: self.largest.max(other.largest),
            lowest_bit: self.lowest_bit.min(other.lowest_bit),
        }
    }
}

fn exponent(positive: f64) -> i32 {
    (positive.to_bits() >> 52) as i32 - 1023
}

impl Extents {
    pub(super) fn of(matrix: &Matrix) -> Result<Self> {
        let (magnitudes, digits) = match matrix.kernel_rows().values {
            Values::F32(values) => (scan(values, Values::F32), f32::MANTISSA_DIGITS),
            Values::F64(values) => (scan(values, Values::F64), f64::MANTISSA_DIGITS),
        };
        if magnitudes.largest > LARGEST {
            return Err((0..matrix.rows())
                .find_map(|row| refusal(matrix, row))
                .expect("one is too large"));
        }
        Ok(Self {
            rows: matrix.rows() as u64,
            values: Span::new(magnitudes, digits),
            weights: Span::ONES,
        })
    }

    pub(super) fn weighted(self, weights: Option<&[f64]>) -> Result<Self> {
        let Some(weights) = weights else { return Ok(Self { weights: Span::ONES, ..self }) };
        if let Some(row) =
            weights.iter().position(|weight| !(0.0..=LARGEST_WEIGHT).contains(weight))
        {
            return Err(Error::Input(format!(
                "row {row} has the weight {:?}, but weights must be from 0 to {LARGEST_WEIGHT:e}",
                weights[row]
            )));
        }
        Ok(Self { weights: Span::new(scan(weights, Values::F64), f64::MANTISSA_DIGITS), ..self })
    }

    /// The extents of both sets of rows together.
    pub fn merge(self, other: Self) -> Self {
        Self {
            rows: self.rows + other.rows,
            values: self.values.merge(other.values),
            weights: self.weights.merge(other.weights),
        }
    }

    /// Refuses rows that are finite but cannot be clustered: all too tiny, or all without weight.
    pub fn check(&self) -> Result<()> {
        let (value, weight) = (self.values.largest, self.weights.largest);
        if value > 0.0 && value < 1.0 / LARGEST {
            return Err(Error::Input(format!(
                "the largest value is only {value:e}, but must be in the range {:e} to {LARGEST:e}; rescale the data",
                1.0 / LARGEST
            )));
        }
        if weight < 1.0 / LARGEST_WEIGHT {
            return Err(Error::Input(format!(
                "all row weights are zero, or below {:e}",
                1.0 / LARGEST_WEIGHT
            )));
        }
        Ok(())
    }
}

fn scan<'a, T: Sync>(values: &'a [T], wrap: fn(&'a [T]) -> Values<'a>) -> Magnitudes {
    let parts = tasks::run(
        values.chunks(VALUES_PER_TASK),
        &(),
        || (),
        |(), part| Magnitudes::of(wrap(part)),
    );
    parts.into_iter().flatten().fold(Magnitudes::NONE, Magnitudes::merge)
}

/// Infinite if any value is not finite.
pub(crate) fn largest_magnitude(values: &[f64]) -> f64 {
    Magnitudes::of(Values::F64(values)).largest
}

/// Why a row cannot be used, if it cannot.
pub(crate) fn refusal(matrix: &Matrix, row: usize) -> Option<Error> {
    let mut values = (0..matrix.columns()).map(|column| (column, matrix.get(row, column)));
    let (column, value) = values.find(|(_, value)| value.is_nan() || value.abs() > LARGEST)?;
    Some(if value.is_finite() {
        Error::Input(format!(
            "{value:e} at row {row}, column {column} is outside the range ±{LARGEST:e}; rescale the data"
        ))
    } else {
        Error::NotFinite { row, column, value }
    })
}
