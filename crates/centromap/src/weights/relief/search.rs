//! The SIMD inner loops.
//!
//! Each lane adds one pair's differences in column order, so a distance has the same bits on every
//! instruction set, and ties fall as they do in a plain loop.

use fearless_simd::f64x8;
use fearless_simd::prelude::*;

use super::nearest::Nearest;
use super::space::{Lanes, Members, Space, WIDTH};
use crate::weights::classes::Classes;

/// The probes that share each pass over the rows.
pub(super) const MOST_PROBES: usize = 32;

/// Probes whose running sums stay in registers together.
const TOGETHER: usize = 4;

/// For each column, how much more the probes differ from their misses than from their hits.
#[inline(always)]
pub(super) fn contrast<S: Simd>(
    simd: S,
    space: &Space,
    classes: &Classes,
    probes: &[usize],
) -> Vec<f64> {
    let interleaved = interleave(space, probes);
    let mut sums = vec![[0.0; WIDTH]; space.unknowns.len()];
    let mut nearest = vec![Nearest::EMPTY; probes.len()];
    for (class, members) in space.classes.iter().enumerate() {
        nearest.fill(Nearest::EMPTY);
        find_nearest(simd, space, members, probes, &interleaved, &mut nearest);
        for (&probe, nearest) in probes.iter().zip(&nearest) {
            let own = classes.labels[probe] as usize;
            let others = (classes.total - classes.sizes[own]).max(classes.sizes[class]);
            let share = if class == own { -1.0 } else { classes.sizes[class] / others };
            let weight = share * classes.weights[probe] / nearest.rows().len() as f64;
            for &neighbour in nearest.rows() {
                add_differences(simd, space, [probe, neighbour], weight, &mut sums);
            }
        }
    }
    sums.into_flattened()
}

/// The probes' cells, column by column for each [`TOGETHER`] of them.
fn interleave(space: &Space, probes: &[usize]) -> Vec<[f64; TOGETHER]> {
    let cell = |probe: &usize, column: usize| space.row(*probe).as_flattened()[column];
    let columns = probes.chunks(TOGETHER).flat_map(|some| {
        (0..space.columns.len()).map(move |column| {
            std::array::from_fn(|at| some.get(at).map_or(0.0, |probe| cell(probe, column)))
        })
    });
    columns.collect()
}

#[inline(always)]
fn find_nearest<S: Simd>(
    simd: S,
    space: &Space,
    members: &Members,
    probes: &[usize],
    interleaved: &[[f64; TOGETHER]],
    nearest: &mut [Nearest],
) {
    let columns = space.columns.len();
    let mut found = [[0.0; WIDTH]; MOST_PROBES];
    for (panel, rows) in members.panels.chunks_exact(columns).zip(members.rows.chunks(WIDTH)) {
        for (cells, found) in interleaved.chunks_exact(columns).zip(found.as_chunks_mut().0) {
            *found = if space.plain {
                distances::<S, true>(simd, space, panel, cells)
            } else {
                distances::<S, false>(simd, space, panel, cells)
            };
        }
        // Few rows get in, and which is hard to predict, so 64 verdicts share one branch.
        for first in (0..probes.len()).step_by(64 / WIDTH) {
            let mut nearer = 0;
            for (distances, nearest) in
                found[first..].iter().zip(&nearest[first..]).take(64 / WIDTH).rev()
            {
                let distances = f64x8::load_array_ref(simd, distances);
                nearer = nearer << WIDTH | distances.simd_lt(nearest.limit).to_bitmask();
            }
            while nearer != 0 {
                let bit = nearer.trailing_zeros() as usize;
                nearer &= nearer - 1;
                let (at, lane) = (first + bit / WIDTH, bit % WIDTH);
                if let Some(&row) = rows.get(lane).filter(|&&row| row != probes[at]) {
                    nearest[at].offer(row, found[at][lane]);
                }
            }
        }
    }
}

/// The distances from some probes to the rows of one panel.
#[inline(always)]
fn distances<S: Simd, const ALL_PLAIN: bool>(
    simd: S,
    space: &Space,
    panel: &[Lanes],
    probes: &[[f64; TOGETHER]],
) -> [Lanes; TOGETHER] {
    let mut sums = [f64x8::splat(simd, 0.0); TOGETHER];
    for ((rows, probes), column) in panel.iter().zip(probes).zip(&space.columns) {
        let rows = f64x8::load_array_ref(simd, rows);
        if ALL_PLAIN || column.plain {
            for at in 0..TOGETHER {
                sums[at] += (rows - probes[at]).abs();
            }
        } else {
            let unknown = f64x8::splat(simd, column.unknown);
            for at in 0..TOGETHER {
                sums[at] += difference(simd, rows, f64x8::splat(simd, probes[at]), unknown);
            }
        }
    }
    sums.map(|sum| sum.to_array())
}

#[inline(always)]
fn add_differences<S: Simd>(
    simd: S,
    space: &Space,
    [a, b]: [usize; 2],
    weight: f64,
    sums: &mut [Lanes],
) {
    let pairs = space.row(a).iter().zip(space.row(b));
    for (((a, b), unknown), sum) in pairs.zip(&space.unknowns).zip(sums) {
        let (a, b) = (f64x8::load_array_ref(simd, a), f64x8::load_array_ref(simd, b));
        let gap = if space.plain {
            (a - b).abs()
        } else {
            difference(simd, a, b, f64x8::load_array_ref(simd, unknown))
        };
        *sum = (f64x8::load_array_ref(simd, sum) + gap * weight).to_array();
    }
}

/// How much two cells differ, from 0 to 1. Any two categories differ by 1. A missing number is
/// taken to be as far away as it could be, and a missing category differs by `unknown`.
#[inline(always)]
fn difference<S: Simd>(simd: S, a: f64x8<S>, b: f64x8<S>, unknown: f64x8<S>) -> f64x8<S> {
    let one = f64x8::splat(simd, 1.0);
    let known = or_else(a, b);
    let missing = or_else(unknown, or_else(known.max(one - known), one));
    let gap = (a - b).abs();
    gap.simd_eq(gap).select(gap.min(one), missing)
}

/// `value`, or `fallback` in the lanes where it is NaN.
#[inline(always)]
fn or_else<S: Simd>(value: f64x8<S>, fallback: f64x8<S>) -> f64x8<S> {
    value.simd_eq(value).select(value, fallback)
}
