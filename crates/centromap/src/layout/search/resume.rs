//! A first map made from an earlier one.

use super::problem::Problem;
use super::sketch;
use crate::layout::Cell;
use crate::layout::grid::gap;
use crate::layout::lanes::{Point, point};
use crate::random::Random;
use crate::{Monitor, Result};

const RELAXING_SWEEPS: usize = 30;

/// Every known cluster at home, and each new one on the free cell nearest to where it belongs.
pub(super) fn resume(
    problem: &Problem,
    random: &mut Random,
    monitor: &dyn Monitor,
) -> Result<Vec<Cell>> {
    let Problem { homes, grid, truth, .. } = *problem;
    let new: Vec<usize> = (0..problem.k()).filter(|&cluster| homes[cluster].is_none()).collect();
    let known = || homes.iter().enumerate().filter_map(|(cluster, home)| Some((cluster, (*home)?)));
    let scale = cells_per_distance(problem) as f32;
    let beside_nearest = |cluster: usize| {
        let distance = |other: &(usize, Cell)| truth.between(cluster, other.0);
        let nearest = || known().min_by(|a, b| distance(a).total_cmp(&distance(b)));
        let cell = homes[cluster].or_else(|| Some(nearest()?.1)).unwrap_or_default();
        point(cell).map(|at| at / scale)
    };
    let start: Vec<Point> = (0..problem.k()).map(beside_nearest).collect();
    let mut points = sketch::shaken(&start, 0.1 / scale, random);
    sketch::relax(problem, &mut points, &new, RELAXING_SWEEPS, monitor)?;

    let mut is_free = vec![true; grid.area()];
    known().for_each(|(_, home)| is_free[grid.index(home)] = false);
    let mut cells: Vec<Cell> = homes.iter().map(|home| home.unwrap_or_default()).collect();
    for cluster in new {
        monitor.check()?;
        let [row, column] = points[cluster].map(|at| at * scale);
        let offset = |index: usize| {
            let cell = point(grid.cell(index));
            ((cell[0] - row).powi(2) + (cell[1] - column).powi(2), index)
        };
        let free = (0..grid.area()).filter(|&index| is_free[index]).map(offset);
        if let Some((_, index)) = free.min_by(|a, b| a.0.total_cmp(&b.0)) {
            (cells[cluster], is_free[index]) = (grid.cell(index), false);
        }
    }
    Ok(cells)
}

/// The scale of the earlier map or, where its clusters do not tell, one that suits the grid.
fn cells_per_distance(problem: &Problem) -> f64 {
    let (mut drawn, mut truth) = (0.0, 0.0);
    for (a, b, distance) in problem.truth.pairs() {
        if let (Some(a), Some(b)) = (problem.homes[a], problem.homes[b]) {
            (drawn, truth) = (drawn + gap(a, b), truth + distance);
        }
    }
    if truth > 1e-6 { drawn / truth } else { problem.grid.diagonal() / 2.0 }
}
