//! A whole fit: a start, Lloyd's rounds, and restarts.

use super::lloyd::{Lloyd, Outcome, SMALL_ROWS, Step};
use super::resident::{Resident, Room};
use super::search::{self, Plan};
use super::space::{Space, admit, flat};
use super::{Clustering, Effort, KMeans, Start};
use crate::points::largest_magnitude;
use crate::random;
use crate::{Error, Monitor, Points, Result};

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
        // A longer search can be unlucky, so the thorough effort makes the balanced runs as well.
        let balanced = (self.effort == Effort::Thorough && self.start == Start::Search)
            .then(|| Self { effort: Effort::Balanced, ..self.clone() });
        let runs = std::iter::once(self).chain(&balanced);
        let runs = runs.flat_map(|settings| (0..restarts).map(move |restart| (settings, restart)));
        let mut best = self.fit_once(points, &space, 0, monitor)?;
        for (settings, restart) in runs.skip(1) {
            let other = settings.fit_once(points, &space, restart, monitor)?;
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
        let room = Room::new(points, self.k, self.cache_bytes);
        let tolerance = if space.count() as u64 > SMALL_ROWS { self.tolerance } else { 0.0 };
        let (start, tolerance) = match (&self.start, Plan::of(self.effort, self.k, space)) {
            (Start::Given(start), _) => (admit(start.view(), self.distance)?, tolerance),
            (Start::RandomRows, _) => {
                (space.gather(&search::random_rows(space, self.k, random)), tolerance)
            }
            (Start::Search, None) => {
                (space.gather(&search::seeds(space, room, 1, random, monitor)?), 0.0)
            }
            (Start::Search, Some(plan)) => {
                let (mut step, start) = search::search(space, room, &plan, random, monitor)?;
                let rounds = if plan.polishes { self.max_rounds } else { 0 };
                let outcome = Lloyd::new(self.distance, self.allow_empty, monitor)
                    .run(&mut step, start, rounds, tolerance)?;
                return finish(step, outcome);
            }
        };
        let mut step = Resident::new(
            space,
            Room { largest_start: largest_magnitude(flat(&start)), ..room },
            monitor,
        );
        let outcome = Lloyd::new(self.distance, self.allow_empty, monitor).run(
            &mut step,
            start,
            self.max_rounds,
            tolerance,
        )?;
        finish(step, outcome)
    }
}

fn finish(
    mut step: Resident,
    Outcome { centroids, rounds, converged }: Outcome,
) -> Result<Clustering> {
    // Labelling all rows counts as a round, even where no centroid moved after it.
    Ok(Clustering {
        sse: step.sse()?,
        labels: step.into_labels(),
        centroids,
        rounds: rounds.max(1),
        converged,
    })
}
