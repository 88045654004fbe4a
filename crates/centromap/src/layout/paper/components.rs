//! `kp` (section 4.2): the rows' first two principal components, averaged over each cluster.

use ndarray::{Array1, Array2, ArrayView2, aview1};
use rayon::prelude::*;

use super::projection::{Coordinate, Projection};
use crate::layout::principal::{Direction, leading_pair};
use crate::layout::{Axis, Members, Request};
use crate::vectors::add;
use crate::{MatrixView, Monitor, Points, Result};

/// Up to this many features the components are exact. With more, they have long converged by then.
const EIGENVECTOR_STEPS: usize = 60;
/// Up to this many features, forming the covariance matrix is quicker than one pass a step.
const COVARIANCE_FEATURES: usize = 1000;
/// The rows are split in this many parts whatever the number of threads, so sums have one order.
const PARTS: usize = 8;
const VALUES_IN_BLOCK: usize = 1 << 16;

pub(in crate::layout) fn project(request: &Request, monitor: &dyn Monitor) -> Result<Projection> {
    if let Some(Members { points, labels }) = request.members {
        return project_rows(request, points, labels, monitor);
    }
    let labels: Vec<u32> = (0..request.centroids.nrows() as u32).collect();
    project_rows(request, &Points::new(request.centroids)?, &labels, monitor)
}

fn project_rows(
    request: &Request,
    points: &Points,
    labels: &[u32],
    monitor: &dyn Monitor,
) -> Result<Projection> {
    let rows = CentredRows::new(points, monitor);
    let (components, variance) = rows.components()?;
    let means = rows.cluster_means(labels, request.centroids);
    let coordinate = |rank: usize| {
        let Direction { value, vector } = &components[rank];
        let percent = if variance > 0.0 { 100.0 * value / variance } else { 0.0 };
        let label = format!("principal component {} ({percent:.0}% of variance)", rank + 1);
        Coordinate {
            values: means.dot(&aview1(vector)).to_vec(),
            axis: Axis { label, feature: None },
        }
    };
    Ok(Projection { x: coordinate(0), y: (components[1].value > 0.0).then(|| coordinate(1)) })
}

/// The rows less their mean. Centring before multiplying keeps a large offset from costing precision.
struct CentredRows<'a, 'p> {
    points: &'a Points<'p>,
    mean: Vec<f64>,
    /// One over the largest deviation, so that squares neither overflow nor vanish.
    factor: f64,
    monitor: &'a dyn Monitor,
}

impl<'a, 'p> CentredRows<'a, 'p> {
    fn new(points: &'a Points<'p>, monitor: &'a dyn Monitor) -> Self {
        let mut rows = Self { points, mean: points.row(0), factor: 1.0, monitor };
        let (mut values, mut sums) = (vec![0.0; points.columns()], vec![0.0; points.columns()]);
        let (mut total, mut largest) = (0.0, f64::MIN_POSITIVE);
        for row in 0..points.rows() {
            rows.read(row, 1.0, &mut values);
            add(&mut sums, &values, points.weight(row));
            total += points.weight(row);
            largest = values.iter().fold(largest, |largest, value| largest.max(value.abs()));
        }
        add(&mut rows.mean, &sums, 1.0 / total);
        Self { factor: 1.0 / largest, ..rows }
    }

    /// Copies one row, times `amount`, into `values`.
    fn read(&self, row: usize, amount: f64, values: &mut [f64]) {
        let slots = values.iter_mut().zip(&self.mean);
        let put = |(slot, mean): (&mut f64, &f64), value: f64| {
            *slot = (value - mean) * self.factor * amount
        };
        match self.points.view() {
            MatrixView::F32(rows) => {
                slots.zip(rows.row(row)).for_each(|(slot, &value)| put(slot, value.into()))
            }
            MatrixView::F64(rows) => {
                slots.zip(rows.row(row)).for_each(|(slot, &value)| put(slot, value))
            }
        }
    }

