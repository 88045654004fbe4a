//! The objective of `dbm2`.
//!
//! DBM2 divides every distance on the map by the smallest, so one step can change every term. Each
//! run therefore fixes that *spacing* beforehand, and the search tries many. A penalty, growing as
//! the map cools, falls on pairs nearer than the spacing, and on a map with no pair that near.

use rand::RngExt;

use super::crystal::Crystal;
use super::objective::{Objective, Origin};
use super::plan::Effort;
use super::problem::Problem;
use crate::layout::grid::closest_squared_gap;
use crate::layout::lanes::{Positions, Step};
use crate::layout::spacing::Spacing;
use crate::layout::{Cell, scores};
use crate::random::Random;

/// The share of runs that start from a crystal.
const PACKING_RUNS: f64 = 0.7;
/// Such a run takes the tightest of this many.
const CRYSTALS_DRAWN: usize = 3;

pub(super) struct Dbm2<'a> {
    problem: &'a Problem<'a>,
    spacing: Spacing,
    zoom: f64,
    crystal: Option<Crystal>,
    /// The energy at the last reset.
    energy: f64,
    /// How many pairs are within the spacing.
    touching: f32,
}

impl Dbm2<'_> {
    /// The penalty, in cells, on a map whose true spacing is wider than the chosen one.
    #[inline]
    fn slack(&self, touching: f32) -> f32 {
        if touching == 0.0 { self.spacing.penalty / 2.0 } else { 0.0 }
    }
}

impl<'a> Objective<'a> for Dbm2<'a> {
    const EFFORT: Effort = Effort { sweeps: 90_000.0, run_length: 6.0 };

    fn score(problem: &Problem, cells: &[Cell]) -> f64 {
        scores::capped_dbm2(problem.truth, cells, problem.grid.diagonal())
    }

    fn middling_score(problem: &Problem) -> f64 {
        let typical = problem.typical_distance() / problem.truth.least;
        0.2 * problem.pairs() * typical.min(problem.grid.diagonal())
    }

    fn new(problem: &'a Problem, origin: Origin, random: &mut Random) -> Self {
        let packs = random.random_bool(PACKING_RUNS);
        let crystal = choose_spacing(problem, origin, random).and_then(|width| {
            let draws = if packs { CRYSTALS_DRAWN } else { 1 };
            let crystals = (0..draws).map(|_| Crystal::near(width, random));
            crystals.min_by(|a, b| a.looseness().total_cmp(&b.looseness()))
        });
        let old_squared = match origin {
            Origin::Fresh => problem.truth.least.powi(2),
            Origin::Turned(cells) | Origin::Reheated(cells) => closest_squared_gap(cells) as f64,
        };
        let squared = crystal.map_or(old_squared as usize, Crystal::squared_spacing);
        Self {
            problem,
            spacing: Spacing::new(squared, problem.truth.least, problem.grid),
            zoom: (squared as f64 / old_squared).sqrt(),
            crystal: crystal.filter(|_| packs),
            energy: 0.0,
            touching: 0.0,
        }
    }

    fn zoom(&self) -> Option<f64> {
        Some(self.zoom)
    }

    fn crystal(&self) -> Option<Crystal> {
        self.crystal
    }

    fn reset(&mut self, positions: &Positions, progress: f32) -> f64 {
        // At random the others pull a cluster by about √k, and all together by no more than k.
        let k = self.problem.k() as f32;
        let (first, last) = (3.0 * k.sqrt(), 6.0 * k);
        self.spacing.penalty = first * (last / first).powf(progress);
        let [errors, touching] = positions.totals(&self.problem.square, &self.spacing);
        self.touching = touching as f32;
        self.energy = (errors + f64::from(self.slack(self.touching))) / self.spacing.width();
        self.energy
    }

    fn temperatures(&self) -> [f64; 2] {
        let k = self.problem.k() as f64;
        let one_cell = k.sqrt() / self.spacing.width();
        [0.07 * one_cell, (0.5 * one_cell).max(0.1 * self.energy / k)]
    }

    #[inline]
    fn try_step(&mut self, positions: &Positions, step: Step, allowance: f64) -> bool {
        let [errors, touching] = positions.change(&self.problem.square, &self.spacing, step);
        let slack = self.slack(self.touching + touching) - self.slack(self.touching);
        let taken = f64::from(errors + slack) < allowance * self.spacing.width();
        if taken {
            self.touching += touching;
        }
        taken
    }
}

/// About what spacing a run should try, or `None` for that of its origin.
fn choose_spacing(problem: &Problem, origin: Origin, random: &mut Random) -> Option<f64> {
    let spacing_of = |cells: &[Cell]| (closest_squared_gap(cells) as f64).sqrt();
    match origin {
        Origin::Fresh => Some(widest_spacing(problem) * random.random_range(0.15..1.0)),
        Origin::Turned(cells) => Some(spacing_of(cells) * random.random_range(0.8..1.25)),
        // New clusters may have been put down nearer than the earlier map's spacing.
        Origin::Reheated(_) if !problem.is_fresh() && random.random() => {
            let homes: Vec<Cell> = problem.homes.iter().flatten().copied().collect();
            let widest = if homes.len() > 1 { spacing_of(&homes) } else { widest_spacing(problem) };
            Some(widest * random.random_range(0.0..1.5f64).min(1.0))
        }
        Origin::Reheated(_) => None,
    }
}

/// The spacing beyond which the typical distance, or the clusters themselves, cannot fit.
fn widest_spacing(problem: &Problem) -> f64 {
    let by_distance = problem.grid.diagonal() * problem.truth.least / problem.typical_distance();
    // k squares of side m fit if k m² ≤ (height + m)(width + m). Hexagons fit a little better.
    let [height, width] = problem.grid.last().map(|side| side as f64);
    let (others, half_sum) = ((problem.k() - 1) as f64, (height + width) / 2.0);
    let by_room = (half_sum + (half_sum * half_sum + others * height * width).sqrt()) / others;
    (0.75 * by_distance).min(1.1 * by_room)
}
