//! The objective of `dbm2`.
//!
//! DBM2 divides every distance on the map by the smallest, so one step can change every term. Each
//! run therefore fixes that *spacing* beforehand, and the search tries many. A penalty, growing as
//! the map cools, falls on pairs nearer than the spacing, and on a map with no pair that near.

use std::f64::consts::FRAC_PI_2;

use fearless_simd::{f32x8, prelude::*};
use rand::RngExt;

use super::objective::{Objective, Origin};
use super::plan::Effort;
use super::problem::Problem;
use crate::layout::Cell;
use crate::layout::grid::{closest_squared_gap, gap};
use crate::layout::lanes::{PairTerms, Positions, Step};
use crate::random::Random;

/// The terms of DBM2 at one spacing, in cells: each pair's error, and whether it is that near.
pub(in crate::layout) struct Errors {
    squared_spacing: f32,
    spacing: f32,
    /// The cells that a true distance of 1 should span.
    stretch: f32,
    /// No pair can span more at any spacing, so what lies beyond only adds a constant.
    longest: f32,
    penalty: f32,
}

impl Errors {
    pub fn new(squared_spacing: usize, least: f64, diagonal: f64) -> Self {
        let spacing = (squared_spacing as f64).sqrt();
        Self {
            squared_spacing: squared_spacing as f32,
            spacing: spacing as f32,
            stretch: (spacing / least).min(1e30) as f32,
            longest: (spacing * diagonal) as f32,
            penalty: 0.0,
        }
    }
}

impl PairTerms<2> for Errors {
    #[inline(always)]
    fn terms<S: Simd>(&self, truth: f32x8<S>, squared: f32x8<S>) -> [f32x8<S>; 2] {
        let [zero, one] = [f32x8::splat(truth.simd, 0.0), f32x8::splat(truth.simd, 1.0)];
        let drawn = squared.sqrt();
        let error = ((truth * self.stretch).min(self.longest) - drawn).abs();
        let overlap = (drawn - (self.spacing + 0.5)) * -self.penalty;
        [
            error + squared.simd_lt(self.squared_spacing).select(overlap, zero),
            squared.simd_le(self.squared_spacing).select(one, zero),
        ]
    }
}

pub(super) struct Dbm2<'a> {
    problem: &'a Problem<'a>,
    errors: Errors,
    zoom: f64,
    total: f64,
    /// How many pairs are within the spacing.
    touching: f32,
}

impl Dbm2<'_> {
    #[inline]
    fn slack(&self, touching: f32) -> f32 {
        if touching == 0.0 { self.errors.penalty * 0.5 } else { 0.0 }
    }
}

impl<'a> Objective<'a> for Dbm2<'a> {
    fn effort() -> Effort {
        Effort { sweeps: 120000.0, run_length: 30.0, step_cost: 1.0 }
    }

    fn score(problem: &Problem, cells: &[Cell]) -> f64 {
        let spacing = (closest_squared_gap(cells) as f64).sqrt();
        let (least, diagonal) = (problem.truth.least, problem.diagonal());
        let error = |(a, b, s): (usize, usize, f64)| {
            ((s / least).min(diagonal) - gap(cells[a], cells[b]) / spacing).abs()
        };
        problem.truth.pairs().map(error).sum()
    }

    fn new(problem: &'a Problem, origin: Origin, random: &mut Random) -> Self {
        let root = |squared: usize| (squared as f64).sqrt();
        let (squared_spacing, old_spacing) = match origin {
            Origin::Fresh => {
                let spacing = widest_spacing(problem) * random.random_range(0.25..1.0);
                (on_lattice(spacing, random), problem.truth.least)
            }
            Origin::Turned(cells) => {
                let old = root(closest_squared_gap(cells));
                (on_lattice(old * random.random_range(0.8..1.25), random), old)
            }
            // New clusters may have been put down nearer than the earlier map's spacing.
            Origin::Reheated(_) if problem.homes.len() > 1 && random.random() => {
                let homes: Vec<Cell> = problem.homes.iter().flatten().copied().collect();
                let widest = root(closest_squared_gap(&homes)).min(widest_spacing(problem));
                (on_lattice(widest * random.random_range(0.0..1.5f64).min(1.0), random), 1.0)
            }
            Origin::Reheated(cells) => (closest_squared_gap(cells), 1.0),
        };
        let errors = Errors::new(squared_spacing, problem.truth.least, problem.diagonal());
        let zoom = root(squared_spacing) / old_spacing;
        Self { problem, errors, zoom, total: 0.0, touching: 0.0 }
    }

    fn zoom(&self) -> Option<f64> {
        Some(self.zoom)
    }

    fn reset(&mut self, positions: &Positions, progress: f32) -> f64 {
        // No cluster is pulled harder than by all the others at once.
        let k = self.problem.k() as f32;
        let (first, last) = (0.3 * k.sqrt(), 2.0 * k);
        self.errors.penalty = first * (last / first).powf(progress.powf(2.0));
        let [total, touching] = positions.totals(&self.problem.square, &self.errors);
        (self.total, self.touching) = (total, touching as f32);
        total + f64::from(self.slack(self.touching))
    }

    fn temperatures(&self) -> [f64; 2] {
        let one_cell = (self.problem.k() as f64).sqrt();
        let melted = 0.1 * self.total / self.problem.k() as f64;
        [0.04 * one_cell, melted.max(0.5 * one_cell)]
    }

    #[inline]
    fn try_step(&mut self, positions: &Positions, step: Step, allowance: f64) -> bool {
        let [error, touching] = positions.change(&self.problem.square, &self.errors, step);
        let slack = self.slack(self.touching + touching) - self.slack(self.touching);
        let taken = f64::from(error + slack) < allowance;
        if taken {
            self.touching += touching;
        }
        taken
    }
}

/// The spacing beyond which the typical distance, or the clusters themselves, cannot fit.
fn widest_spacing(problem: &Problem) -> f64 {
    let by_distance = problem.diagonal() * problem.truth.least / problem.typical_distance();
    // k discs of diameter m fit if k m² ≤ (height + m)(width + m), roughly.
    let [height, width] = problem.grid.last().map(|side| side as f64);
    let others = (problem.k() - 1) as f64;
    let half_sum = (height + width) / 2.0;
    let by_room = (half_sum + (half_sum * half_sum + others * height * width).sqrt()) / others;
    (by_distance * 0.9).min(1.1 * by_room)
}

/// A squared distance that two cells can have, near the square of `spacing`.
fn on_lattice(spacing: f64, random: &mut Random) -> usize {
    let (down, across) = random.random_range(0.0..FRAC_PI_2).sin_cos();
    [down, across]
        .map(|part| ((part * spacing).round() as usize).pow(2))
        .iter()
        .sum::<usize>()
        .max(1)
}