    /// The two components, and the total variance in the units of their values.
    fn components(&self) -> Result<([Direction; 2], f64)> {
        let features = self.points.columns();
        if features <= COVARIANCE_FEATURES {
            let covariance = self.sum((features, features), |block| block.t().dot(&block))?;
            let multiply = |vector: &[f64]| Ok(covariance.dot(&aview1(vector)).to_vec());
            return Ok((
                leading_pair(features, EIGENVECTOR_STEPS, multiply)?,
                covariance.diag().sum(),
            ));
        }
        let multiply = |vector: &[f64]| {
            let image = self.sum((1, features), |block| {
                let mut image = Array2::zeros((1, features));
                for row in block.rows() {
                    image.row_mut(0).scaled_add(row.dot(&aview1(vector)), &row);
                }
                image
            })?;
            Ok(image.into_iter().collect())
        };
        let variance = self.sum((1, 1), |block| Array2::from_elem((1, 1), block.pow2().sum()))?;
        Ok((leading_pair(features, EIGENVECTOR_STEPS, multiply)?, variance.sum()))
    }

    /// Sums `term` over blocks of rows, each row scaled by the root of its weight.
    fn sum(
        &self,
        shape: (usize, usize),
        term: impl Fn(ArrayView2<f64>) -> Array2<f64> + Sync,
    ) -> Result<Array2<f64>> {
        let (rows, columns) = (self.points.rows(), self.points.columns());
        // Multiplying a block by itself is only quick if the block is tall.
        let height = (VALUES_IN_BLOCK / columns).max(shape.0.min(256));
        let part = |part: usize| {
            let (mut sum, mut buffer) =
                (Array2::zeros(shape), vec![0.0; height.min(rows) * columns]);
            for first in (part * height..rows).step_by(PARTS * height) {
                self.monitor.check()?;
                let height = height.min(rows - first);
                for (values, row) in buffer.chunks_exact_mut(columns).zip(first..first + height) {
                    self.read(row, self.points.weight(row).sqrt(), values);
                }
                let block = ArrayView2::from_shape((height, columns), &buffer)
                    .expect("the buffer holds a block");
                sum += &term(block);
            }
            Ok(sum)
        };
        let parts = (0..PARTS).into_par_iter().map(part).collect::<Result<Vec<_>>>()?;
        Ok(parts.iter().fold(Array2::zeros(shape), |sum, part| sum + part))
    }

    /// Each cluster's mean row, or its centroid where it has no rows.
    fn cluster_means(&self, labels: &[u32], centroids: ArrayView2<f64>) -> Array2<f64> {
        let mut means = Array2::zeros(centroids.dim());
        let mut sizes = Array1::<f64>::zeros(centroids.nrows());
        let mut values = vec![0.0; centroids.ncols()];
        for (row, &label) in labels.iter().enumerate() {
            sizes[label as usize] += self.points.weight(row);
            self.read(row, self.points.weight(row), &mut values);
            means.row_mut(label as usize).scaled_add(1.0, &aview1(&values));
        }
        for ((cluster, column), mean) in means.indexed_iter_mut() {
            let centroid = (centroids[[cluster, column]] - self.mean[column]) * self.factor;
            *mean = if sizes[cluster] > 0.0 { *mean / sizes[cluster] } else { centroid };
        }
        means
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_large_offset_does_not_bend_the_first_axis() {
        let rows = Array2::from_shape_fn((20, 2), |(row, column)| {
            1e9 + [3.0, 4.0][column] * [1.0, -1.0][row % 2]
        });
        let points = Points::new(rows).unwrap();
        let ([first, second], _) = CentredRows::new(&points, &()).components().unwrap();
        assert!((first.vector[0] - 0.6).abs() < 1e-12 && (first.vector[1] - 0.8).abs() < 1e-12);
        assert_eq!(second.value, 0.0);
    }
}
