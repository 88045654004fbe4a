//! How far a cluster must look on the map to see its nearest few.

use fearless_simd::{dispatch, f32x8, prelude::*};

use crate::layout::lanes::{Block, LANES, Point, Positions, load, squared_gaps};

/// The ring on which the last of a cluster's nearest few lies.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Reach {
    /// The ring's squared radius.
    pub edge: f32,
    /// How many other clusters are inside it.
    pub inside: f32,
    /// How many are on it.
    pub tied: f32,
}

impl Reach {
    /// The reach of the cluster at `centre`. It is found sooner the nearer `guess` is to its edge.
    pub fn find(positions: &Positions, centre: Point, count: f32, guess: f32) -> Self {
        dispatch!(positions.level, simd => Self::find_with(simd, positions, centre, count, guess))
    }

    #[inline(always)]
    fn find_with<S: Simd>(
        simd: S,
        positions: &Positions,
        centre: Point,
        count: f32,
        mut edge: f32,
    ) -> Self {
        let [zero, one] = [f32x8::splat(simd, 0.0), f32x8::splat(simd, 1.0)];
        let far = f32x8::splat(simd, f32::MAX);
        loop {
            let (mut inside, mut tied, mut below, mut above) = (zero, zero, zero, far);
            for block in positions.blocks() {
                let gaps = squared_gaps(simd, block, centre);
                let is_inside = gaps.simd_lt(edge);
                inside += is_inside.select(one, zero);
                tied += gaps.simd_eq(edge).select(one, zero);
                below = below.max(is_inside.select(gaps, zero));
                above = above.min(gaps.simd_gt(edge).select(gaps, far));
            }
            // The cluster itself is inside.
            let reach = Self { edge, inside: inside.reduce_sum() - 1.0, tied: tied.reduce_sum() };
            if reach.holds(count) {
                return reach;
            }
            edge = if reach.inside >= count { below.reduce_max() } else { above.reduce_min() };
        }
    }

    /// Whether the `count`th nearest does lie on the ring.
    #[inline(always)]
    pub fn holds(self, count: f32) -> bool {
        self.inside < count && count <= self.inside + self.tied
    }

    /// The counts on the same ring once another cluster has moved between these squared distances.
    #[inline]
    pub fn after(self, before: f32, after: f32) -> Self {
        let change = |now: bool, then: bool| f32::from(i8::from(now) - i8::from(then));
        Self {
            edge: self.edge,
            inside: self.inside + change(after < self.edge, before < self.edge),
            tied: self.tied + change(after == self.edge, before == self.edge),
        }
    }
}

/// Lists the clusters whose rings, of squared radius `edges`, take in either of two points.
pub(super) fn watchers(
    positions: &Positions,
    edges: &[Block],
    of: [Point; 2],
    list: &mut Vec<usize>,
) {
    list.clear();
    dispatch!(positions.level, simd => {
        for (at, (block, edges)) in positions.blocks().zip(edges).enumerate() {
            let nearer = squared_gaps(simd, block, of[0]).min(squared_gaps(simd, block, of[1]));
            let mut lanes = nearer.simd_le(load(simd, edges)).to_bitmask();
            while lanes != 0 {
                list.push(at * LANES + lanes.trailing_zeros() as usize);
                lanes &= lanes - 1;
            }
        }
    });
}
