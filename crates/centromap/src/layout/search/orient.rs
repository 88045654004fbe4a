//! One fixed way up for maps that score the same when flipped or shifted.

use crate::layout::lanes::Point;
use crate::layout::{Cell, Grid};

/// The map, centred, in the flip or quarter turn that agrees best with `guide`.
pub(super) fn orient(cells: &[Cell], grid: Grid, guide: &[Point]) -> Vec<Cell> {
    let agreement = |cells: &[Cell]| -> f64 {
        let along = |(cell, guide): (&Cell, &Point)| {
            cell[0] as f64 * f64::from(guide[0]) + cell[1] as f64 * f64::from(guide[1])
        };
        cells.iter().zip(guide).map(along).sum()
    };
    let views = (0..8)
        .filter_map(|view| centred(cells, grid, view & 4 != 0, [view & 1 != 0, view & 2 != 0]));
    let best = views.max_by(|a, b| agreement(a).total_cmp(&agreement(b)).then_with(|| b.cmp(a)));
    best.unwrap_or_else(|| cells.to_vec())
}

/// One view of the map in the middle of the grid, if it fits.
fn centred(cells: &[Cell], grid: Grid, transposed: bool, flipped: [bool; 2]) -> Option<Vec<Cell>> {
    let mut view = vec![[0, 0]; cells.len()];
    for axis in 0..2 {
        let values = cells.iter().map(|cell| cell[axis ^ usize::from(transposed)]);
        let (low, high) = (values.clone().min()?, values.clone().max()?);
        let margin = grid.last()[axis].checked_sub(high - low)? / 2;
        for (cell, value) in view.iter_mut().zip(values) {
            cell[axis] = margin + if flipped[axis] { high - value } else { value - low };
        }
    }
    Some(view)
}
