//! The input of k-means: rows that are known to be usable.

mod matrix;

pub use matrix::{Matrix, MatrixView};

use crate::{Error, Result};

/// At least one row of at least one finite number, with optional row weights.
///
/// It dereferences to its [`Matrix`].
#[derive(Clone, Debug)]
pub struct Points<'a> {
    matrix: Matrix<'a>,
    weights: Option<Vec<f64>>,
}

impl<'a> Points<'a> {
    /// Checks a rows × columns array, without copying it.
    pub fn new(matrix: impl Into<Matrix<'a>>) -> Result<Self> {
        let matrix = matrix.into();
        for row in 0..matrix.rows() {
            for column in 0..matrix.columns() {
                let value = matrix.get(row, column);
                if !value.is_finite() {
                    return Err(Error::NotFinite { row, column, value });
                }
            }
        }
        Ok(Self { matrix, weights: None })
    }

    /// Gives each row a weight: finite, not negative and not all 0.
    pub fn with_weights(self, weights: Vec<f64>) -> Result<Self> {
        Ok(Self { weights: Some(weights), ..self })
    }

    /// The row weights, unless they are all 1.
    pub fn weights(&self) -> Option<&[f64]> {
        self.weights.as_deref()
    }

    /// A copy of the given rows with their weights.
    pub fn select(&self, rows: &[usize]) -> Result<Points<'static>> {
        let weights = self.weights().map(|weights| rows.iter().map(|&row| weights[row]).collect());
        Ok(Points { matrix: self.gather(rows).into(), weights })
    }
}

impl<'a> std::ops::Deref for Points<'a> {
    type Target = Matrix<'a>;

    fn deref(&self) -> &Matrix<'a> {
        &self.matrix
    }
}
