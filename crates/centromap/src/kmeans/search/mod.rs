//! The search for a good start: greedy seeds, then breathing, on a sample where the rows are many.

mod adapting;
mod breathing;
mod merging;
mod nudging;
mod plan;
mod projection;
mod sample;
mod seeding;
mod splitting;

use ndarray::Array2;

pub(crate) use adapting::{improve, sketch, split};
pub(crate) use merging::merge;
pub(super) use plan::Plan;
pub use seeding::plus_plus;
pub(super) use seeding::{random_rows, seeds};

use super::lloyd::Step;
use super::resident::{Resident, Room};
use super::space::Space;
use crate::random::Random;
use crate::{Monitor, Quietly, Result};
use breathing::breathe;
use projection::Projected;

/// Breaths on all rows, where they hold a group that the sample missed.
const RESCUE_BREATHS: usize = 6;

/// Centroids, and the cluster of each thing that they stand for.
pub(crate) struct Partition {
    pub centroids: Array2<f64>,
    pub labels: Vec<u32>,
}

/// The centroids that `plan` finds, and all rows, ready for Lloyd's rounds from there.
pub(super) fn search<'a>(
    space: &'a Space,
    room: Room,
    plan: &Plan,
    random: &mut Random,
    monitor: &'a dyn Monitor,
) -> Result<(Resident<'a>, Array2<f64>)> {
    let (k, mut whole) = (room.centroids, plan.whole);
    // A copy that is read only once saves nothing.
    let cache_bytes = if plan.polishes || whole.breaths > 0 { room.cache_bytes } else { 0 };
    let mut step =
        Resident::new(space, Room { centroids: k + whole.depth, cache_bytes, ..room }, monitor);
    let projected =
        if plan.projects { projection::cluster(space, k, random, monitor)? } else { None };
    let Found { mut centroids, widest } = match projected {
        Some(Projected { labels, widest }) => {
            // Any row will do for a cluster that has none.
            let mut centroids = space.gather(&random_rows(space, k, random));
            step.start_from(labels);
            step.recentre(&mut centroids)?;
            whole.breaths = 0;
            Found { centroids, widest }
        }
        None => start(space, room, plan, random, monitor)?,
    };
    if widest.is_finite() {
        step.assign(&centroids)?;
        if missed_a_group(&mut step, k, widest)? {
            whole.breaths = whole.breaths.max(RESCUE_BREATHS);
        }
    }
    if whole.breaths > 0 {
        centroids = breathe(&mut step, centroids, &whole, random, monitor)?;
    }
    Ok((step, centroids))
}

/// Centroids found on a sample.
struct Found {
    centroids: Array2<f64>,
    /// The highest cost of any row in the sample. Infinite if there was no sample.
    widest: f64,
}

/// Centroids for the work on all rows to start from.
fn start(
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
fn missed_a_group(step: &mut Resident, k: usize, widest: f64) -> Result<bool> {
    let (sse, beyond) = step.sse_and_beyond(4.0 * widest)?;
    Ok(beyond > splitting::halving_gain(step.space.columns()) * sse / k as f64 / 2.0)
}
