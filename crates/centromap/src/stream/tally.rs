//! Reduces a labelled batch to two groups for each cluster.

use std::ops::Range;

use centromap_kernels::level;
use fearless_simd::{dispatch, f64x4, prelude::*};
use ndarray::{ArrayView2, s};

use super::group::Group;
use crate::{MatrixView, Monitor, Points, Result, tasks};

/// Keeps the cost of a block's own sums small beside that of its rows.
const BLOCK_ROWS_PER_CLUSTER: usize = 32;

/// The plane that parts a cluster's rows.
pub(super) struct Plane<'a> {
    pub centroid: &'a [f64],
    pub axis: &'a [f64],
}

/// The rows of each cluster on either side of its plane.
pub(super) fn tally(
    points: &Points,
    labels: &[u32],
    planes: &[Plane],
    monitor: &dyn Monitor,
) -> Result<Vec<[Group; 2]>> {
    let least = tasks::items_per_task(points.columns() + 16);
    let least = least.max(BLOCK_ROWS_PER_CLUSTER * planes.len());
    // A power of two of equal blocks keeps the usual numbers of threads evenly busy.
    let size = points.rows().div_ceil(1 << (points.rows() / least).max(1).ilog2());
    let sum = |(): &mut (), block: Range<usize>| {
        let weights = points.weights().map(|weights| &weights[block.clone()]);
        let (labels, values) = (&labels[block.clone()], s![block, ..]);
        match points.view() {
            MatrixView::F32(rows) => sum_block(rows.slice(values), labels, weights, planes),
            MatrixView::F64(rows) => sum_block(rows.slice(values), labels, weights, planes),
        }
    };
    // Blocks have a fixed size and merge in order, so that the thread count changes no bit.
    let blocks: Vec<_> = tasks::ranges(points.rows(), size).collect();
    let blocks = tasks::run_on(blocks.len(), blocks, monitor, || (), sum)?;
    let merge = |mut sums: Vec<[Sums; 2]>, later: Vec<[Sums; 2]>| {
        let pairs = sums.as_flattened_mut().iter_mut().zip(later.into_flattened());
        pairs.for_each(|(sums, later)| sums.merge(later));
        sums
    };
    let sums = blocks.into_iter().reduce(merge).expect("points have a row");
    let halves = |(sums, plane): ([Sums; 2], &Plane)| sums.map(|sums| sums.group(plane.centroid));
    Ok(sums.into_iter().zip(planes).map(halves).collect())
}

fn sum_block<T: Copy + Into<f64>>(
    rows: ArrayView2<T>,
    labels: &[u32],
    weights: Option<&[f64]>,
    planes: &[Plane],
) -> Vec<[Sums; 2]> {
    let rows = rows.to_slice().expect("a matrix is row-major").chunks_exact(rows.ncols());
    let mut sums = vec![<[Sums; 2]>::default(); planes.len()];
    dispatch!(level::current(), simd => {
        for (at, (row, &label)) in rows.zip(labels).enumerate() {
            let weight = weights.map_or(1.0, |weights| weights[at]);
            add(simd, &mut sums[label as usize], row, weight, &planes[label as usize]);
        }
    });
    sums
}

/// Adds a row to the half that it lies in.
#[inline(always)]
fn add<S: Simd, T: Copy + Into<f64>>(
    simd: S,
    halves: &mut [Sums; 2],
    row: &[T],
    weight: f64,
    plane: &Plane,
) {
    let ((fours, rest), columns) = (row.as_chunks::<4>(), row.len());
    let (centre_fours, centre_rest) = plane.centroid[..columns].as_chunks::<4>();
    let (axis_fours, axis_rest) = plane.axis[..columns].as_chunks::<4>();
    let (mut along, mut square) = (f64x4::splat(simd, 0.0), f64x4::splat(simd, 0.0));
    for ((four, centre), axis) in fours.iter().zip(centre_fours).zip(axis_fours) {
        let offset = load(simd, four) - load(simd, centre);
        along += offset * load(simd, axis);
        square += offset * offset;
    }
    let mut along = (along[0] + along[2]) + (along[1] + along[3]);
    let mut square = (square[0] + square[2]) + (square[1] + square[3]);
    for ((&value, centre), axis) in rest.iter().zip(centre_rest).zip(axis_rest) {
        let offset = value.into() - centre;
        along += offset * axis;
        square += offset * offset;
    }

    let half = &mut halves[usize::from(along > 0.0)];
    if half.offsets.is_empty() {
        half.offsets = vec![0.0; columns];
    }
    half.weight += weight;
    half.cost += weight * square;
    let (sum_fours, sum_rest) = half.offsets[..columns].as_chunks_mut::<4>();
    for ((sum, four), centre) in sum_fours.iter_mut().zip(fours).zip(centre_fours) {
        (load(simd, sum) + (load(simd, four) - load(simd, centre)) * weight).store_array(sum);
    }
    for ((sum, &value), centre) in sum_rest.iter_mut().zip(rest).zip(centre_rest) {
        *sum += weight * (value.into() - centre);
    }
}

#[inline(always)]
fn load<S: Simd, T: Copy + Into<f64>>(simd: S, &[a, b, c, d]: &[T; 4]) -> f64x4<S> {
    f64x4::load_array_ref(simd, &[a.into(), b.into(), c.into(), d.into()])
}

/// Some rows' weight, their SSE about the centroid, and their summed offsets from the centroid.
/// Offsets stay small however far the rows lie from zero, so nothing cancels.
#[derive(Clone, Default)]
struct Sums {
    weight: f64,
    cost: f64,
    /// Empty until the first row, since a small batch reaches few of the clusters.
    offsets: Vec<f64>,
}

impl Sums {
    fn merge(&mut self, other: Self) {
        if self.offsets.is_empty() {
            *self = other;
        } else {
            (self.weight, self.cost) = (self.weight + other.weight, self.cost + other.cost);
            self.offsets.iter_mut().zip(other.offsets).for_each(|(sum, other)| *sum += other);
        }
    }

    fn group(self, centroid: &[f64]) -> Group {
        let Self { weight, cost, offsets: mut mean } = self;
        if weight == 0.0 {
            return Group::default();
        }
        mean.iter_mut().zip(centroid).for_each(|(mean, centre)| *mean = centre + *mean / weight);
        let mut group = Group { weight, mean, scatter: 0.0 };
        group.scatter = (cost - group.pull_on(centroid)).max(0.0);
        group
    }
}
