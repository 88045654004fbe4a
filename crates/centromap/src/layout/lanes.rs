//! Sums over pairs of clusters, eight at a time.
//!
//! Lanes are always eight wide and no operation is fused, so every CPU gives the same bits.

use fearless_simd::{Level, dispatch, f32x8, prelude::*};
use rayon::prelude::*;

use super::Cell;
use super::separations::Separations;

pub(super) const LANES: usize = 8;

/// One value for each of eight clusters.
pub(super) type Block = [f32; LANES];

/// The values in blocks. The last is filled with NaN, which fails every comparison.
pub(super) fn blocks(values: impl ExactSizeIterator<Item = f32>) -> Vec<Block> {
    let mut blocks = vec![[f32::NAN; LANES]; values.len().div_ceil(LANES)];
    blocks.as_flattened_mut().iter_mut().zip(values).for_each(|(slot, value)| *slot = value);
    blocks
}

/// The true distances as a square table.
pub(super) struct Square(Vec<Vec<Block>>);

impl Square {
    pub fn new(truth: &Separations) -> Self {
        let row = |a| blocks((0..truth.len()).map(|b| truth.between(a, b) as f32));
        Self((0..truth.len()).into_par_iter().with_min_len(64).map(row).collect())
    }

    #[inline]
    pub fn row(&self, cluster: usize) -> &[Block] {
        &self.0[cluster]
    }
}

/// A place in the plane: row, then column.
pub(super) type Point = [f32; 2];

#[inline]
pub(super) fn point([row, column]: Cell) -> Point {
    [row as u16 as f32, column as u16 as f32]
}

/// Where every cluster is.
#[derive(Clone)]
pub(super) struct Positions {
    pub level: Level,
    rows: Vec<Block>,
    columns: Vec<Block>,
    len: usize,
}

/// One cluster goes to another cell. Whichever cluster was there takes the cell that it left.
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub mover: usize,
    pub partner: Option<usize>,
    pub from: Cell,
    pub to: Cell,
}

/// `N` quantities that each pair of clusters adds to.
pub(super) trait PairTerms<const N: usize> {
    /// The terms of eight pairs, from their true distances and their squared distances on the map.
    fn terms<S: Simd>(&self, truth: f32x8<S>, squared: f32x8<S>) -> [f32x8<S>; N];
}

impl Positions {
    pub fn new(points: impl ExactSizeIterator<Item = Point> + Clone) -> Self {
        let [rows, columns] = [0, 1].map(|axis| blocks(points.clone().map(|point| point[axis])));
        Self { level: Level::new(), rows, columns, len: points.len() }
    }

    pub fn of_cells(cells: &[Cell]) -> Self {
        Self::new(cells.iter().copied().map(point))
    }

    #[inline]
    pub fn get(&self, cluster: usize) -> Point {
        [self.rows.as_flattened()[cluster], self.columns.as_flattened()[cluster]]
    }

    #[inline]
    pub fn set(&mut self, cluster: usize, [row, column]: Point) {
        self.rows.as_flattened_mut()[cluster] = row;
        self.columns.as_flattened_mut()[cluster] = column;
    }

    #[inline]
    pub fn take(&mut self, step: Step) {
        self.set(step.mover, point(step.to));
        if let Some(partner) = step.partner {
            self.set(partner, point(step.from));
        }
    }

    /// The clusters' rows and columns, block by block.
    #[inline(always)]
    pub fn blocks(&self) -> impl Iterator<Item = (&Block, &Block)> {
        self.rows.iter().zip(&self.columns)
    }

    /// The terms summed over all pairs.
    pub fn totals<const N: usize>(&self, square: &Square, pairs: &impl PairTerms<N>) -> [f64; N] {
        dispatch!(self.level, simd => self.totals_with(simd, square, pairs))
    }

    /// What a step would add to the totals.
    #[inline]
    pub fn change<const N: usize>(
        &self,
        square: &Square,
        pairs: &impl PairTerms<N>,
        step: Step,
    ) -> [f32; N] {
        dispatch!(self.level, simd => self.change_with(simd, square, pairs, step))
    }

