//! Rows together with the distance that they are compared in.

use std::borrow::Cow;
use std::ops::Range;

use centromap_kernels::{Metric, Rows, exact};
use ndarray::{Array2, ArrayView2};

use crate::distance::normalise;
use crate::points::{LARGEST, largest_magnitude};
use crate::{Distance, Error, Matrix, Monitor, Points, Result, tasks};

/// Rows as the engine sees them. For cosine they have length 1, and rows of zeros have no weight.
pub(super) struct Space<'a> {
    pub matrix: &'a Matrix<'a>,
    pub distance: Distance,
    factors: Option<Vec<f64>>,
    /// The weights that shape the clusters.
    weights: Option<Cow<'a, [f64]>>,
    /// The weights that SSE counts.
    given_weights: Option<&'a [f64]>,
}

impl<'a> Space<'a> {
    pub fn new(points: &'a Points, distance: Distance, monitor: &dyn Monitor) -> Result<Self> {
        let mut space = Self::unweighted(points, distance, monitor)?;
        (space.weights, space.given_weights) =
            (points.weights().map(Cow::Borrowed), points.weights());
        if let Some(factors) = space.factors.as_ref().filter(|factors| factors.contains(&0.0)) {
            let weight = |row| if factors[row] == 0.0 { 0.0 } else { space.weight(row) };
            space.weights = Some((0..points.rows()).map(weight).collect());
        }
        Ok(space)
    }

    pub fn unweighted(
        matrix: &'a Matrix,
        distance: Distance,
        monitor: &dyn Monitor,
    ) -> Result<Self> {
        let mut factors = None;
        if distance == Distance::Cosine {
            let (rows, size) = (matrix.kernel_rows(), tasks::items_per_task(matrix.columns() + 20));
            let parts = factors
                .insert(centromap_kernels::zeroed(matrix.rows()))
                .chunks_mut(size)
                .enumerate();
            tasks::run(
                parts,
                monitor,
                || (),
                |(), (part, out)| exact::inverse_lengths(&rows, part * size, out),
            )?;
        }
        Ok(Self { matrix, distance, factors, weights: None, given_weights: None })
    }

    pub fn rows(&self) -> Rows<'_> {
        Rows { factors: self.factors.as_deref(), ..self.matrix.kernel_rows() }
    }

    pub fn count(&self) -> usize {
        self.matrix.rows()
    }

    pub fn columns(&self) -> usize {
        self.matrix.columns()
    }

    pub fn metric(&self) -> Metric {
        self.distance.metric()
    }

    pub fn weights(&self) -> Option<&[f64]> {
        self.weights.as_deref()
    }

    #[inline]
    pub fn weight(&self, row: usize) -> f64 {
        self.weights.as_ref().map_or(1.0, |weights| weights[row])
    }

    /// The given rows, as centroids.
    pub fn gather(&self, chosen: &[usize]) -> Array2<f64> {
        let rows = self.rows();
        let values = chosen.iter().flat_map(|&row| rows.row(row)).collect();
        Array2::from_shape_vec((chosen.len(), rows.columns), values).expect("whole rows")
    }

    /// The SSE of a block of rows, from their costs.
    pub fn sse(&self, block: Range<usize>, costs: &[f64]) -> f64 {
        let squares = costs.iter().map(|&cost| self.distance.square_of_cost(cost));
        match self.given_weights {
            Some(weights) => {
                squares.zip(&weights[block]).map(|(square, weight)| square * weight).sum()
            }
            None => squares.sum(),
        }
    }

    /// Calls `summarise` on fixed blocks of rows with the exact cost of each row to its centroid.
    pub fn map_costs<R: Send>(
        &self,
        centroids: &Array2<f64>,
        labels: &[u32],
        monitor: &dyn Monitor,
        summarise: impl Fn(Range<usize>, &[f64]) -> R + Sync + Send,
    ) -> Result<Vec<R>> {
        let (rows, size) = (self.rows(), tasks::items_per_task(self.columns() + 12));
        let workspace = || (Vec::new(), Vec::new());
        tasks::run(
            tasks::ranges(self.count(), size),
            monitor,
            workspace,
            |(pairs, costs), block| {
                pairs.clear();
                pairs.extend(
                    block
                        .clone()
                        .zip(&labels[block.clone()])
                        .map(|(row, &label)| [row as u32, label]),
                );
                costs.resize(pairs.len(), 0.0);
                exact::costs(self.metric(), &rows, flat(centroids), pairs, costs);
                summarise(block, costs)
            },
        )
    }
}

/// The values of centroids, which the engine always holds in row-major order.
pub(super) fn flat(centroids: &Array2<f64>) -> &[f64] {
    centroids.as_slice().expect("row-major")
}

/// Checks centroids from outside, and brings them into the engine's form.
pub(super) fn admit(centroids: ArrayView2<f64>, distance: Distance) -> Result<Array2<f64>> {
    let mut centroids = centroids.as_standard_layout().into_owned();
    if centroids.is_empty() || largest_magnitude(flat(&centroids)) > LARGEST {
        return Err(Error::Input(format!(
            "centroids must be one or more rows of finite numbers in the range ±{LARGEST:e}"
        )));
    }
    if distance == Distance::Cosine {
        for (number, centroid) in centroids.rows_mut().into_iter().enumerate() {
            if !normalise(centroid.into_slice().expect("row-major")) {
                return Err(Error::Input(format!(
                    "centroid {number} is all zeros, so it has no cosine distance"
                )));
            }
        }
    }
    Ok(centroids)
}
