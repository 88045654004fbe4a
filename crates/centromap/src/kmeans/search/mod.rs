//! The search for a good start: greedy seeds, then breathing, on a sample where the rows are many.

mod breathing;
mod sample;
mod seeding;

use ndarray::Array2;

pub use seeding::plus_plus;
pub(super) use seeding::{random_rows, seeds};

use super::Effort;
use super::resident::Room;
use super::space::Space;
use crate::random::Random;
use crate::{Monitor, Result};

pub(crate) fn knob(name: &str, default: f64) -> f64 {
    std::env::var(name).ok().and_then(|value| value.parse().ok()).unwrap_or(default)
}

/// What an effort may spend. All of it is counted in rows and rounds.
#[derive(Clone, Copy, Debug)]
pub(super) struct Plan {
    /// The rows to search on.
    sample_rows: usize,
    /// Candidates for each seed.
    trials: usize,
    /// The most breaths.
    breaths: usize,
    /// The breaths in a row that may fail to improve.
    patience: usize,
    /// Rounds within the search stop once they gain less than this share.
    tolerance: f64,
    /// The most rounds over all rows, after a search on a sample of a large input.
    pub full_rounds: usize,
}

impl Plan {
    /// There is none for [`Effort::Plain`].
    pub fn of(effort: Effort, k: usize, space: &Space) -> Option<Self> {
        let _ = space;
        let plan = |rows_each: f64,
                    least: f64,
                    trials: f64,
                    breaths: f64,
                    patience: f64,
                    tolerance,
                    full: f64| Self {
            sample_rows: (k * knob("EACH", rows_each) as usize).max(knob("LEAST", least) as usize),
            trials: knob("TRIALS", trials) as usize,
            breaths: knob("BREATHS", breaths) as usize,
            patience: knob("PATIENCE", patience) as usize,
            tolerance: knob("TOL", tolerance),
            full_rounds: knob("FULL", full) as usize,
        };
        match effort {
            Effort::Fast => Some(plan(16.0, 8192.0, 4.0, 2.0, 1.0, 3e-3, 0.0)),
            Effort::Balanced => Some(plan(32.0, 16384.0, 4.0, 30.0, 5.0, 1e-3, 1000.0)),
            Effort::Thorough => Some(plan(256.0, 131072.0, 8.0, 1000.0, 100.0, 1e-4, 1000.0)),
            Effort::Plain => None,
        }
    }

    /// Whether the search sees only a sample of these rows.
    pub fn samples(&self, space: &Space) -> bool {
        space.count() > self.sample_rows + self.sample_rows / 4
    }

    /// Centroids for Lloyd's rounds over all rows to start from.
    pub fn search(
        &self,
        space: &Space,
        room: Room,
        random: &mut Random,
        monitor: &dyn Monitor,
    ) -> Result<Array2<f64>> {
        if !self.samples(space) {
            return self.search_all(space, room, random, monitor);
        }
        let sample = sample::draw(space, self.sample_rows, random)?;
        let room = Room { extents: sample.extents(), ..room };
        self.search_all(&Space::new(&sample, space.distance, monitor)?, room, random, monitor)
    }

    fn search_all(
        &self,
        space: &Space,
        room: Room,
        random: &mut Random,
        monitor: &dyn Monitor,
    ) -> Result<Array2<f64>> {
        let start = space.gather(&seeds(space, room, self.trials, random, monitor)?);
        breathing::improve(space, room, start, self, random, monitor)
    }
}