    #[inline(always)]
    fn totals_with<S: Simd, const N: usize>(
        &self,
        simd: S,
        square: &Square,
        pairs: &impl PairTerms<N>,
    ) -> [f64; N] {
        let zero = f32x8::splat(simd, 0.0);
        let mut totals = [0.0; N];
        for cluster in 1..self.len {
            let (here, mut sums) = (self.get(cluster), [zero; N]);
            let mut numbers = load(simd, &[0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0]);
            let earlier = &square.row(cluster)[..cluster.div_ceil(LANES)];
            for (block, truth) in self.blocks().zip(earlier) {
                let terms = pairs.terms(load(simd, truth), squared_gaps(simd, block, here));
                let counts = numbers.simd_lt(cluster as f32);
                for at in 0..N {
                    sums[at] += counts.select(terms[at], zero);
                }
                numbers += LANES as f32;
            }
            for at in 0..N {
                totals[at] += f64::from(sums[at].reduce_sum());
            }
        }
        totals
    }

    #[inline(always)]
    fn change_with<S: Simd, const N: usize>(
        &self,
        simd: S,
        square: &Square,
        pairs: &impl PairTerms<N>,
        step: Step,
    ) -> [f32; N] {
        let zero = f32x8::splat(simd, 0.0);
        let (from, to, mut sums) = (point(step.from), point(step.to), [zero; N]);
        let partner = square.row(step.partner.unwrap_or(step.mover));
        for ((block, mover), partner) in self.blocks().zip(square.row(step.mover)).zip(partner) {
            let (before, after) = (squared_gaps(simd, block, from), squared_gaps(simd, block, to));
            // The two that move keep their distance, and each is at 0 from one of the two cells.
            let stays = (before * after).simd_gt(0.0);
            let mover = load(simd, mover);
            let (mut gained, mut lost) = (pairs.terms(mover, after), pairs.terms(mover, before));
            if step.partner.is_some() {
                let partner = load(simd, partner);
                let (more, less) = (pairs.terms(partner, before), pairs.terms(partner, after));
                for at in 0..N {
                    gained[at] += more[at];
                    lost[at] += less[at];
                }
            }
            for at in 0..N {
                sums[at] += stays.select(gained[at] - lost[at], zero);
            }
        }
        let mut changes = [0.0; N];
        for at in 0..N {
            changes[at] = sums[at].reduce_sum();
        }
        changes
    }
}

#[inline(always)]
pub(super) fn load<S: Simd>(simd: S, block: &Block) -> f32x8<S> {
    f32x8::load_array_ref(simd, block)
}

/// The squared distances from a point to a block of clusters.
#[inline(always)]
pub(super) fn squared_gaps<S: Simd>(simd: S, block: (&Block, &Block), to: Point) -> f32x8<S> {
    let (down, across) = (load(simd, block.0) - to[0], load(simd, block.1) - to[1]);
    down * down + across * across
}

#[cfg(test)]
mod tests {
    use ndarray::Array2;

    use super::*;
    use crate::layout::Grid;
    use crate::layout::spacing::Spacing;

    #[test]
    fn changes_match_totals_with_the_same_bits_on_the_plainest_cpu() {
        let centroids = Array2::from_shape_fn((19, 3), |(a, b)| ((a * a + b) as f64).sin());
        let truth = Separations::new(centroids.view(), Default::default(), &()).unwrap();
        let (square, pairs) = (Square::new(&truth), Spacing::new(5, truth.least, Grid::default()));
        let cells: Vec<Cell> = (0..19).map(|at| [at, at * 7 % 19]).collect();
        for (partner, to) in [(None, [19, 4]), (Some(17), cells[17])] {
            let step = Step { mover: 2, partner, from: cells[2], to };
            let sums = |level| {
                let mut positions = Positions { level, ..Positions::of_cells(&cells) };
                let (before, change) =
                    (positions.totals(&square, &pairs), positions.change(&square, &pairs, step));
                positions.take(step);
                (before, change, positions.totals(&square, &pairs))
            };
            let (before, change, after) = sums(Level::new());
            assert!((before[0] + f64::from(change[0]) - after[0]).abs() < 1e-6 * after[0]);
            assert_eq!(sums(Level::baseline()), (before, change, after));
        }
    }
}
