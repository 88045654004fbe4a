//! `ks` (section 4.1): a self-organising map with one neuron a cell, trained on the centroids.

use fearless_simd::{Level, dispatch};
use ndarray::{Array2, ArrayView2, Axis};
use rand::RngExt;
use rand::seq::SliceRandom;

use crate::layout::separations::tame;
use crate::layout::{Cell, Grid, Request, STAGE, snap};
use crate::vectors::{dot, orthonormal};
use crate::{Error, Monitor, Result, random};

const PASSES: usize = 200;
const FIRST_RATE: f32 = 0.5;
const LAST_RATE: f32 = 0.01;
/// The neighbourhood's last width, in cells. Its first is half the grid.
const LAST_WIDTH: f32 = 0.5;
/// A pull this much weaker than the winner's is left out.
const NEGLIGIBLE: f32 = 1e-6;
const MOST_WEIGHTS: usize = 200_000_000;

pub(in crate::layout) fn place(
    request: &Request,
    grid: Grid,
    monitor: &dyn Monitor,
) -> Result<Vec<Cell>> {
    let (k, features) = request.centroids.dim();
    if grid.area() * k.min(features) > MOST_WEIGHTS {
        return Err(Error::Usage(format!(
            "ks cannot train a {grid} grid on {k} centroids of {features} features; use a smaller grid"
        )));
    }
    let centroids = compact(request.centroids);
    let mut random = random::stream(request.seed, 0);
    let starts: Vec<usize> = (0..grid.area()).map(|_| random.random_range(0..k)).collect();
    let weights = (0..centroids[0].len())
        .map(|at| starts.iter().map(|&start| centroids[start][at]).collect());
    let mut neurons = Neurons { grid, weights: weights.collect(), scratch: vec![0.0; grid.area()] };

    let level = Level::new();
    let first_width = grid.rows().max(grid.columns()) as f32 / 2.0;
    let mut order: Vec<&Vec<f32>> = centroids.iter().collect();
    for pass in 0..PASSES {
        monitor.step(STAGE, pass, PASSES)?;
        let fall =
            |first: f32, last: f32| first * (last / first).powf(pass as f32 / (PASSES - 1) as f32);
        let (rate, width) = (fall(FIRST_RATE, LAST_RATE), fall(first_width, LAST_WIDTH));
        let gaussian = (0..).map(|gap: u16| (-0.5 * (f32::from(gap) / width).powi(2)).exp());
        let falloff: Vec<f32> = gaussian.take_while(|&pull| pull > NEGLIGIBLE).collect();
        order.shuffle(&mut random);
        for centroid in &order {
            monitor.check()?;
            dispatch!(level, _ => neurons.train(centroid, rate, &falloff));
        }
    }
    let winners = centroids.iter().map(|centroid| neurons.winner(centroid).map(|at| at as f64));
    snap::settle(&winners.collect::<Vec<_>>(), grid, monitor)
}

struct Neurons {
    grid: Grid,
    /// For each feature, every neuron's weight.
    weights: Vec<Vec<f32>>,
    /// One value a neuron.
    scratch: Vec<f32>,
}

impl Neurons {
    /// The cell whose neuron is nearest to the centroid.
    #[inline(always)]
    fn winner(&mut self, centroid: &[f32]) -> Cell {
        self.scratch.fill(0.0);
        for (weights, value) in self.weights.iter().zip(centroid) {
            for (distance, weight) in self.scratch.iter_mut().zip(weights) {
                *distance += (weight - value) * (weight - value);
            }
        }
        // Floats that are not negative are in the order of their bits, which compare in lanes.
        let least =
            self.scratch.iter().fold(u32::MAX, |least, distance| least.min(distance.to_bits()));
        let at = self.scratch.iter().position(|distance| distance.to_bits() == least);
        self.grid.cell(at.unwrap_or_default())
    }

    /// Equation 7: pulls the winner and its neighbours towards the centroid.
    #[inline(always)]
    fn train(&mut self, centroid: &[f32], rate: f32, falloff: &[f32]) {
        let [row, column] = self.winner(centroid);
        let width = self.grid.columns();
        let rows =
            (row + 1).saturating_sub(falloff.len())..(row + falloff.len()).min(self.grid.rows());
        let across: Vec<f32> = (0..width)
            .map(|at| falloff.get(at.abs_diff(column)).map_or(0.0, |pull| pull * rate))
            .collect();
        let pulls = &mut self.scratch[..rows.len() * width];
        for (pulls, at) in pulls.chunks_exact_mut(width).zip(rows.clone()) {
            let down = falloff[at.abs_diff(row)];
            pulls.iter_mut().zip(&across).for_each(|(pull, across)| *pull = down * across);
        }
        for (weights, value) in self.weights.iter_mut().zip(centroid) {
            for (weight, pull) in weights[rows.start * width..].iter_mut().zip(&*pulls) {
                *weight += pull * (value - *weight);
            }
        }
    }
}

/// The centroids in at most k coordinates. Neurons are always blends of centroids, so training
/// within the space that they span gives the same map, however many features there are.
fn compact(centroids: ArrayView2<f64>) -> Vec<Vec<f32>> {
    let tamed = tame(centroids).0;
    let moved: Array2<f64> = tame((&tamed - &tamed.index_axis(Axis(0), 0)).view()).0;
    let mut rows: Vec<Vec<f64>> = moved.outer_iter().map(|row| row.to_vec()).collect();
    if moved.ncols() > moved.nrows() {
        let mut basis = Vec::new();
        for row in &rows {
            basis.extend(orthonormal(row.clone(), &basis));
        }
        rows = rows.iter().map(|row| basis.iter().map(|axis| dot(row, axis)).collect()).collect();
    }
    // The offset keeps weights from decaying into subnormal numbers, which are slow.
    rows.iter().map(|row| row.iter().map(|&value| value as f32 + 0.1).collect()).collect()
}
