//! The tightest regular packing of cells that stay a given distance apart.
//!
//! Where centroids are all about equally far apart, the best DBM2 comes from packing them as tightly
//! as the spacing allows. Annealing seldom finds such a crystal, but sorts the clusters within one well.

use rand::RngExt;

use crate::layout::{Cell, Grid};
use crate::random::Random;

/// A move on the grid: down, then across.
type Offset = [i64; 2];

/// With more sites a cluster than this, the packing is too loose to matter.
const MOST_SITES_EACH: usize = 6;

/// The lattice that two offsets span. No two of its sites are nearer than the first offset.
#[derive(Clone, Copy)]
pub(super) struct Crystal([Offset; 2]);

fn squared([down, across]: Offset) -> i64 {
    down * down + across * across
}

fn cross(a: Offset, b: Offset) -> i64 {
    a[0] * b[1] - a[1] * b[0]
}

impl Crystal {
    /// A crystal at a random angle, whose spacing is as near to `spacing` as whole cells allow.
    pub fn near(spacing: f64, random: &mut Random) -> Self {
        let (sine, cosine) = random.random_range(0.0..std::f64::consts::PI).sin_cos();
        let first = [sine, cosine].map(|part| (part * spacing.max(1.0)).round() as i64);
        // The third site of the tightest triangle lies near the apex of an equilateral one.
        let ([down, across], height) = (first.map(|part| part as f64), 0.75f64.sqrt());
        let apex = [down / 2.0 - across * height, across / 2.0 + down * height]
            .map(|at| at.round() as i64);
        let around = (0..25).map(|at| [apex[0] + at / 5 - 2, apex[1] + at % 5 - 2]);
        let square = [-first[1], first[0]];
        let is_clear = |second: &Offset| {
            let from = |times: i64| squared([0, 1].map(|axis| second[axis] - times * first[axis]));
            cross(first, *second) > 0 && (-3..=3).all(|times| from(times) >= squared(first))
        };
        let second =
            around.filter(is_clear).chain([square]).min_by_key(|&second| cross(first, second));
        Self([first, second.unwrap_or(square)])
    }

    pub fn squared_spacing(self) -> usize {
        squared(self.0[0]) as usize
    }

    /// The cells that each site takes up, for a spacing of 1: from 0.87 (hexagonal) to 1 (square).
    pub fn looseness(self) -> f64 {
        cross(self.0[0], self.0[1]) as f64 / squared(self.0[0]) as f64
    }

    /// The sites on the grid, one of them at `origin`.
    fn sites(self, grid: Grid, origin: Cell) -> Vec<Cell> {
        // Euclid's algorithm gives two offsets that span the same lattice, one of them along a row.
        let [mut next_row, mut along] = self.0;
        while along[0] != 0 {
            let times = next_row[0] / along[0];
            (next_row, along) = (along, [0, 1].map(|axis| next_row[axis] - times * along[axis]));
        }
        let (down, across) =
            (next_row[0].unsigned_abs() as usize, along[1].unsigned_abs() as usize);
        let in_row = |row: usize| {
            let shift = (row as i64 - origin[0] as i64) / next_row[0] * next_row[1];
            let first = (origin[1] as i64 + shift).rem_euclid(along[1]) as usize;
            (first..grid.columns()).step_by(across).map(move |column| [row, column])
        };
        (origin[0] % down..grid.rows()).step_by(down).flat_map(in_row).collect()
    }

    /// Gives each point the nearest free site, unless the sites are too few or too many.
    pub fn snap(self, points: &[[f64; 2]], grid: Grid, random: &mut Random) -> Option<Vec<Cell>> {
        let area = cross(self.0[0], self.0[1]);
        if area == 1 || grid.area() > MOST_SITES_EACH * points.len() * area as usize {
            return None;
        }
        let mut sites = self.sites(grid, grid.last().map(|last| random.random_range(0..=last)));
        let nearest_free = |&[row, column]: &[f64; 2]| {
            let gaps = sites
                .iter()
                .map(|site| (row - site[0] as f64).powi(2) + (column - site[1] as f64).powi(2));
            let (at, _) = gaps.enumerate().min_by(|a, b| a.1.total_cmp(&b.1))?;
            Some(sites.swap_remove(at))
        };
        points.iter().map(nearest_free).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::layout::grid::closest_squared_gap;

    #[test]
    fn sites_keep_the_spacing_and_fill_the_grid() {
        let (grid, mut random) = (Grid::new(30, 40).unwrap(), crate::random::stream(0, 0));
        for tenths in 5..70 {
            let crystal = Crystal::near(f64::from(tenths) / 10.0, &mut random);
            let sites = crystal.sites(grid, [13, 7]);
            assert!(sites.contains(&[13, 7]));
            assert_eq!(closest_squared_gap(&sites), crystal.squared_spacing());
            assert!(sites.len() * crystal.squared_spacing() > grid.area() * 3 / 4);
        }
    }
}
