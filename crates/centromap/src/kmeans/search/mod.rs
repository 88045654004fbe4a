//! The search for a good start: greedy seeds, then breathing, on a sample where the rows are many.

mod breathing;
mod merging;
mod nudging;
mod plan;
mod sample;
mod seeding;
mod splitting;

use ndarray::Array2;

pub(super) use breathing::breathe;
pub(super) use plan::Plan;
pub use seeding::plus_plus;
pub(super) use seeding::{random_rows, seeds};

use super::resident::{Resident, Room};
use super::space::Space;
use crate::random::Random;
use crate::{Monitor, Quietly, Result};

/// Centroids found on a sample.
pub(super) struct Found {
    pub centroids: Array2<f64>,
    /// The highest cost of any row in the sample. Infinite if there was no sample.
    pub widest: f64,
}

/// Centroids for the work on all rows to start from.
pub(super) fn start(
    space: &Space,
    room: Room,
    plan: &Plan,
    random: &mut Random,
    monitor: &dyn Monitor,
) -> Result<Found> {
    let seeds = |space: &Space, room, random: &mut Random| {
        Ok(space.gather(&seeds(space, room, plan.trials, random, monitor)?))
    };
    let mut centroids = sample::within(space, room, plan.seeding_rows, random, monitor, seeds)?;
    let Some((rows, breathing)) = plan.sample else {
        return Ok(Found { centroids, widest: f64::INFINITY });
    };
    sample::within(space, room, rows, random, monitor, |space, room, random| {
        let quiet = Quietly(monitor);
        let mut step = Resident::new(
            space,
            Room { centroids: room.centroids + breathing.depth, ..room },
            &quiet,
        );
        centroids = breathe(&mut step, centroids, &breathing, random, monitor)?;
        let widest = step.map_costs(|_, costs| costs.iter().copied().fold(0.0, f64::max))?;
        Ok(Found { centroids, widest: widest.into_iter().fold(0.0, f64::max) })
    })
}

/// Whether rows far beyond any in the sample hold enough error to deserve a centroid.
pub(super) fn missed_a_group(step: &mut Resident, k: usize, widest: f64) -> Result<bool> {
    let (sse, beyond) = step.sse_and_beyond(4.0 * widest)?;
    Ok(beyond > splitting::halving_gain(step.space.columns()) * sse / k as f64 / 2.0)
}
