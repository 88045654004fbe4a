//! What the search needs to know about the score that it lowers.

use super::crystal::Crystal;
use super::plan::Effort;
use super::problem::Problem;
use crate::layout::Cell;
use crate::layout::lanes::{Positions, Step};
use crate::random::Random;

/// What a run starts from.
#[derive(Clone, Copy)]
pub(super) enum Origin<'a> {
    /// A new sketch.
    Fresh,
    /// A good map, turned and scaled.
    Turned(&'a [Cell]),
    /// A good map as it is.
    Reheated(&'a [Cell]),
}

/// A score, and an energy in the same units that stands in for it during one run of annealing.
pub(super) trait Objective<'a>: Sized {
    const EFFORT: Effort;

    /// Whether a good map gains from being relaxed to least stress before it is turned.
    const RELAXES: bool = false;

    /// The true score, in double precision. Lower is better, and 0 is perfect.
    fn score(problem: &Problem, cells: &[Cell]) -> f64;

    /// The score of a middling map. Leaving an earlier cell is priced as if the map were this much
    /// worse, or a nearly perfect one would leap about for gains that no one can see.
    fn middling_score(problem: &Problem) -> f64;

    fn new(problem: &'a Problem, origin: Origin, random: &mut Random) -> Self;

    /// The factor by which to enlarge the origin, if the objective needs a certain scale.
    fn zoom(&self) -> Option<f64> {
        None
    }

    /// The lattice to lay the origin on, if not that of all cells.
    fn crystal(&self) -> Option<Crystal> {
        None
    }

    /// Takes in a whole map and gives its energy. As `progress` goes from 0 to 1, the energy comes
    /// to agree with the score.
    fn reset(&mut self, positions: &Positions, progress: f32) -> f64;

    /// After a reset: the temperatures at which the map is frozen, and at which it melts.
    fn temperatures(&self) -> [f64; 2];

    /// Takes the step if it raises the energy by less than `allowance`.
    fn try_step(&mut self, positions: &Positions, step: Step, allowance: f64) -> bool;
}
