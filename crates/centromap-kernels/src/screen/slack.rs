//! Skipping centroids from one round to the next: Elkan's bounds, shared by a tile.
//!
//! Each row keeps U, an upper bound on the distance to its nearest centroid. Each tile keeps, for
//! every centroid, a *slack* s such that all its rows are at least U + s from that centroid. A
//! positive slack rules the centroid out. When centroids move, the slack shrinks by that
//! centroid's drift (the triangle inequality) and by the most that any row's U grew. Tiles of
//! similar rows leave few centroids in play, and a slack costs one bit a row.

use fearless_simd::{f32x16, mask32x16, prelude::*, u16x16, u32x16};

use super::margin::RowMargins;
use super::{LANES, Lanes, MAX_CENTROIDS, Ticket, number};

/// The slacks of sixteen centroids: the high half of an f32 each, rounded towards 0.
pub type Slack = [u16; LANES];

/// Takes more from a slack than f32 rounding can have added to it.
const SHRINK: f32 = 1.0 - 1e-6;

/// What tiles carry from round to round. All zeros means that nothing is known.
pub struct Bounds<'a> {
    /// How far each centroid has moved since, as [`at_least`](super::Screen::at_least) gives it.
    pub drifts: &'a [Lanes],
    /// U for each row of each tile.
    pub uppers: &'a mut [Lanes],
    /// For each tile, as many slacks as there are drifts.
    pub slacks: &'a mut [Slack],
}

/// The bounds of one tile.
pub(super) struct TileBounds<'a> {
    drifts: &'a [Lanes],
    upper: &'a mut Lanes,
    slacks: &'a mut [Slack],
}

impl Bounds<'_> {
    #[cfg_attr(not(unoptimised), inline(always))]
    pub(super) fn of_tile(&mut self, tile: usize, k: usize) -> TileBounds<'_> {
        let slacks = &mut self.slacks[tile * self.drifts.len()..][..k.div_ceil(LANES)];
        TileBounds { drifts: self.drifts, upper: &mut self.uppers[tile], slacks }
    }
}

/// Lists the centroids without slack, and returns their count. They include each row's last
/// nearest, whose distance has mostly grown by far less than that centroid has moved.
#[cfg_attr(not(unoptimised), inline(always))]
pub(super) fn list_spent<S: Simd>(
    simd: S,
    bounds: &TileBounds,
    k: usize,
    listed: &mut [Ticket],
) -> usize {
    let mut count = 0;
    for (block, slacks) in bounds.slacks.iter().enumerate() {
        count =
            list(widen(u16x16::load_array_ref(simd, slacks)).simd_eq(0.0), block, k, listed, count);
    }
    count
}

/// Shrinks the slacks, given the rows' new U. Adds the centroids whose slack runs out to the
/// `count` listed, and returns the new count.
#[cfg_attr(not(unoptimised), inline(always))]
pub(super) fn age<S: Simd>(
    bounds: &mut TileBounds,
    upper: f32x16<S>,
    k: usize,
    listed: &mut [Ticket],
    mut count: usize,
) -> usize {
    let simd = upper.token();
    let growth = (upper * (2.0 - SHRINK) - f32x16::load_array_ref(simd, bounds.upper)).reduce_max();
    for (block, (slacks, drifts)) in bounds.slacks.iter_mut().zip(bounds.drifts).enumerate() {
        let old = widen(u16x16::load_array_ref(simd, slacks));
        let new = old * SHRINK - f32x16::load_array_ref(simd, drifts) - growth;
        let had = old.simd_gt(0.0);
        let has = had & new.simd_ge(f32::MIN_POSITIVE);
        narrow(has.select(new, f32x16::splat(simd, 0.0))).store_array(slacks);
        count = list(had & !has, block, k, listed, count);
    }
    count
}

/// Stores the rows' U, and gives the scored centroids fresh slacks.
///
/// A score that exceeds its row's threshold by g proves a distance of U + (1 − ρ)(√(V² + g) − V),
/// or U + (1 − ρ)g where costs are not squared. That rises with g and falls with V, so the tile's
/// least g and greatest V serve all its rows.
#[cfg_attr(not(unoptimised), inline(always))]
pub(super) fn renew<S: Simd>(
    bounds: TileBounds,
    margins: &RowMargins<S>,
    lowest: f32x16<S>,
    listed: &[Ticket],
    scores: &[Lanes],
    gaps: &mut [f32],
) {
    let (simd, gaps) = (lowest.token(), &mut gaps[..listed.len()]);
    let upper = margins.upper(lowest);
    upper.store_array(bounds.upper);
    let (reach, threshold) = (margins.reach(upper).reduce_max(), margins.threshold(upper));
    for (gap, scores) in gaps.iter_mut().zip(scores) {
        *gap = (f32x16::load_array_ref(simd, scores) - threshold).reduce_min();
    }
    let keep = 1.0 - 2.0 * margins.relative();
    for gap in gaps.iter_mut() {
        let positive = if *gap > 0.0 { *gap } else { 0.0 };
        let per_gap = if margins.squared { (reach * reach + positive).sqrt() + reach } else { 1.0 };
        *gap = positive * keep / per_gap;
    }
    let slacks = bounds.slacks.as_flattened_mut();
    for (&ticket, slack) in listed.iter().zip(gaps) {
        slacks[number(ticket)] = (slack.to_bits() >> 16) as u16;
    }
}

/// Appends the chosen centroids of one block of sixteen to the `count` listed.
#[cfg_attr(not(unoptimised), inline(always))]
fn list<S: Simd>(
    chosen: mask32x16<S>,
    block: usize,
    k: usize,
    listed: &mut [Ticket],
    count: usize,
) -> usize {
    if chosen.all_false() {
        return count;
    }
    let tickets = u32x16::from_fn(chosen.token(), |lane| lane as u32)
        + (block * LANES) as u32
        + MAX_CENTROIDS;
    let chosen = chosen & tickets.simd_lt(k as u32 + MAX_CENTROIDS);
    tickets.compress(chosen).store_slice(&mut listed[count..count + LANES]);
    count + chosen.to_bitmask().count_ones() as usize
}

#[cfg_attr(not(unoptimised), inline(always))]
fn widen<S: Simd>(slacks: u16x16<S>) -> f32x16<S> {
    let (low, high) = slacks.widen();
    (low.combine(high) << 16).bitcast()
}

#[cfg_attr(not(unoptimised), inline(always))]
fn narrow<S: Simd>(slacks: f32x16<S>) -> u16x16<S> {
    let (low, high) = (slacks.bitcast::<u32x16<S>>() >> 16).split();
    low.relaxed_narrow(high)
}
