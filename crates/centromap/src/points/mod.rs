//! The input of k-means: rows that are known to be usable.

mod extents;
mod matrix;

pub use extents::Extents;
pub(crate) use extents::{LARGEST, Span, largest_magnitude, refusal};
pub use matrix::{Matrix, MatrixView};

use crate::{Error, Result};

/// The most rows: they are numbered in 32 bits.
const MAX_ROWS: usize = u32::MAX as usize - 1;
/// The most columns for which the screen's error bound holds with room to spare.
pub(crate) const MAX_COLUMNS: usize = 1 << 20;

/// At least one row of at least one finite number, with optional row weights.
///
/// It dereferences to its [`Matrix`].
#[derive(Clone, Debug)]
pub struct Points<'a> {
    matrix: Matrix<'a>,
    weights: Option<Vec<f64>>,
    extents: Extents,
}

impl<'a> Points<'a> {
    /// Checks a rows × columns array, without copying it.
    pub fn new(matrix: impl Into<Matrix<'a>>) -> Result<Self> {
        let matrix = matrix.into();
        let (rows, columns) = (matrix.rows(), matrix.columns());
        if !(1..=MAX_ROWS).contains(&rows) || !(1..=MAX_COLUMNS).contains(&columns) {
            return Err(Error::Input(format!(
                "the input has {rows} rows and {columns} columns, \
                 but needs 1 to {MAX_ROWS} rows and 1 to {MAX_COLUMNS} columns"
            )));
        }
        Ok(Self { extents: Extents::of(&matrix)?, matrix, weights: None })
    }

    /// Gives each row a weight, finite and not negative. Clustering needs some to be positive.
    pub fn with_weights(self, weights: Vec<f64>) -> Result<Self> {
        if weights.len() != self.rows() {
            let (weights, rows) = (weights.len(), self.rows());
            return Err(Error::Input(format!("there are {weights} weights for {rows} rows")));
        }
        let weights = Some(weights).filter(|weights| weights.iter().any(|&weight| weight != 1.0));
        Ok(Self { extents: self.extents.weighted(weights.as_deref())?, weights, ..self })
    }

    /// The row weights, unless they are all 1.
    pub fn weights(&self) -> Option<&[f64]> {
        self.weights.as_deref()
    }

    /// The weight of one row.
    #[inline]
    pub fn weight(&self, row: usize) -> f64 {
        self.weights.as_ref().map_or(1.0, |weights| weights[row])
    }

    /// The range of the values and weights.
    pub fn extents(&self) -> Extents {
        self.extents
    }

    /// A copy of the given rows with their weights.
    pub fn select(&self, rows: &[usize]) -> Result<Points<'static>> {
        let points = Points::new(self.subset(rows))?;
        match self.weights() {
            Some(weights) => points.with_weights(rows.iter().map(|&row| weights[row]).collect()),
            None => Ok(points),
        }
    }
}

impl<'a> std::ops::Deref for Points<'a> {
    type Target = Matrix<'a>;

    fn deref(&self) -> &Matrix<'a> {
        &self.matrix
    }
}
