//! From points in the plane to distinct cells.

use std::ops::Range;

use super::{Cell, Grid};
use crate::{Error, Monitor, Result};

/// The largest assignment, in clusters × clusters × cells, to solve in one piece.
const EXACT_WORK: usize = 500 * 500 * 1024;
/// The side of the tiles in which larger ones are solved.
const TILE: usize = 16;
const MOST_TILE_ROUNDS: usize = 12;

/// Rows, then columns.
type Region = [Range<usize>; 2];

/// Gives each point its nearest cell, and quickly finds room nearby for those that crowd.
///
/// It halves the grid again and again. Where one half has too few cells for its points, those
/// nearest the cut cross it.
pub(super) fn spread(points: &[[f64; 2]], grid: Grid) -> Vec<Cell> {
    let mut cells = vec![[0, 0]; points.len()];
    let mut members: Vec<usize> = (0..points.len()).collect();
    halve(points, &mut members, [0..grid.rows(), 0..grid.columns()], &mut cells);
    cells
}

fn halve(points: &[[f64; 2]], members: &mut [usize], region: Region, cells: &mut [Cell]) {
    if let [] | [_] = members {
        for &only in &*members {
            cells[only] = [0, 1].map(|axis| {
                ((points[only][axis] + 0.5) as usize)
                    .clamp(region[axis].start, region[axis].end - 1)
            });
        }
        return;
    }
    let axis = usize::from(region[1].len() > region[0].len());
    let cut = region[axis].start + region[axis].len() / 2;
    let (mut low, mut high) = (region.clone(), region);
    (low[axis].end, high[axis].start) = (cut, cut);
    let room = |half: &Region| half[0].len() * half[1].len();
    let wanted = members.iter().filter(|&&at| points[at][axis] + 0.5 < cut as f64).count();
    let count = wanted.clamp(members.len().saturating_sub(room(&high)), room(&low));
    if 0 < count && count < members.len() {
        members.select_nth_unstable_by(count, |&a, &b| {
            points[a][axis].total_cmp(&points[b][axis]).then(a.cmp(&b))
        });
    }
    let (lower, higher) = members.split_at_mut(count);
    halve(points, lower, low, cells);
    halve(points, higher, high, cells);
}

/// The distinct cells with the least total squared displacement from the points.
///
/// That takes cubic time, so beyond some 500 points it holds within each tile of the grid instead.
pub(super) fn settle(points: &[[f64; 2]], grid: Grid, monitor: &dyn Monitor) -> Result<Vec<Cell>> {
    let mut cells = spread(points, grid);
    let everyone: Vec<usize> = (0..points.len()).collect();
    if let Some(candidates) = cells_in_reach(points, grid) {
        assign(points, &everyone, &candidates, &mut cells)?;
        return Ok(cells);
    }
    for round in 0..MOST_TILE_ROUNDS {
        // The tiles shift, so that clusters can cross their borders.
        let shift = round * 7 % TILE;
        let tile_of = |cluster: &usize| cells[*cluster].map(|at| (at + shift) / TILE);
        let mut order: Vec<_> =
            everyone.iter().map(|cluster| (tile_of(cluster), *cluster)).collect();
        order.sort_unstable();
        for group in order.chunk_by(|a, b| a.0 == b.0) {
            monitor.check()?;
            let region = [0, 1].map(|axis| {
                let end = (group[0].0[axis] + 1) * TILE - shift;
                end.saturating_sub(TILE)..end.min(grid.last()[axis] + 1)
            });
            let members: Vec<usize> = group.iter().map(|member| member.1).collect();
            assign(points, &members, &cells_of(region).collect::<Vec<_>>(), &mut cells)?;
        }
    }
    Ok(cells)
}

/// The cells that a best assignment can use, if they are few enough to solve it whole.
fn cells_in_reach(points: &[[f64; 2]], grid: Grid) -> Option<Vec<Cell>> {
    let k = points.len();
    let most = EXACT_WORK / (k * k);
    // Each point takes one of its k nearest cells, which lie this near even in a corner.
    let reach = (2 * k.isqrt() + 2).max(k / grid.rows().min(grid.columns()) + 2);
    let mut cells = std::collections::BTreeSet::new();
    for point in points {
        cells.extend(cells_of([0, 1].map(|axis| {
            let at = (point[axis] as usize).min(grid.last()[axis]);
            at.saturating_sub(reach)..(at + reach).min(grid.last()[axis]) + 1
        })));
        if cells.len() > most {
            return None;
        }
    }
    Some(cells.into_iter().collect())
}

fn cells_of([rows, columns]: Region) -> impl Iterator<Item = Cell> {
    rows.flat_map(move |row| columns.clone().map(move |column| [row, column]))
}

fn assign(
    points: &[[f64; 2]],
    members: &[usize],
    candidates: &[Cell],
    cells: &mut [Cell],
) -> Result<()> {
    let costs = members.iter().flat_map(|&member| {
        let [row, column] = points[member];
        let cost = move |to: &Cell| (row - to[0] as f64).powi(2) + (column - to[1] as f64).powi(2);
        candidates.iter().map(cost)
    });
    let (_, chosen) = lsap::solve(members.len(), candidates.len(), &costs.collect(), false)
        .map_err(|_| Error::Input("the centroids are too large to place on a map".into()))?;
    members.iter().zip(chosen).for_each(|(&member, at)| cells[member] = candidates[at]);
    Ok(())
}
