//! Skipping centroids from one round to the next: Elkan's bounds, shared by a tile.
//!
//! Each row keeps U, an upper bound on the distance to its nearest centroid. Each tile keeps, for
//! every centroid, a *slack* s such that all its rows are at least U + s from that centroid. A
//! positive slack rules the centroid out. When centroids move, the slack shrinks by that
//! centroid's drift (the triangle inequality) and by the most that any row's U grew. Tiles of
//! similar rows leave few centroids in play, and a slack costs one bit a row.

use fearless_simd::{f32x16, prelude::*, u16x16, u32x16};

use super::{LANES, Lanes, MAX_CENTROIDS, Panel, Scratch, Screen, Ticket, Verdict, number};

/// The slacks of sixteen centroids: the high half of an f32 each, rounded towards 0.
pub type Slack = [u16; LANES];

/// Takes more from a slack than f32 rounding can have added to it.
const SHRINK: f32 = 1.0 - 1e-6;

/// What one tile carries from round to round. All zeros means that nothing is known.
pub struct Bounds<'a> {
    /// U for each row.
    pub upper: &'a mut Lanes,
    /// The slack of each centroid.
    pub slacks: &'a mut [Slack],
}

impl Screen {
    /// Screens a tile against the centroids that its bounds leave in play, and renews the bounds.
    /// `drifts` says how far each centroid has moved since, as [`Screen::at_least`] gives it.
    pub fn nearest_within(
        &self,
        tile: &[Lanes],
        panel: &Panel,
        drifts: &[Lanes],
        bounds: Bounds,
        scratch: &mut Scratch,
    ) -> Verdict {
        let count = panel.tickets.len();
        let slacks = &mut bounds.slacks[..count.div_ceil(LANES)];
        let mut lowest = [f32::INFINITY; LANES];

        // The centroids without slack include each row's last nearest. They give the new U, which
        // has mostly grown by far less than that centroid has moved.
        scratch.listed.clear();
        with_simd!(simd => {
            for (block, slacks) in slacks.iter().enumerate() {
                let spent = u16x16::load_array_ref(simd, slacks).simd_eq(0);
                list(spent.to_bitmask(), block, count, &mut scratch.listed);
            }
        });
        self.score(tile, panel, &scratch.listed, &mut scratch.scores, &mut lowest);

        let scored = scratch.listed.len();
        with_simd!(simd => {
            let upper = self.margin.of(simd, self.code, tile).upper(f32x16::load_array_ref(simd, &lowest));
            let growth = upper * (2.0 - SHRINK) - f32x16::load_array_ref(simd, bounds.upper);
            // Nothing was scored if the rows' nearest centroids have been removed.
            let growth = if scored == 0 { f32::INFINITY } else { growth.reduce_max() };
            for (block, (slacks, drifts)) in slacks.iter_mut().zip(drifts).enumerate() {
                let old = widen(u16x16::load_array_ref(simd, slacks));
                let new = old * SHRINK - f32x16::load_array_ref(simd, drifts) - growth;
                let had = old.simd_gt(0.0);
                let has = had & new.simd_ge(f32::MIN_POSITIVE);
                narrow(has.select(new, f32x16::splat(simd, 0.0))).store_array(slacks);
                list((had & !has).to_bitmask(), block, count, &mut scratch.listed);
            }
        });
        if scratch.listed.len() > scored {
            self.score(
                tile,
                panel,
                &scratch.listed[scored..],
                &mut scratch.scores[scored..],
                &mut lowest,
            );
        }

        let verdict = self.judge(tile, panel, &lowest, scratch);
        *bounds.upper = verdict.upper;
        self.renew(tile, &verdict.upper, slacks.as_flattened_mut(), scratch);
        verdict
    }

    /// Gives the scored centroids fresh slacks.
    ///
    /// A score that exceeds its row's threshold by g proves a distance of U + (1 − ρ)(√(V² + g) − V),
    /// or U + (1 − ρ)g where costs are not squared. That rises with g and falls with V, so the
    /// tile's least g and greatest V serve all its rows.
    fn renew(&self, tile: &[Lanes], upper: &Lanes, slacks: &mut [u16], scratch: &mut Scratch) {
        let gaps = &mut scratch.gaps[..scratch.listed.len()];
        with_simd!(simd => {
            let margins = self.margin.of(simd, self.code, tile);
            let upper = f32x16::load_array_ref(simd, upper);
            let (reach, threshold) = (margins.reach(upper).reduce_max(), margins.threshold(upper));
            for (gap, scores) in gaps.iter_mut().zip(scratch.scores.iter()) {
                *gap = (f32x16::load_array_ref(simd, scores) - threshold).reduce_min();
            }
            let keep = 1.0 - 2.0 * self.margin.relative;
            for gap in gaps.iter_mut() {
                let positive = if *gap > 0.0 { *gap } else { 0.0 };
                let per_gap = if margins.squared { (reach * reach + positive).sqrt() + reach } else { 1.0 };
                *gap = positive * keep / per_gap;
            }
        });
        for (&ticket, slack) in scratch.listed.iter().zip(gaps) {
            slacks[number(ticket)] = (slack.to_bits() >> 16) as u16;
        }
    }
}

/// Appends the centroids whose bits are set in one block of sixteen.
#[inline(always)]
fn list(mut bits: u64, block: usize, count: usize, listed: &mut Vec<Ticket>) {
    while bits != 0 {
        let number = block * LANES + bits.trailing_zeros() as usize;
        if number < count {
            listed.push(number as u32 + MAX_CENTROIDS);
        }
        bits &= bits - 1;
    }
}

#[inline(always)]
fn widen<S: Simd>(slacks: u16x16<S>) -> f32x16<S> {
    let (low, high) = slacks.widen();
    (low.combine(high) << 16).bitcast()
}

#[inline(always)]
fn narrow<S: Simd>(slacks: f32x16<S>) -> u16x16<S> {
    let (low, high) = (slacks.bitcast::<u32x16<S>>() >> 16).split();
    low.relaxed_narrow(high)
}
