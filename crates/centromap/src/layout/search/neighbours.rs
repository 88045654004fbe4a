//! The objective of `neighbours`: the share of neighbours lost, plus some stress.
//!
//! The count is exact at every step, which changes only the few clusters that have the mover within
//! reach or among their true nearest. While the map is hot, a lost neighbour costs less the nearer
//! it lies, which gives the search a slope to follow.

use rand::RngExt;

use super::objective::{Objective, Origin};
use super::plan::Effort;
use super::problem::Problem;
use super::reach::{Reach, watchers};
use super::stress::Stress;
use crate::layout::lanes::{Block, Point, Positions, Step, blocks, point};
use crate::layout::{Cell, scores};
use crate::random::Random;

/// A step that would have to win more neighbours than this to pay for its stress is dropped.
const MOST_LIKELY_GAIN: f64 = 1.5;

pub(super) struct Neighbours<'a> {
    problem: &'a Problem<'a>,
    stress: Stress<'a>,
    stress_weight: f64,
    /// How many neighbours a cluster's very nearest counts for.
    nearest_weight: f32,
    /// The energy of one lost neighbour.
    one_neighbour: f64,
    /// How many nearest count for each cluster.
    count: usize,
    /// For each cluster, those that have it among their true nearest.
    admirers: Vec<Vec<usize>>,
    /// The most that nearness takes off the cost of a lost neighbour.
    leniency: f32,
    /// A copy on which steps are tried.
    positions: Positions,
    reaches: Vec<Reach>,
    /// The edges of `reaches`, in lanes.
    edges: Vec<Block>,
    losses: Vec<f32>,
    watchers: Vec<usize>,
    /// The clusters that the step on trial touches, as they were before it.
    touched: Vec<(usize, Reach, f32)>,
    is_touched: Vec<bool>,
}

/// Stress, from its square, counted ever more steeply: a map that is already strained has less to spare.
#[inline]
fn strain(squared_stress: f64) -> f64 {
    squared_stress.max(0.0).sqrt() * (1.0 + 5.0 * squared_stress)
}

/// The weight of two further costs: strain, and losing a cluster's very nearest, which is what a
/// reader looks for first.
///
/// Among a handful of clusters every neighbour is plain to see, so on a fresh map these only break
/// ties. Their weight rises from 9 clusters to 20.
fn extras_weight(problem: &Problem) -> f64 {
    if problem.is_fresh() { ((problem.k() as f64 - 9.0) / 11.0).clamp(1e-3, 1.0) } else { 1.0 }
}

#[inline]
fn squared_gap(a: Point, b: Point) -> f32 {
    (a[0] - b[0]) * (a[0] - b[0]) + (a[1] - b[1]) * (a[1] - b[1])
}

impl Neighbours<'_> {
    #[inline]
    fn price(&self, stress: &Stress) -> f64 {
        self.stress_weight * strain(stress.energy)
    }

    #[inline]
    fn loss(&self, cluster: usize) -> f32 {
        let (here, reach) = (self.positions.get(cluster), self.reaches[cluster]);
        let on_edge = 1.0 - (self.count as f32 - reach.inside) / reach.tied;
        let lost = |&other: &usize| {
            let gap = squared_gap(here, self.positions.get(other));
            let share = f32::from(gap > reach.edge) + f32::from(gap == reach.edge) * on_edge;
            share * (1.0 - self.leniency * reach.edge / gap)
        };
        let nearest = &self.problem.nearest[cluster][..self.count];
        self.nearest_weight * lost(&nearest[0]) + nearest[1..].iter().map(lost).sum::<f32>()
    }

    #[inline]
    fn touch(&mut self, cluster: usize) {
        if !std::mem::replace(&mut self.is_touched[cluster], true) {
            self.touched.push((cluster, self.reaches[cluster], self.losses[cluster]));
        }
    }

    fn find_reach(&self, cluster: usize) -> Reach {
        let (centre, guess) = (self.positions.get(cluster), self.reaches[cluster].edge);
        Reach::find(&self.positions, centre, self.count as f32, guess.max(1.0))
    }

    /// Takes the step on the copy, and gives the change in losses.
    fn trial(&mut self, step: Step) -> f32 {
        self.positions.take(step);
        for moved in std::iter::once(step.mover).chain(step.partner) {
            self.touch(moved);
            for at in 0..self.admirers[moved].len() {
                self.touch(self.admirers[moved][at]);
            }
        }
        match step.partner {
            // A swap fills the same cells, and a reach belongs to its cell.
            Some(partner) => self.reaches.swap(step.mover, partner),
            None => self.update_reaches(step),
        }
        let mut change = 0.0;
        for &(cluster, _, before) in &self.touched {
            self.losses[cluster] = self.loss(cluster);
            change += self.losses[cluster] - before;
        }
        change
    }

    fn update_reaches(&mut self, step: Step) {
        let (from, to) = (point(step.from), point(step.to));
        watchers(&self.positions, &self.edges, [from, to], &mut self.watchers);
        for at in 0..self.watchers.len() {
            let watcher = self.watchers[at];
            let here = self.positions.get(watcher);
            let reach = self.reaches[watcher].after(squared_gap(here, from), squared_gap(here, to));
            if watcher != step.mover && reach != self.reaches[watcher] {
                self.touch(watcher);
                let holds = reach.holds(self.count as f32);
                self.reaches[watcher] = if holds { reach } else { self.find_reach(watcher) };
            }
        }
        self.reaches[step.mover] = self.find_reach(step.mover);
    }
}

