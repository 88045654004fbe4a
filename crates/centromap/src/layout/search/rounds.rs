//! Rounds of independent runs, each building on the best maps of those before.

use rand::RngExt;
use rayon::prelude::*;

use super::anneal::{Schedule, anneal};
use super::objective::{Objective, Origin};
use super::plan::Plan;
use super::pose::pose;
use super::problem::Problem;
use super::sketch;
use crate::layout::lanes::{Point, Positions, point};
use crate::layout::{Cell, STAGE, scores, snap};
use crate::random::{self, Random};
use crate::{Monitor, Result};

/// The share of later runs that turn their map. The others reheat it.
const TURNING_RUNS: f64 = 0.8;
/// The sweeps that relax a shaken sketch, and a good map.
const FRESH_SWEEPS: usize = 50;
const TURNED_SWEEPS: usize = 15;

pub(super) struct Search<'a> {
    pub problem: &'a Problem<'a>,
    /// The classical scaling, for a fresh map.
    pub guide: &'a [Point],
    pub seed: u64,
    pub monitor: &'a dyn Monitor,
}

struct Candidate {
    cells: Vec<Cell>,
    cost: f64,
}

impl<'a> Search<'a> {
    /// The best map of all runs. A `start` is kept unless one of them beats it.
    pub fn best<O: Objective<'a>>(&self, start: Option<Vec<Cell>>) -> Result<Vec<Cell>> {
        let plan = Plan::new(self.problem.k(), O::EFFORT);
        let mut best = Vec::from_iter(start.map(|cells| self.rate::<O>(cells)));
        for round in 0..plan.rounds {
            self.monitor.step(STAGE, round, plan.rounds)?;
            let run = |run: usize| {
                let mut random = random::stream(self.seed, (1 + round * plan.runs + run) as u64);
                let turns = self.problem.is_fresh() && random.random_bool(TURNING_RUNS);
                let origin = match best.get(run % best.len().max(1)) {
                    None => Origin::Fresh,
                    Some(parent) if turns => Origin::Turned(&parent.cells),
                    Some(parent) => Origin::Reheated(&parent.cells),
                };
                self.run::<O>(origin, run, &plan, &mut random)
            };
            let found = (0..plan.runs).into_par_iter().map(run).collect::<Result<Vec<_>>>()?;
            best.extend(found);
            best.sort_by(|a, b| a.cost.total_cmp(&b.cost));
            // Maps of equal cost are most likely one map, flipped or shifted.
            best.dedup_by(|a, b| a.cost - b.cost <= 1e-12 * b.cost);
            best.truncate(plan.survivors(round));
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
        let Self { problem, monitor, .. } = *self;
        let mut objective = O::new(problem, origin, random);
        let (cells, least_heat) = match origin {
            Origin::Fresh => {
                // Some shaking is always needed: points on one line would never leave it.
                let shake =
                    if number.is_multiple_of(4) { 0.01 } else { random.random_range(0.1..1.6) };
                let mut sketch = sketch::shaken(self.guide, shake, random);
                sketch::relax(problem, &mut sketch, &problem.movable, FRESH_SWEEPS, monitor)?;
                (self.best_pose(&sketch, &mut objective, plan, random)?, 0.8)
            }
            Origin::Turned(cells) => {
                let mut sketch: Vec<Point> = cells.iter().copied().map(point).collect();
                if O::RELAXES {
                    let scale = scores::best_scale(problem.truth, cells).unwrap_or(1.0) as f32;
                    sketch.as_flattened_mut().iter_mut().for_each(|at| *at *= scale);
                    sketch::relax(problem, &mut sketch, &problem.movable, TURNED_SWEEPS, monitor)?;
                }
                (self.best_pose(&sketch, &mut objective, plan, random)?, 0.3)
            }
            Origin::Reheated(cells) => (cells.to_vec(), 0.3),
        };
        let schedule = Schedule { sweeps: plan.sweeps, heat: random.random_range(least_heat..1.0) };
        Ok(self.rate::<O>(anneal(problem, &mut objective, cells, schedule, random, monitor)?))
    }

    fn best_pose(
        &self,
        sketch: &[Point],
        objective: &mut impl Objective<'a>,
        plan: &Plan,
        random: &mut Random,
    ) -> Result<Vec<Cell>> {
        let grid = self.problem.grid;
        let mut best = Candidate { cells: Vec::new(), cost: f64::INFINITY };
        for _ in 0..plan.poses {
            self.monitor.check()?;
            let points = pose(sketch, grid, objective.zoom(), random);
            let packed =
                objective.crystal().and_then(|crystal| crystal.snap(&points, grid, random));
            let cells = packed.unwrap_or_else(|| snap::spread(&points, grid));
            let cost = objective.reset(&Positions::of_cells(&cells), 0.0);
            if cost < best.cost {
                best = Candidate { cells, cost };
            }
        }
        Ok(best.cells)
    }

    fn rate<O: Objective<'a>>(&self, cells: Vec<Cell>) -> Candidate {
        let problem = self.problem;
        let drift: f64 = cells.iter().enumerate().map(|(at, &cell)| problem.drift(at, cell)).sum();
        let score = O::score(problem, &cells);
        Candidate { cost: score + drift * (score + O::middling_score(problem)), cells }
    }
}
