//! A whole fit: a start, Lloyd's rounds, and restarts.

use super::lloyd::{Lloyd, SMALL_ROWS, Step};
use super::resident::{Resident, Room};
use super::search::{self, Plan};
use super::space::{Space, admit, flat};
use super::{Clustering, KMeans, Start};
use crate::points::largest_magnitude;
use crate::{Error, Monitor, Points, Result, random};

impl KMeans {
    /// Clusters `points`.
    pub fn fit(&self, points: &Points) -> Result<Clustering> {
        self.fit_watched(points, &())
    }

    /// Clusters `points`, with progress and cancelling.
    pub fn fit_watched(&self, points: &Points, monitor: &dyn Monitor) -> Result<Clustering> {
        self.check(points.rows(), points.columns())?;
        points.extents().check()?;
        let space = Space::new(points, self.distance, monitor)?;
        if (0..points.rows()).all(|row| space.weight(row) == 0.0) {
            return Err(Error::Input(
                "every row is all zeros, so none has a cosine distance".into(),
            ));
        }
        let restarts = if matches!(self.start, Start::Given(_)) { 1 } else { self.restarts };
        let mut best = self.fit_once(points, &space, 0, monitor)?;
        for restart in 1..restarts {
            let other = self.fit_once(points, &space, restart, monitor)?;
            if other.sse < best.sse {
                best = other;
            }
        }
        Ok(best)
    }

    fn fit_once(
        &self,
        points: &Points,
        space: &Space,
        restart: usize,
        monitor: &dyn Monitor,
    ) -> Result<Clustering> {
        let random = &mut random::stream(self.seed, restart as u64);
        let mut room = Room {
            extents: points.extents(),
            largest_start: 0.0,
            centroids: self.k,
            cache_bytes: self.cache_bytes,
        };
        let (mut max_rounds, mut tolerance) = (self.max_rounds, self.tolerance);
        let start = match (&self.start, Plan::of(self.effort, self.k, space)) {
            (Start::Given(start), _) => admit(start.view(), self.distance)?,
            (Start::RandomRows, _) => space.gather(&search::random_rows(space, self.k, random)),
            (Start::Search, None) => {
                tolerance = 0.0;
                space.gather(&search::seeds(space, room, 1, random, monitor)?)
            }
            (Start::Search, Some(plan)) => {
                if space.count() as u64 > SMALL_ROWS && plan.samples(space) {
                    max_rounds = max_rounds.min(plan.full_rounds);
                }
                plan.search(space, room, random, monitor)?
            }
        };
        if space.count() as u64 <= SMALL_ROWS {
            tolerance = 0.0;
        }
        if max_rounds == 0 {
            room.cache_bytes = 0;
        }
        room.largest_start = largest_magnitude(flat(&start));
        let mut step = Resident::new(space, room, monitor);
        let outcome = Lloyd::new(self.distance, self.allow_empty, monitor)
            .run(&mut step, start, max_rounds, tolerance)?;
        let (sse, labels) = (step.sse()?, step.into_labels());
        Ok(Clustering {
            centroids: outcome.centroids,
            labels,
            sse,
            rounds: outcome.rounds.max(1),
            converged: outcome.converged,
        })
    }
}