impl<'a> Objective<'a> for Neighbours<'a> {
    const EFFORT: Effort = Effort { sweeps: 20_000.0, run_length: 30.0 };

    fn score(problem: &Problem, cells: &[Cell]) -> f64 {
        let count = scores::counted_neighbours(problem.k());
        let (mut lost, mut nearest_lost) = (0.0, 0.0);
        for (cluster, nearest) in problem.nearest.iter().enumerate() {
            let credits = scores::credits(cluster, &nearest[..count], cells);
            lost += count as f64 - credits.iter().sum::<f64>();
            nearest_lost += 1.0 - credits[0];
        }
        let links = (count * problem.k()) as f64;
        let extras = nearest_lost / links + strain(Stress::score(problem, cells));
        lost / links + extras_weight(problem) * extras
    }

    fn middling_score(_: &Problem) -> f64 {
        0.5
    }

    fn new(problem: &'a Problem, origin: Origin, random: &mut Random) -> Self {
        let (k, count) = (problem.k(), scores::counted_neighbours(problem.k()));
        let mut admirers = vec![Vec::new(); k];
        for (cluster, nearest) in problem.nearest.iter().enumerate() {
            nearest[..count].iter().for_each(|&other| admirers[other].push(cluster));
        }
        // A weight that only breaks ties is too faint to steer a run, so some runs take more.
        let steering = random.random::<f64>().powi(2);
        Self {
            problem,
            stress_weight: extras_weight(problem).max(steering),
            nearest_weight: 1.0 + extras_weight(problem) as f32,
            one_neighbour: 1.0 / (count * k) as f64,
            stress: Stress::new(problem, origin, random),
            count,
            admirers,
            leniency: 0.0,
            positions: Positions::of_cells(&[]),
            reaches: vec![Reach::default(); k],
            edges: Vec::new(),
            losses: vec![0.0; k],
            watchers: Vec::new(),
            touched: Vec::new(),
            is_touched: vec![false; k],
        }
    }

    fn reset(&mut self, positions: &Positions, progress: f32) -> f64 {
        self.positions.clone_from(positions);
        self.leniency = 0.8 * (1.0 - progress * progress);
        for cluster in 0..self.problem.k() {
            self.reaches[cluster] = self.find_reach(cluster);
            self.losses[cluster] = self.loss(cluster);
        }
        self.edges = blocks(self.reaches.iter().map(|reach| reach.edge));
        self.stress.reset(positions, progress);
        self.losses.iter().copied().map(f64::from).sum::<f64>() * self.one_neighbour
            + self.price(&self.stress)
    }

    fn temperatures(&self) -> [f64; 2] {
        [0.04 * self.one_neighbour, 0.8 * self.one_neighbour]
    }

    fn try_step(&mut self, positions: &Positions, step: Step, allowance: f64) -> bool {
        let stress = self.stress.after(positions, step);
        let allowance =
            (allowance - (self.price(&stress) - self.price(&self.stress))) / self.one_neighbour;
        if allowance < -MOST_LIKELY_GAIN {
            return false;
        }
        let taken = f64::from(self.trial(step)) < allowance;
        for (cluster, reach, loss) in self.touched.drain(..) {
            self.is_touched[cluster] = false;
            if taken {
                self.edges.as_flattened_mut()[cluster] = self.reaches[cluster].edge;
            } else {
                (self.reaches[cluster], self.losses[cluster]) = (reach, loss);
            }
        }
        if taken {
            self.stress = stress;
        } else {
            self.positions.take(Step { from: step.to, to: step.from, ..step });
        }
        taken
    }
}

#[cfg(test)]
mod tests {
    use ndarray::Array2;

    use super::*;
    use crate::layout::Grid;
    use crate::layout::separations::Separations;

    #[test]
    fn the_running_count_stays_exact_through_taken_and_refused_steps() {
        let mut random = crate::random::stream(0, 0);
        let centroids = Array2::from_shape_simple_fn((21, 4), || random.random());
        let truth = Separations::new(centroids.view(), Default::default(), &()).unwrap();
        let grid = Grid::new(6, 8).unwrap();
        let problem = Problem::new(&truth, grid, None);
        let mut cells: Vec<Cell> = (0..21).map(|at| grid.cell(at)).collect();
        let mut objective = Neighbours::new(&problem, Origin::Fresh, &mut random);
        objective.nearest_weight = 1.0;
        objective.reset(&Positions::of_cells(&cells), 1.0);
        for _ in 0..500 {
            let (mover, to) = (random.random_range(0..21), grid.cell(random.random_range(0..48)));
            let (from, partner) = (cells[mover], cells.iter().position(|&cell| cell == to));
            let step = Step { mover, partner, from, to };
            if from != to && objective.try_step(&Positions::of_cells(&cells), step, 0.02) {
                cells[partner.unwrap_or(mover)] = from;
                cells[mover] = to;
            }
            let lost = f64::from(objective.losses.iter().sum::<f32>()) * objective.one_neighbour;
            assert!((lost + scores::neighbours_kept(&problem.nearest, &cells) - 1.0).abs() < 1e-5);
        }
    }
}
