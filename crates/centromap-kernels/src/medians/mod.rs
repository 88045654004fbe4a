//! Exact medians, four columns at a time.
//!
//! A [`Ruler`] gives each value a small mark that keeps its order. The middle mark is found by
//! counting how many lie below a guess, which needs no branch and no sorting. Only the few rows
//! that bear it are then read in full.

mod ruler;

use fearless_simd::{i16x32, i32x4, prelude::*, u32x4, u64x8};

pub use ruler::{Marks, Ruler};

use crate::Rows;

/// The marks of eight rows.
type Block = [i16; 32];

/// Working space for finding medians.
#[derive(Debug, Default)]
pub struct Finder {
    /// One cluster's marks, filled up to whole blocks with a mark above all others.
    marks: Vec<Marks>,
    /// For each column, the rows that may hold the median.
    candidates: [Vec<u32>; 4],
    values: Vec<f64>,
}

/// For each column, the marks of the middle two rows, and how many rows have a mark below both.
struct Middle {
    low: Marks,
    high: Marks,
    below: [u32; 4],
}

impl Finder {
    /// The medians of the ruler's columns over the rows `members`, of which there are some. Where
    /// the middle falls between two rows, it is halfway. `marked` has all rows' marks, or none.
    pub fn medians(
        &mut self,
        rows: &Rows,
        ruler: &Ruler,
        marked: &[Marks],
        members: &[u32],
    ) -> [f64; 4] {
        let count = members.len();
        self.marks.clear();
        self.marks.reserve_exact(count.next_multiple_of(8));
        if marked.is_empty() {
            self.marks.resize(count, [0; 4]);
            ruler.mark(rows, members, &mut self.marks);
        } else {
            self.marks.extend(members.iter().map(|&row| marked[row as usize]));
        }
        self.marks.resize(count.next_multiple_of(8), [i16::MAX; 4]);
        let blocks = self.marks.as_flattened().as_chunks().0;
        let Middle { low, high, below } = with_simd!(simd => middle(simd, blocks, count));

        let (mut medians, mut unknown) = ([0.0; 4], 0);
        for at in 0..(rows.columns - ruler.first).min(4) {
            match ruler.value(at, low[at]).zip(ruler.value(at, high[at])) {
                Some((low, high)) => medians[at] = low.midpoint(high),
                None => unknown |= 1 << at,
            }
        }
        if unknown == 0 {
            return medians;
        }
        self.candidates.iter_mut().for_each(Vec::clear);
        with_simd!(simd => {
            let (low, high) = (repeat(simd, low), repeat(simd, high));
            for (block, members) in blocks.iter().zip(members.chunks(8)) {
                let block = i16x32::load_array_ref(simd, block);
                let middling = block.simd_eq(low) | block.simd_eq(high);
                let mut found = middling.to_bitmask() & (unknown * 0x1111_1111);
                while found != 0 {
                    let lane = found.trailing_zeros() as usize;
                    rows.prefetch_value(members[lane / 4] as usize, ruler.first);
                    self.candidates[lane % 4].push(members[lane / 4]);
                    found &= found - 1;
                }
            }
        });
        for at in (0..4).filter(|at| unknown >> at & 1 == 1) {
            self.values.clear();
            self.values.extend(
                self.candidates[at].iter().map(|&row| rows.get(row as usize, ruler.first + at)),
            );
            let (lower, &mut upper, _) =
                self.values.select_nth_unstable_by(count / 2 - below[at] as usize, f64::total_cmp);
            let lower = lower.iter().copied().reduce(f64::max).filter(|_| count.is_multiple_of(2));
            medians[at] = lower.unwrap_or(upper).midpoint(upper);
        }
        medians
    }
}

/// Settles the mark of row `count / 2` two bits at a time, and then that of the row before.
#[cfg_attr(not(unoptimised), inline(always))]
fn middle<S: Simd>(simd: S, blocks: &[Block], count: usize) -> Middle {
    let (mut high, mut below) = (i32x4::splat(simd, i16::MIN.into()), u32x4::splat(simd, 0));
    for shift in (0..16).step_by(2).rev() {
        let guesses = [high + (1 << shift), high + (2 << shift), high + (3 << shift)];
        let counts = count_below(simd, blocks, guesses);
        for (guess, counted) in guesses.into_iter().zip(counts) {
            let low_enough = counted.simd_le((count / 2) as u32);
            (high, below) = (low_enough.select(guess, high), low_enough.select(counted, below));
        }
    }
    let mut middle = Middle { low: narrow(high), high: narrow(high), below: below.to_array() };
    let straddles = below.simd_gt(((count - 1) / 2) as u32);
    if straddles.any_true() {
        let (limit, least) = (repeat(simd, middle.high), i16x32::splat(simd, i16::MIN));
        let mut nearest = least;
        for block in blocks {
            let block = i16x32::load_array_ref(simd, block);
            nearest = nearest.max(block.simd_lt(limit).select(block, least));
        }
        let mut low = i32x4::splat(simd, i16::MIN.into());
        for &marks in nearest.as_slice().as_chunks::<4>().0 {
            low = low.max(i32x4::load_array(simd, marks.map(i32::from)));
        }
        let low = straddles.select(low, high);
        (middle.low, middle.below) = (narrow(low), count_below(simd, blocks, [low])[0].to_array());
    }
    middle
}

/// For each guess and column, how many marks are lower.
#[cfg_attr(not(unoptimised), inline(always))]
fn count_below<S: Simd, const N: usize>(
    simd: S,
    blocks: &[Block],
    guesses: [i32x4<S>; N],
) -> [u32x4<S>; N] {
    let mut limits = [i16x32::splat(simd, 0); N];
    for (limit, guess) in limits.iter_mut().zip(guesses) {
        *limit = repeat(simd, narrow(guess));
    }
    let mut totals = [u32x4::splat(simd, 0); N];
    // So few blocks at a time that the counts of all eight rows fit sixteen bits together.
    for blocks in blocks.chunks(4000) {
        let mut counts = [i16x32::splat(simd, 0); N];
        for block in blocks {
            let block = i16x32::load_array_ref(simd, block);
            for (count, limit) in counts.iter_mut().zip(limits) {
                *count -= block.simd_lt(limit).to_vector();
            }
        }
        for (total, count) in totals.iter_mut().zip(counts) {
            let (a, b) = count.split();
            let (a, b) = (a + b).split();
            let (a, b) = (a + b).widen();
            *total += (a + b).bitcast::<u32x4<S>>();
        }
    }
    totals
}

#[cfg_attr(not(unoptimised), inline(always))]
fn narrow<S: Simd>(marks: i32x4<S>) -> Marks {
    *marks.saturating_narrow(marks).as_slice().first_chunk().expect("eight lanes")
}

/// The same marks for all eight rows of a block.
#[cfg_attr(not(unoptimised), inline(always))]
fn repeat<S: Simd>(simd: S, marks: Marks) -> i16x32<S> {
    u64x8::splat(simd, bytemuck::cast(marks)).bitcast()
}
