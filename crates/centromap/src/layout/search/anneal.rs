//! One run of simulated annealing: clusters step, jump and swap while the map cools.

use std::sync::LazyLock;

use rand::Rng;

use super::objective::Objective;
use super::problem::Problem;
use crate::layout::Cell;
use crate::layout::lanes::{Positions, Step};
use crate::random::Random;
use crate::{Monitor, Result};

/// Quantiles of the exponential distribution: how far uphill a step may go at temperature 1.
static ALLOWANCES: LazyLock<[f64; 256]> =
    LazyLock::new(|| std::array::from_fn(|at| -((at as f64 + 0.5) / 256.0).ln()));

/// The share of steps that should succeed. The stride adapts to keep it so.
const TARGET_SUCCESS: f64 = 0.25;

/// How a run cools.
#[derive(Clone, Copy)]
pub(super) struct Schedule {
    /// How many steps to try for each cluster.
    pub sweeps: usize,
    /// Where to start, from 0 (frozen) to 1 (melted).
    pub heat: f64,
}

pub(super) fn anneal<'a, O: Objective<'a>>(
    problem: &'a Problem,
    objective: &mut O,
    cells: Vec<Cell>,
    schedule: Schedule,
    random: &mut Random,
    monitor: &dyn Monitor,
) -> Result<Vec<Cell>> {
    let mut board = Board::new(problem, cells);
    let stages = (schedule.sweeps / 8).clamp(6, 50);
    let steps = (schedule.sweeps * problem.movable.len()).div_ceil(stages);
    let allowances = &*ALLOWANCES;
    objective.reset(&board.positions, 0.0);
    let [frozen, melted] = objective.temperatures();
    let mut stride = (problem.grid.diagonal() / 20.0).max(1.0);
    for stage in 1..=stages {
        monitor.check()?;
        // The last stage only goes downhill.
        let heat = schedule.heat * (1.0 - stage as f64 / (stages - 1) as f64).max(0.0);
        let temperature = if stage < stages { frozen * (melted / frozen).powf(heat) } else { 0.0 };
        let energy = objective.reset(&board.positions, 1.0 - heat as f32);
        let price_of_drift = energy + O::middling_score(problem);
        let (mut taken, whole_stride) = (0, stride.round() as usize);
        for _ in 0..steps {
            let mut dice = Dice(random.next_u64());
            let mut allowance = temperature * allowances[dice.roll(allowances.len())];
            let Some(step) = board.propose(&mut dice, whole_stride) else { continue };
            if !problem.is_fresh() {
                allowance -= price_of_drift * board.added_drift(step);
            }
            if objective.try_step(&board.positions, step, allowance) {
                board.take(step);
                taken += 1;
            }
        }
        let success = f64::from(taken) / steps as f64;
        stride =
            (stride * (0.5 + 0.5 * success / TARGET_SUCCESS)).clamp(1.0, problem.grid.diagonal());
    }
    Ok(board.cells)
}

/// Several small random numbers drawn from one large one.
struct Dice(u64);

impl Dice {
    /// A number below `sides`.
    #[inline]
    fn roll(&mut self, sides: usize) -> usize {
        let product = u128::from(self.0) * sides as u128;
        self.0 = product as u64;
        (product >> 64) as usize
    }
}

/// A map in the making.
struct Board<'a> {
    problem: &'a Problem<'a>,
    cells: Vec<Cell>,
    positions: Positions,
    /// For each cell, its cluster's number plus 1, or 0.
    occupants: Vec<u16>,
}

impl<'a> Board<'a> {
    fn new(problem: &'a Problem, cells: Vec<Cell>) -> Self {
        let mut occupants = vec![0; problem.grid.area()];
        for (cluster, &cell) in cells.iter().enumerate() {
            occupants[problem.grid.index(cell)] = cluster as u16 + 1;
        }
        Self { problem, positions: Positions::of_cells(&cells), cells, occupants }
    }

    /// A random step, unless the one drawn is not allowed.
    #[inline]
    fn propose(&self, dice: &mut Dice, stride: usize) -> Option<Step> {
        let Problem { grid, movable, nearest, .. } = self.problem;
        let mover = movable[dice.roll(movable.len())];
        let from = self.cells[mover];
        let around = |centre: Cell, radius: usize, dice: &mut Dice| {
            centre.map(|at| (at + dice.roll(2 * radius + 1)).wrapping_sub(radius))
        };
        let friend = self.cells[nearest[mover][dice.roll(nearest[mover].len())]];
        // A few leaps and swaps, to anywhere or to a true neighbour; the rest are short steps.
        let to = match dice.roll(32) {
            0 => [dice.roll(grid.rows()), dice.roll(grid.columns())],
            1 => self.cells[dice.roll(self.cells.len())],
            2..4 => friend,
            4..8 => around(friend, stride + 1, dice),
            8..12 => around(from, stride + 1, dice),
            _ => around(from, stride, dice),
        };
        if to == from || !grid.contains(to) {
            return None;
        }
        let partner = usize::from(self.occupants[grid.index(to)]).checked_sub(1);
        let blocked = partner.is_some_and(|partner| self.problem.is_pinned(partner));
        (!blocked).then_some(Step { mover, partner, from, to })
    }

    fn added_drift(&self, step: Step) -> f64 {
        let drift = |at| self.problem.drift(at, step.to) - self.problem.drift(at, step.from);
        drift(step.mover) - step.partner.map_or(0.0, drift)
    }

    #[inline]
    fn take(&mut self, step: Step) {
        let grid = self.problem.grid;
        self.occupants.swap(grid.index(step.from), grid.index(step.to));
        self.positions.take(step);
        self.cells[step.mover] = step.to;
        if let Some(partner) = step.partner {
            self.cells[partner] = step.from;
        }
    }
}
