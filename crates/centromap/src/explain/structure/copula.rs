//! How the columns of a table go together, apart from their own values: a Student t copula.
//!
//! It copies their rank correlations, and how often a row is extreme in many columns at once.

use nalgebra::DMatrix;
use ndarray::{Array1, Array2, Axis};
use rand::RngExt;
use rand_distr::{ChiSquared, StandardNormal};

use super::marginal::moments;
use crate::random::Random;

/// The most directions of shared variation that are copied. The rest becomes independent noise.
const FACTORS: usize = 48;

/// Sizes that go together less than this are left to chance, and the copula is Gaussian.
const FAINT: f64 = 0.02;

pub(super) struct Copula {
    /// Columns × factors.
    loadings: Array2<f64>,
    /// The degrees of freedom: the fewer, the more the rows differ in size.
    freedom: Option<f64>,
}

impl Copula {
    /// `scores` holds each column's [`normal_scores`] as a row.
    pub fn fit(scores: &Array2<f64>, random: &mut Random) -> Self {
        let loadings = loadings(scores, random);
        // Between unrelated columns of a t copula, this is close to 1 / (freedom + ½).
        let shared = shared_size(scores, &loadings);
        let freedom = (shared > FAINT).then(|| (1.0 / shared - 0.5).max(0.5));
        Self { loadings, freedom }
    }

    /// Columns × rows of quantiles, from 0 to 1.
    pub fn draw(&self, rows: usize, random: &mut Random) -> Array2<f64> {
        let mut table = self.loadings.dot(&noise(self.loadings.ncols(), rows, random));
        let squeezes: Option<(f64, Vec<f64>)> = self.freedom.map(|freedom| {
            let squeeze = ChiSquared::new(freedom).expect("the freedom is positive");
            (freedom, (0..rows).map(|_| random.sample(squeeze)).collect())
        });
        for (mut column, loadings) in table.outer_iter_mut().zip(self.loadings.outer_iter()) {
            let shared = loadings.dot(&loadings);
            let (own, unit) = ((1.0 - shared).max(0.0).sqrt(), shared.max(1.0).sqrt());
            for (row, cell) in column.iter_mut().enumerate() {
                let mut score = (*cell + own * random.sample::<f64, _>(StandardNormal)) / unit;
                if let Some((freedom, squeezes)) = &squeezes {
                    score = student_score(score, squeezes[row], *freedom);
                }
                *cell = normal_share(score);
            }
        }
        table
    }
}

/// The normal number of the same rank as Student's t = `score` / √(`squeeze` / `freedom`), by
/// Wallace's approximation.
fn student_score(score: f64, squeeze: f64, freedom: f64) -> f64 {
    let size = (freedom * (score * score / squeeze).ln_1p()).sqrt();
    (size * (8.0 * freedom + 1.0) / (8.0 * freedom + 3.0)).copysign(score)
}

/// The share of a standard normal distribution below `score`, to within 0.0002.
fn normal_share(score: f64) -> f64 {
    1.0 / (1.0 + (-score * (1.5976 + 0.070566 * score * score)).exp())
}

/// The mean correlation between two columns' squared scores, beyond the part that their own
/// correlation explains.
fn shared_size(scores: &Array2<f64>, loadings: &Array2<f64>) -> f64 {
    let (mut sums, mut varying) = (Array1::<f64>::zeros(scores.ncols()), 0.0);
    for column in scores.outer_iter() {
        let squares: Vec<f64> = column.iter().map(|score| score * score).collect();
        let (mean, deviation) = moments(&squares);
        if deviation > 1e-6 {
            sums += &((Array1::from(squares) - mean) / deviation);
            varying += 1.0;
        }
    }
    let pairs = (scores.nrows() * (scores.nrows() - 1)) as f64;
    let together = (sums.dot(&sums) / sums.len() as f64 - varying) / pairs;
    let on_diagonal: f64 = loadings.outer_iter().map(|row| row.dot(&row).powi(2)).sum();
    let explained = (loadings.t().dot(loadings).pow2().sum() - on_diagonal) / pairs;
    (together - explained) / (1.0 - explained).max(0.1)
}

/// `count` standard normal numbers, rising and about evenly spaced by rank.
pub(super) fn normal_ranks(count: usize, random: &mut Random) -> Vec<f64> {
    let mut normal: Vec<f64> = (0..8 * count).map(|_| random.sample(StandardNormal)).collect();
    normal.sort_unstable_by(f64::total_cmp);
    let normal: Vec<f64> = normal.chunks(8).map(|near| near.iter().sum::<f64>() / 8.0).collect();
    let (mean, deviation) = moments(&normal);
    normal.iter().map(|score| (score - mean) / deviation).collect()
}

/// For each row, the normal number of the same rank. Equal values share the mean of theirs, which
/// weakens their correlations by a known factor, so the scores are stretched to make up for it.
pub(super) fn normal_scores(sorted: &[(f64, usize)], normal: &[f64]) -> Vec<f64> {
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

fn noise(rows: usize, columns: usize, random: &mut Random) -> Array2<f64> {
    Array2::from_shape_simple_fn((rows, columns), || random.sample(StandardNormal))
}
