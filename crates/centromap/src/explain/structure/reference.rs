//! Tables that are like the real one in spread, skew, tails and correlations, but have one peak.
//!
//! A copula decides which quantile of each column's single-peaked values a row gets.

use ndarray::{Array2, ArrayView1, Axis};
use rand::seq::SliceRandom;
use rayon::prelude::*;

use super::copula::{Copula, normal_ranks, normal_scores};
use super::marginal::single_peaked;
use crate::random::Random;
use crate::{Points, Result};

/// The recipe for such tables.
pub(super) struct Reference {
    /// For each column, its single-peaked values, rising.
    marginals: Vec<Vec<f64>>,
    copula: Copula,
    /// The indicator columns of each category. Their rows are shuffled whole, to stay valid.
    categories: Vec<std::ops::Range<usize>>,
    /// Columns × rows.
    original: Array2<f64>,
    weights: Option<Vec<f64>>,
}

impl Reference {
    /// Adjacent columns with one of `sources` are a category's indicators.
    pub fn like(points: &Points, sources: &[usize], random: &mut Random) -> Self {
        let rows = points.rows();
        let original = transposed(points.gather(&Vec::from_iter(0..rows)));
        let normal = normal_ranks(rows, random);
        let fit = |column: usize| {
            let sorted = sort(original.row(column));
            let values: Vec<f64> = sorted.iter().map(|pair| pair.0).collect();
            (single_peaked(&values), normal_scores(&sorted, &normal))
        };
        let (marginals, scores): (Vec<_>, Vec<_>) =
            (0..original.nrows()).into_par_iter().map(fit).unzip();
        let scores =
            Array2::from_shape_vec(original.dim(), scores.concat()).expect("a score a cell");

        let (mut start, mut categories) = (0, Vec::new());
        for run in sources.chunk_by(|a, b| a == b) {
            categories.extend((run.len() > 1).then_some(start..start + run.len()));
            start += run.len();
        }
        let weights = points.weights().map(<[f64]>::to_vec);
        Self { marginals, copula: Copula::fit(&scores, random), categories, original, weights }
    }

    /// One table, of the original's size.
    pub fn draw(&self, random: &mut Random) -> Result<Points<'static>> {
        let rows = self.original.ncols();
        let mut table = self.copula.draw(rows, random);
        for (mut column, values) in table.outer_iter_mut().zip(&self.marginals) {
            column.mapv_inplace(|share| values[((share * rows as f64) as usize).min(rows - 1)]);
        }
        let mut order = Vec::from_iter(0..rows);
        for category in &self.categories {
            order.shuffle(random);
            for column in category.clone() {
                table.row_mut(column).assign(&self.original.row(column).select(Axis(0), &order));
            }
        }
        let points = Points::new(transposed(table))?;
        match &self.weights {
            Some(weights) => points.with_weights(weights.clone()),
            None => Ok(points),
        }
    }
}

fn transposed(table: Array2<f64>) -> Array2<f64> {
    table.t().as_standard_layout().into_owned()
}

/// The values with their rows, rising.
fn sort(column: ArrayView1<f64>) -> Vec<(f64, usize)> {
    let mut pairs: Vec<(f64, usize)> = column.iter().copied().zip(0..).collect();
    pairs.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    pairs
}
