//! Sums without rounding, so that neither their order nor their grouping can matter.
//!
//! A value is cut into limbs. Each limb is a multiple of a fixed power of two, with so few bits
//! that the limbs of all rows add up exactly in one f64. Adding and then subtracting 1.5 × 2^52
//! times that power rounds a value to such a multiple; what is left goes on to the next limb.
//! (Demmel and Nguyen, "Fast reproducible floating-point summation", 2013.)

use fearless_simd::{f64x4, prelude::*, u32x16};

use crate::Rows;
use crate::exact::AHEAD;
use crate::rows::Stored;

/// The label of a row that belongs to no cluster.
pub const NOWHERE: u32 = u32::MAX;

/// A row leaves one cluster's sums and joins another's.
#[derive(Clone, Copy, Debug)]
pub struct Move {
    /// The row's number.
    pub row: u32,
    /// The cluster that it leaves, or [`NOWHERE`].
    pub from: u32,
    /// The cluster that it joins.
    pub to: u32,
}

/// Makes `old` labels equal `new` ones, listing the moves. The first label is that of row `first`.
pub fn catch_up(old: &mut [u32], new: &[u32], first: usize, moves: &mut Vec<Move>) {
    let before = moves.len();
    let (old_blocks, new_blocks) = (old.as_chunks::<64>().0, new.as_chunks::<64>().0);
    let mut note =
        |at: usize| moves.push(Move { row: (first + at) as u32, from: old[at], to: new[at] });
    with_simd!(simd => {
        for (block, (old, new)) in old_blocks.iter().zip(new_blocks).enumerate() {
            let mut differing = 0;
            for quarter in [0, 16, 32, 48] {
                let old = u32x16::from_slice(simd, &old[quarter..quarter + 16]);
                let new = u32x16::from_slice(simd, &new[quarter..quarter + 16]);
                differing |= old.simd_ne(new).to_bitmask() << quarter;
            }
            while differing != 0 {
                note(block * 64 + differing.trailing_zeros() as usize);
                differing &= differing - 1;
            }
        }
    });
    (old_blocks.len() * 64..old.len()).filter(|&at| old[at] != new[at]).for_each(note);
    for change in &moves[before..] {
        old[change.row as usize - first] = change.to;
    }
}

/// One limb of four neighbouring columns. A cluster has `rounders.len()` of them for every four
/// columns, and then as many for its weight, which is summed only where rows have weights.
pub type Limb = [f64; 4];

/// The number of limbs that one cluster's sums take.
pub fn limbs_per_cluster(columns: usize, rounders: &[f64]) -> usize {
    (columns.div_ceil(4) + 1) * rounders.len()
}

/// Applies `moves` to a `table` of the first `columns` columns. `rounders` has 1.5 × 2^52 times
/// each limb's power, coarsest first. Rows past the end of `weights` weigh 1.
///
/// Without weights, up to three limbs must hold every value whole. More round away what is left.
pub fn apply(
    rows: &Rows,
    columns: usize,
    weights: Option<&[f64]>,
    moves: &[Move],
    rounders: &[f64],
    table: &mut [Limb],
) {
    with_values!(rows, simd, values => {
        let source = (rows, values, columns);
        match (weights, rounders.len()) {
            (None, 1) => apply_few::<_, _, 1>(simd, source, moves, rounders, table),
            (None, 2) => apply_few::<_, _, 2>(simd, source, moves, rounders, table),
            (None, 3) => apply_few::<_, _, 3>(simd, source, moves, rounders, table),
            _ => apply_any(simd, source, weights, moves, rounders, table),
        }
    });
}

/// The usual case: a value is cut once for both clusters, and its last limb needs no rounding.
#[cfg_attr(not(unoptimised), inline(always))]
fn apply_few<S: Simd, T: Stored, const LIMBS: usize>(
    simd: S,
    (rows, values, columns): (&Rows, &[T], usize),
    moves: &[Move],
    rounders: &[f64],
    table: &mut [Limb],
) {
    let (fours, rounders) = (columns.div_ceil(4), &rounders[..LIMBS]);
    let (table, mut padded) = (table.as_chunks_mut::<LIMBS>().0, Vec::new());
    let sums_of =
        |cluster: u32| cluster as usize * (fours + 1)..cluster as usize * (fours + 1) + fours;
    for (at, &Move { row, from, to }) in moves.iter().enumerate() {
        if let Some(next) = moves.get(at + AHEAD) {
            rows.prefetch(next.row as usize);
        }
        let factor = rows.factor(row as usize);
        let row = T::fours_from(values, row as usize * rows.columns, fours, &mut padded);
        if from == NOWHERE {
            for (four, joined) in row.iter().zip(&mut table[sums_of(to)]) {
                add(cut(T::widen(simd, four) * factor, rounders), 1.0, joined);
            }
        } else if let Ok([left, joined]) = table.get_disjoint_mut([sums_of(from), sums_of(to)]) {
            for ((four, left), joined) in row.iter().zip(left).zip(joined) {
                let parts = cut(T::widen(simd, four) * factor, rounders);
                add(parts, -1.0, left);
                add(parts, 1.0, joined);
            }
        }
    }
}

