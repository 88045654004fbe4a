//! The objective of `distances`. Stress needs only the running sums of S·T and T².

use fearless_simd::{f32x8, prelude::*};

use super::objective::{Objective, Origin};
use super::plan::Effort;
use super::problem::Problem;
use crate::layout::lanes::{PairTerms, Positions, Step};
use crate::layout::{Cell, scores};
use crate::random::Random;

/// Its energy is the squared stress.
#[derive(Clone, Copy)]
pub(super) struct Stress<'a> {
    problem: &'a Problem<'a>,
    products: f64,
    squares: f64,
    pub energy: f64,
}

impl PairTerms<2> for Stress<'_> {
    #[inline(always)]
    fn terms<S: Simd>(&self, truth: f32x8<S>, squared: f32x8<S>) -> [f32x8<S>; 2] {
        [truth * squared.sqrt(), squared]
    }
}

impl Stress<'_> {
    #[inline]
    fn with_sums(self, products: f64, squares: f64) -> Self {
        let energy = 1.0 - products * products / (squares * self.problem.sum_of_squares);
        Self { products, squares, energy, ..self }
    }

    /// What it would be after the step.
    #[inline]
    pub fn after(&self, positions: &Positions, step: Step) -> Self {
        let [products, squares] = positions.change(&self.problem.square, self, step);
        self.with_sums(self.products + f64::from(products), self.squares + f64::from(squares))
    }
}

impl<'a> Objective<'a> for Stress<'a> {
    const EFFORT: Effort = Effort { sweeps: 10_000.0, run_length: 5.0 };
    const RELAXES: bool = true;

    fn score(problem: &Problem, cells: &[Cell]) -> f64 {
        scores::stress(problem.truth, cells).unwrap_or_default().powi(2)
    }

    fn middling_score(_: &Problem) -> f64 {
        0.05
    }

    fn new(problem: &'a Problem, _: Origin, _: &mut Random) -> Self {
        Self { problem, products: 0.0, squares: 0.0, energy: 0.0 }
    }

    fn reset(&mut self, positions: &Positions, _: f32) -> f64 {
        let [products, squares] = positions.totals(&self.problem.square, self);
        *self = self.with_sums(products, squares);
        self.energy
    }

    fn temperatures(&self) -> [f64; 2] {
        // A cluster that strays by d cells adds about k d² / 2 to the squared error.
        let k = self.problem.k() as f64;
        let one_cell = k / self.squares;
        [0.01 * one_cell, (0.6 * one_cell).max(0.25 * self.energy / k)]
    }

    #[inline]
    fn try_step(&mut self, positions: &Positions, step: Step, allowance: f64) -> bool {
        let after = self.after(positions, step);
        let taken = after.energy - self.energy < allowance;
        if taken {
            *self = after;
        }
        taken
    }
}
