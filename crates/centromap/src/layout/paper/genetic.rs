//! `kq` (section 5.1, algorithm 2): a quantum-inspired genetic search on DBM2.
//!
//! Each individual holds a qubit (α, β) = (cos φ, sin φ) for each centroid and cell. A qubit starts
//! at φ = π/4 and only ever turns by one fixed angle, so it is stored as its count of turns.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4, PI};

use rand::Rng;
use rayon::prelude::*;

use crate::layout::grid::closest_squared_gap;
use crate::layout::lanes::{Positions, Square};
use crate::layout::separations::Separations;
use crate::layout::spacing::Spacing;
use crate::layout::{Cell, Grid, Request, STAGE};
use crate::random::{self, Random};
use crate::{Error, Monitor, Result};

const POPULATION: usize = 20;
/// The paper's table of angles is lost. Of those tried from 0.01π up, this gives the lowest DBM2.
const ANGLE: f64 = 0.25 * PI;
/// How far φ stays from 0 and π/2, so that no cell is ever certain or ruled out.
const MARGIN: f64 = 0.01 * PI;
const MOST_QUBITS: usize = 40_000_000;
/// With fewer centroids, a generation is over before threads could share it.
const PARALLEL_FROM: usize = 64;

pub(in crate::layout) fn place(
    request: &Request,
    truth: &Separations,
    grid: Grid,
    monitor: &dyn Monitor,
) -> Result<Vec<Cell>> {
    let k = truth.len();
    if request.generations == 0 {
        return Err(Error::Usage("kq needs at least one generation".into()));
    }
    if k * grid.area() > MOST_QUBITS {
        return Err(Error::Usage(format!(
            "kq holds a qubit for each cluster and cell, {MOST_QUBITS} at most; \
             {k} clusters on a {grid} grid need more"
        )));
    }
    let fitness = Fitness::new(truth, grid);
    let gate = Gate::new();
    let mut population: Vec<Individual> =
        (0..POPULATION).map(|number| Individual::new(k, grid, request.seed, number)).collect();
    let (mut best, mut best_error) = (Vec::new(), f64::INFINITY);
    for generation in 0..request.generations {
        monitor.step(STAGE, generation, request.generations)?;
        let observe = |individual: &mut Individual| {
            individual.observe(&gate);
            individual.error = fitness.of(&individual.cells);
        };
        if k < PARALLEL_FROM {
            population.iter_mut().for_each(observe);
        } else {
            population.par_iter_mut().for_each(observe);
        }
        for individual in &population {
            if individual.error < best_error {
                (best, best_error) = (individual.cells.clone(), individual.error);
            }
        }
        for individual in population.iter_mut().filter(|individual| individual.error > best_error) {
            individual.turn_towards(&best, &gate);
        }
    }
    Ok(best)
}

/// The rotation gate of equation 20.
struct Gate {
    /// The most turns that a qubit can make either way.
    most_turns: i8,
    /// β² after each count of turns, from the lowest, as a share of `u32::MAX`.
    chances: Vec<u32>,
}

impl Gate {
    fn new() -> Self {
        let most_turns = ((FRAC_PI_4 - MARGIN) / ANGLE).ceil() as i8;
        let chance = |turns: i8| {
            let phase = (FRAC_PI_4 + f64::from(turns) * ANGLE).clamp(MARGIN, FRAC_PI_2 - MARGIN);
            (phase.sin().powi(2) * f64::from(u32::MAX)) as u32
        };
        Self { most_turns, chances: (-most_turns..=most_turns).map(chance).collect() }
    }
}

struct Individual {
    grid: Grid,
    /// For each centroid and cell, the turns towards 1 less the turns towards 0.
    qubits: Vec<i8>,
    /// Every cell's index. While observing, those not yet taken come last.
    indices: Vec<u32>,
    cells: Vec<Cell>,
    error: f64,
    random: Random,
}

impl Individual {
    fn new(k: usize, grid: Grid, seed: u64, number: usize) -> Self {
        Self {
            grid,
            qubits: vec![0; k * grid.area()],
            indices: (0..grid.area() as u32).collect(),
            cells: vec![[0, 0]; k],
            error: f64::INFINITY,
            random: random::stream(seed, number as u64),
        }
    }

    /// The paper's `makeOperator`: each centroid draws free cells until one is accepted, at odds β².
    fn observe(&mut self, gate: &Gate) {
        let random = &mut self.random;
        for (centroid, qubits) in self.qubits.chunks_exact(self.grid.area()).enumerate() {
            let free = &self.indices[centroid..];
            let accepted = loop {
                // One half of the bits draws the cell, and the other half decides.
                let bits = random.next_u64();
                let drawn = (((bits >> 32) * free.len() as u64) >> 32) as usize;
                let turns = qubits[free[drawn] as usize];
                if (bits as u32) < gate.chances[(turns + gate.most_turns) as usize] {
                    break centroid + drawn;
                }
            };
            self.indices.swap(centroid, accepted);
            self.cells[centroid] = self.grid.cell(self.indices[centroid] as usize);
        }
    }

    /// The paper's `updateOperator`, by Han and Kim's rule: only the bits that differ are turned.
    fn turn_towards(&mut self, best: &[Cell], gate: &Gate) {
        let qubits = self.qubits.chunks_exact_mut(self.grid.area());
        for ((qubits, &own), &best) in qubits.zip(&self.cells).zip(best) {
            if own != best {
                let (own, best) = (self.grid.index(own), self.grid.index(best));
                qubits[own] = (qubits[own] - 1).max(-gate.most_turns);
                qubits[best] = (qubits[best] + 1).min(gate.most_turns);
            }
        }
    }
}

/// DBM2, up to a constant.
struct Fitness {
    square: Square,
    least: f64,
    grid: Grid,
}

impl Fitness {
    fn new(truth: &Separations, grid: Grid) -> Self {
        // Where two centroids coincide DBM2 is undefined, and the nearest distinct pair stands in.
        let least = truth.pairs().map(|pair| pair.2).filter(|&s| s > 0.0).fold(1.0, f64::min);
        Self { square: Square::new(truth), least, grid }
    }

    fn of(&self, cells: &[Cell]) -> f64 {
        let spacing = Spacing::new(closest_squared_gap(cells), self.least, self.grid);
        Positions::of_cells(cells).totals(&self.square, &spacing)[0] / spacing.width()
    }
}
