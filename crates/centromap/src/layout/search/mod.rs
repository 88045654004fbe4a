//! The search behind `distances`, `dbm2` and `neighbours`.
//!
//! A run takes a sketch in the open plane, tries it on the grid in several poses, and anneals the
//! best. The first round of runs starts from classical scaling, more or less shaken. Later rounds
//! turn or reheat the best maps so far, of which ever fewer are kept.

mod anneal;
mod crystal;
mod dbm2;
mod neighbours;
mod objective;
mod orient;
mod plan;
mod pose;
mod problem;
mod reach;
mod resume;
mod rounds;
mod sketch;
mod stress;

use super::separations::Separations;
use super::{Cell, Grid, Method, Request, snap};
use crate::{Monitor, Result, random};
use problem::Problem;
use rounds::Search;

/// The best map found. Methods without an objective of their own get the least stress.
pub(super) fn search(
    request: &Request,
    truth: &Separations,
    grid: Grid,
    monitor: &dyn Monitor,
) -> Result<Vec<Cell>> {
    let problem = &Problem::new(truth, grid, request.earlier);
    let search = |guide, start| {
        let search = Search { problem, guide, seed: request.seed, monitor };
        match request.method {
            Method::Neighbours => search.best::<neighbours::Neighbours>(start),
            // DBM2 is undefined where two centroids coincide.
            Method::Dbm2 if truth.least > 0.0 => search.best::<dbm2::Dbm2>(start),
            _ => search.best::<stress::Stress>(start),
        }
    };
    let all_maps_tie = truth.unit == 0.0 || truth.len() == 2;
    if !problem.is_fresh() {
        let cells = resume::resume(problem, &mut random::stream(request.seed, 0), monitor)?;
        let is_final = all_maps_tie || problem.movable.is_empty();
        return if is_final { Ok(cells) } else { search(&[], Some(cells)) };
    }
    let guide = sketch::classical(problem, monitor)?;
    let cells = if all_maps_tie {
        let [height, width] = grid.last().map(|side| side as f64);
        let points = guide
            .iter()
            .map(|point| [(height / 2.0).floor(), (1.0 + f64::from(point[1])) * width / 2.0]);
        snap::settle(&points.collect::<Vec<_>>(), grid, monitor)?
    } else {
        search(&guide, None)?
    };
    Ok(orient::orient(&cells, grid, &guide))
}