#[cfg_attr(not(unoptimised), inline(always))]
fn cut<S: Simd, const LIMBS: usize>(value: f64x4<S>, rounders: &[f64]) -> [f64x4<S>; LIMBS] {
    let mut parts = [value; LIMBS];
    for limb in 1..LIMBS {
        let part = (parts[limb - 1] + rounders[limb - 1]) - rounders[limb - 1];
        (parts[limb - 1], parts[limb]) = (part, parts[limb - 1] - part);
    }
    parts
}

#[cfg_attr(not(unoptimised), inline(always))]
fn add<S: Simd, const LIMBS: usize>(
    parts: [f64x4<S>; LIMBS],
    sign: f64,
    limbs: &mut [Limb; LIMBS],
) {
    for (limb, part) in limbs.iter_mut().zip(parts) {
        (f64x4::load_array_ref(part.token(), limb) + part * sign).store_array(limb);
    }
}

#[cfg_attr(not(unoptimised), inline(always))]
fn apply_any<S: Simd, T: Stored>(
    simd: S,
    (rows, values, columns): (&Rows, &[T], usize),
    weights: Option<&[f64]>,
    moves: &[Move],
    rounders: &[f64],
    table: &mut [Limb],
) {
    let limbs = rounders.len();
    let (stride, fours) = (limbs_per_cluster(columns, rounders), columns.div_ceil(4));
    for (at, &Move { row, from, to }) in moves.iter().enumerate() {
        if let Some(next) = moves.get(at + AHEAD) {
            rows.prefetch(next.row as usize);
        }
        let row = row as usize;
        let factor = rows.factor(row);
        let weight = weights.map(|weights| weights.get(row).copied().unwrap_or(1.0));
        for (cluster, sign) in [(to, 1.0), (from, -1.0)] {
            if cluster == NOWHERE {
                continue;
            }
            let (sums, mass) =
                table[cluster as usize * stride..][..stride].split_at_mut(fours * limbs);
            // The last four may run on into the next row. Those spare lanes are never read back.
            for (four, sums) in sums.chunks_exact_mut(limbs).enumerate() {
                let value =
                    T::four_from(simd, values, row * rows.columns + 4 * four) * (factor * sign);
                let Some(weight) = weight else {
                    deposit(value, rounders, sums);
                    continue;
                };
                // The product and its rounding error, so that a whole weight equals repeated rows.
                let product = value * weight;
                deposit(product, rounders, sums);
                deposit(value.mul_sub_precise(weight, product), rounders, sums);
            }
            if let Some(weight) = weight {
                deposit(f64x4::splat(simd, weight * sign), rounders, mass);
            }
        }
    }
}

#[cfg_attr(not(unoptimised), inline(always))]
fn deposit<S: Simd>(mut value: f64x4<S>, rounders: &[f64], limbs: &mut [Limb]) {
    for (limb, &rounder) in limbs.iter_mut().zip(rounders) {
        let part = (value + rounder) - rounder;
        (f64x4::load_array_ref(value.token(), limb) + part).store_array(limb);
        value -= part;
    }
}

/// Divides one cluster's sums by its weight, which is `count` where rows have no weights.
/// Returns that weight. The quotient is rounded once, so the mean of equal rows is that row.
pub fn mean(cluster: &[Limb], limbs: usize, count: Option<f64>, out: &mut [f64]) -> f64 {
    with_simd!(simd => {
        let (sums, mass) = cluster.split_at(cluster.len() - limbs);
        let (mass, mass_rest) = match count {
            Some(count) => (f64x4::splat(simd, count), f64x4::splat(simd, 0.0)),
            None => join(simd, mass),
        };
        for (limbs, out) in sums.chunks_exact(limbs).zip(out.chunks_mut(4)) {
            let (sum, rest) = join(simd, limbs);
            let rough = sum / mass;
            let remainder = (-rough).mul_add_precise(mass, sum) + rest - rough * mass_rest;
            let mean = (rough + remainder / mass).to_array();
            match out.first_chunk_mut() {
                Some(out) => *out = mean,
                None => out.copy_from_slice(&mean[..out.len()]),
            }
        }
        mass[0]
    })
}

/// The sum of the limbs, and what rounding it left over.
#[cfg_attr(not(unoptimised), inline(always))]
fn join<S: Simd>(simd: S, limbs: &[Limb]) -> (f64x4<S>, f64x4<S>) {
    let (mut sum, mut rest) = (f64x4::splat(simd, 0.0), f64x4::splat(simd, 0.0));
    for limb in limbs {
        let limb = f64x4::load_array_ref(simd, limb);
        let next = sum + limb;
        let taken = next - sum;
        rest += (sum - (next - taken)) + (limb - taken);
        sum = next;
    }
    (sum, rest)
}
