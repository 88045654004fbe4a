//! Reduces a labelled batch to two groups for each cluster.

use fearless_simd::{Level, dispatch};
use ndarray::ArrayView2;
use rayon::prelude::*;

use super::group::{Group, sum_over};
use crate::{MatrixView, Points};

/// Blocks have a fixed size and merge in order, so that the thread count changes no bit.
const BLOCK_ROWS: usize = 2048;
/// Keeps the cost of a block's own sums small beside that of its rows.
const BLOCK_ROWS_PER_CLUSTER: usize = 16;

/// The plane that parts a cluster's rows.
pub(super) struct Plane<'a> {
    pub centroid: &'a [f64],
    pub axis: &'a [f64],
}

/// The rows of each cluster on either side of its plane.
pub(super) fn tally(points: &Points, labels: &[u32], planes: &[Plane]) -> Vec<[Group; 2]> {
    let sums = match points.view() {
        MatrixView::F32(rows) => sum_blocks(rows, labels, points.weights(), planes),
        MatrixView::F64(rows) => sum_blocks(rows, labels, points.weights(), planes),
    };
    let halves = |(cluster, plane): (usize, &Plane)| {
        [0, 1].map(|side| sums.group(2 * cluster + side, plane.centroid))
    };
    planes.iter().enumerate().map(halves).collect()
}

fn sum_blocks<T: Copy + Into<f64> + Sync>(
    rows: ArrayView2<T>,
    labels: &[u32],
    weights: Option<&[f64]>,
    planes: &[Plane],
) -> Sums {
    let (columns, values) = (rows.ncols(), rows.to_slice().expect("a matrix is row-major"));
    let block = BLOCK_ROWS.max(BLOCK_ROWS_PER_CLUSTER * planes.len());
    let sum_block = |(at, (values, labels)): (usize, (&[T], &[u32]))| {
        let mut sums = Sums::new(2 * planes.len(), columns);
        let weights = weights.map(|weights| &weights[at * block..]);
        dispatch!(Level::new(), _ => sums.add(values, labels, weights, planes));
        sums
    };
    let blocks = values.par_chunks(block * columns).zip(labels.par_chunks(block)).enumerate();
    let blocks: Vec<Sums> = blocks.map(sum_block).collect();
    blocks.into_iter().reduce(Sums::merge).expect("points have a row")
}

/// For each half: its weight, its SSE about the centroid, and its summed offsets from the centroid.
/// Offsets stay small however far the rows lie from zero, so nothing cancels.
struct Sums {
    columns: usize,
    values: Vec<f64>,
}

impl Sums {
    fn new(halves: usize, columns: usize) -> Self {
        Self { columns, values: vec![0.0; halves * (columns + 2)] }
    }

    #[inline(always)]
    fn add<T: Copy + Into<f64>>(
        &mut self,
        values: &[T],
        labels: &[u32],
        weights: Option<&[f64]>,
        planes: &[Plane],
    ) {
        let (mut offset, stride) = (vec![0.0; self.columns], self.columns + 2);
        for (at, (row, &label)) in values.chunks_exact(self.columns).zip(labels).enumerate() {
            let (plane, weight) = (&planes[label as usize], weights.map_or(1.0, |all| all[at]));
            if weight == 0.0 {
                continue;
            }
            for ((offset, &value), centre) in offset.iter_mut().zip(row).zip(plane.centroid) {
                *offset = value.into() - centre;
            }
            let side = usize::from(sum_over(&offset, plane.axis, |a, b| a * b) > 0.0);
            let half = &mut self.values[(2 * label as usize + side) * stride..][..stride];
            half[0] += weight;
            half[1] += weight * sum_over(&offset, &offset, |a, b| a * b);
            for (sum, offset) in half[2..].iter_mut().zip(&offset) {
                *sum += weight * offset;
            }
        }
    }

    fn merge(mut self, other: Self) -> Self {
        self.values.iter_mut().zip(other.values).for_each(|(sum, other)| *sum += other);
        self
    }

    fn group(&self, half: usize, centroid: &[f64]) -> Group {
        let half = &self.values[half * (self.columns + 2)..][..self.columns + 2];
        let (weight, cost, offsets) = (half[0], half[1], &half[2..]);
        if weight == 0.0 {
            return Group { weight, mean: Vec::new(), scatter: 0.0 };
        }
        let mean = centroid.iter().zip(offsets).map(|(centre, sum)| centre + sum / weight);
        let mut group = Group { weight, mean: mean.collect(), scatter: 0.0 };
        group.scatter = (cost - group.pull_on(centroid)).max(0.0);
        group
    }
}
