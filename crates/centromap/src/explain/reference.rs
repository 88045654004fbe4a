//! Tables that are like the real one in spread, skew, tails and correlations, but have one peak.
//!
//! They are drawn from a Gaussian copula: correlated normal numbers decide which quantile of each
//! column's single-peaked values a row gets.

use nalgebra::DMatrix;
use ndarray::{Array1, Array2, ArrayView1, Axis};
use rand::RngExt;
use rand::seq::SliceRandom;
use rand_distr::StandardNormal;
use rayon::prelude::*;

use super::marginal::{moments, single_peaked};
use crate::random::Random;
use crate::{Points, Result};

/// The most directions of shared variation that are copied. The rest becomes independent noise.
const FACTORS: usize = 48;

/// The recipe for such tables.
pub(super) struct Reference {
    /// For each column, its single-peaked values, rising.
    marginals: Vec<Vec<f64>>,
    /// Columns × factors.
    loadings: Array2<f64>,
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
        let mut normal: Vec<f64> = (0..8 * rows).map(|_| random.sample(StandardNormal)).collect();
        normal.sort_unstable_by(f64::total_cmp);
        let normal: Vec<f64> =
            normal.chunks(8).map(|near| near.iter().sum::<f64>() / 8.0).collect();
        let (mean, deviation) = moments(&normal);
        let normal: Vec<f64> = normal.iter().map(|score| (score - mean) / deviation).collect();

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
        Self { marginals, loadings: loadings(&scores, random), categories, original, weights }
    }

    /// One table, of the original's size.
    pub fn draw(&self, random: &mut Random) -> Result<Points<'static>> {
        let rows = self.original.ncols();
        let mut table = self.loadings.dot(&noise(self.loadings.ncols(), rows, random));
        for (at, mut column) in table.outer_iter_mut().enumerate() {
            let shared = self.loadings.row(at).dot(&self.loadings.row(at));
            let own = (1.0 - shared).max(0.0).sqrt();
            let (values, unit) = (&self.marginals[at], shared.max(1.0).sqrt());
            column.mapv_inplace(|common| {
                let score = (common + own * random.sample::<f64, _>(StandardNormal)) / unit;
                values[((normal_share(score) * rows as f64) as usize).min(rows - 1)]
            });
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

fn noise(rows: usize, columns: usize, random: &mut Random) -> Array2<f64> {
    Array2::from_shape_simple_fn((rows, columns), || random.sample(StandardNormal))
}

/// The values with their rows, rising.
fn sort(column: ArrayView1<f64>) -> Vec<(f64, usize)> {
    let mut pairs: Vec<(f64, usize)> = column.iter().copied().zip(0..).collect();
    pairs.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    pairs
}

/// The share of a standard normal distribution below `score`, to within 0.0002.
fn normal_share(score: f64) -> f64 {
    1.0 / (1.0 + (-score * (1.5976 + 0.070566 * score * score)).exp())
}

/// For each row, the normal number of the same rank. Equal values share the mean of theirs, which
/// weakens their correlations by a known factor, so the scores are stretched to make up for it.
fn normal_scores(sorted: &[(f64, usize)], normal: &[f64]) -> Vec<f64> {
    let (mut scores, mut start) = (vec![0.0; sorted.len()], 0);
    for run in sorted.chunk_by(|a, b| a.0 == b.0) {
        let mean = normal[start..][..run.len()].iter().sum::<f64>() / run.len() as f64;
        run.iter().for_each(|&(_, row)| scores[row] = mean);
        start += run.len();
    }
    // For a rare flag the full correction would only magnify chance.
    let kept = moments(&scores).1.powi(2).max(0.5);
    scores.iter().map(|score| score / kept).collect()
}

/// The leading factors of the correlations between the rows of `scores`, by subspace iteration.
fn loadings(scores: &Array2<f64>, random: &mut Random) -> Array2<f64> {
    let (columns, rows) = (scores.nrows(), scores.ncols() as f64);
    let diagonal: Array1<f64> = scores.outer_iter().map(|row| 1.0 - row.dot(&row) / rows).collect();
    let diagonal = diagonal.insert_axis(Axis(1));
    let correlate =
        |basis: &Array2<f64>| scores.dot(&scores.t().dot(basis)) / rows + basis * &diagonal;
    let to_matrix =
        |array: &Array2<f64>| DMatrix::from_fn(array.nrows(), array.ncols(), |i, j| array[[i, j]]);
    let to_array = |matrix: DMatrix<f64>| Array2::from_shape_fn(matrix.shape(), |at| matrix[at]);

    let basis = if columns <= FACTORS {
        Array2::eye(columns)
    } else {
        let improve = |basis, _| to_array(to_matrix(&correlate(&basis)).qr().q());
        (0..3).fold(noise(columns, FACTORS, random), improve)
    };
    let eigen = to_matrix(&basis.t().dot(&correlate(&basis))).symmetric_eigen();
    let strengths: Array1<f64> =
        eigen.eigenvalues.iter().map(|value| value.max(0.0).sqrt()).collect();
    basis.dot(&to_array(eigen.eigenvectors)) * strengths
}
