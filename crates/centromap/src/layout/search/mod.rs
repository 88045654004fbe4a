//! The search behind `distances`, `dbm2` and `neighbours`.
//!
//! A run takes a sketch in the open plane, tries it on the grid in several poses, and anneals the
//! best. The first round of runs starts from classical scaling, more or less shaken. Later rounds
//! turn or reheat the best maps so far, of which ever fewer are kept.

mod anneal;
mod dbm2;
mod neighbours;
mod objective;
mod orient;
mod plan;
mod pose;
mod problem;
mod reach;
mod resume;
mod sketch;
mod stress;

use rand::RngExt;
use rayon::prelude::*;

use super::lanes::{Point, Positions, point};
use super::separations::Separations;
use super::{Cell, Grid, Method, Request, STAGE, scores, snap};
use crate::random::{self, Random};
use crate::{Monitor, Result};
use anneal::{Schedule, anneal};
pub(super) use dbm2::Errors as Dbm2Errors;
use objective::{Objective, Origin};
use plan::Plan;
use problem::Problem;

/// The best map found. Methods without an objective of their own get the least stress.
pub(super) fn search(
    request: &Request,
    truth: &Separations,
    grid: Grid,
    monitor: &dyn Monitor,
) -> Result<Vec<Cell>> {
    let problem = Problem::new(truth, grid, request.earlier);
    let is_fresh = problem.homes.is_empty();
    if truth.unit == 0.0 && is_fresh {
        let middle = grid.last().map(|side| side as f64 / 2.0);
        return snap::settle(&vec![middle; truth.len()], grid, monitor);
    }
    let seed = request.seed;
    let (guide, resumed) = if is_fresh {
        (sketch::classical(&problem, monitor)?, None)
    } else {
        (Vec::new(), Some(resume::resume(&problem, &mut random::stream(seed, 0), monitor)?))
    };
    let resumed = match resumed {
        Some(cells) if truth.unit == 0.0 || problem.movable.is_empty() => return Ok(cells),
        resumed => resumed,
    };
    let search = Search { problem: &problem, guide: &guide, seed, monitor };
    let cells = match request.method {
        Method::Neighbours => search.rounds::<neighbours::Neighbours>(resumed),
        // DBM2 is undefined where two centroids coincide.
        Method::Dbm2 if truth.least > 0.0 => search.rounds::<dbm2::Dbm2>(resumed),
        _ => search.rounds::<stress::Stress>(resumed),
    }?;
    Ok(if is_fresh { orient::orient(&cells, grid, &guide) } else { cells })
}

struct Search<'a> {
    problem: &'a Problem<'a>,
    /// The classical scaling of a fresh map.
    guide: &'a [Point],
    seed: u64,
    monitor: &'a dyn Monitor,
}

struct Candidate {
    cells: Vec<Cell>,
    cost: f64,
}

impl<'a> Search<'a> {
    fn rounds<O: Objective<'a>>(&self, resumed: Option<Vec<Cell>>) -> Result<Vec<Cell>> {
        let plan = Plan::new(self.problem.k(), &O::effort());
        let mut best: Vec<Candidate> =
            resumed.map(|cells| self.rate::<O>(cells)).into_iter().collect();
        for round in 0..plan.rounds {
            self.monitor.step(STAGE, round, plan.rounds)?;
            let run = |run: usize| {
                let mut random = random::stream(self.seed, (1 + round * plan.runs + run) as u64);
                let origin = match best.get(run % best.len().max(1)) {
                    None => Origin::Fresh,
                    Some(parent) if self.problem.homes.is_empty() && random.random_bool(0.6) => {
                        Origin::Turned(&parent.cells)
                    }
                    Some(parent) => Origin::Reheated(&parent.cells),
                };
                self.run::<O>(origin, run, &plan, &mut random)
            };
            let found = (0..plan.runs).into_par_iter().map(run).collect::<Result<Vec<_>>>()?;
            best.extend(found);
            best.sort_by(|a, b| a.cost.total_cmp(&b.cost));
            best.dedup_by(|a, b| a.cost - b.cost <= 1e-12 * b.cost);
            best.truncate((plan.runs / (2 + round * 2)).max(1));
        }
        Ok(best.swap_remove(0).cells)
    }

    fn run<O: Objective<'a>>(
        &self,
        origin: Origin,
        number: usize,
        plan: &Plan,
        random: &mut Random,
    ) -> Result<Candidate> {
        let problem = self.problem;
        let mut objective = O::new(problem, origin, random);
        let cells = match origin {
            Origin::Fresh => {
                // Some shaking is always needed: points on one line would never leave it.
                let shake = if number % 4 == 0 { 0.01 } else { random.random_range(0.1..1.0) };
                let sketch = sketch::shaken(self.guide, shake, random);
                let sketch = self.relaxed(sketch, 50)?;
                self.best_pose(&sketch, &mut objective, plan, random)?
            }
            Origin::Turned(cells) => {
                let mut sketch: Vec<Point> = cells.iter().copied().map(point).collect();
                if O::RELAXES {
                    let scale = scores::best_scale(problem.truth, cells).unwrap_or(1.0) as f32;
                    sketch.as_flattened_mut().iter_mut().for_each(|at| *at *= scale);
                    sketch = self.relaxed(sketch, 15)?;
                }
                self.best_pose(&sketch, &mut objective, plan, random)?
            }
            Origin::Reheated(cells) => cells.to_vec(),
        };
        let heat = match origin {
            Origin::Fresh => random.random_range(0.8..1.0),
            _ => random.random_range(0.4..1.0),
        };
        let schedule = Schedule { sweeps: plan.sweeps, heat };
        Ok(self.rate::<O>(anneal(problem, &mut objective, cells, schedule, random, self.monitor)?))
    }

    fn relaxed(&self, mut sketch: Vec<Point>, sweeps: usize) -> Result<Vec<Point>> {
        sketch::relax(self.problem, &mut sketch, &self.problem.movable, sweeps, self.monitor)?;
        Ok(sketch)
    }

    fn best_pose(
        &self,
        sketch: &[Point],
        objective: &mut impl Objective<'a>,
        plan: &Plan,
        random: &mut Random,
    ) -> Result<Vec<Cell>> {
        let mut best = Candidate { cells: Vec::new(), cost: f64::INFINITY };
        for _ in 0..plan.poses {
            self.monitor.check()?;
            let cells = pose::pose(sketch, self.problem.grid, objective.zoom(), random);
            let cost = objective.reset(&Positions::of_cells(&cells), 0.0);
            if cost < best.cost {
                best = Candidate { cells, cost };
            }
        }
        Ok(best.cells)
    }

    fn rate<O: Objective<'a>>(&self, cells: Vec<Cell>) -> Candidate {
        let drift: f64 =
            cells.iter().enumerate().map(|(at, &cell)| self.problem.drift(at, cell)).sum();
        Candidate { cost: O::score(self.problem, &cells) * (1.0 + drift), cells }
    }
}
