//! Samples to search on.

use rand::RngExt;

use crate::kmeans::resident::Room;
use crate::kmeans::space::Space;
use crate::random::{self, Random};
use crate::{Monitor, Points, Result};

/// Whether a sample of `count` rows saves enough on all `rows` to repay drawing it.
pub(super) fn is_worthwhile(rows: usize, count: usize) -> bool {
    rows > count + count / 4
}

/// Runs `job` on a sample of `count` rows, or on all rows if they are hardly more.
pub(super) fn within<T>(
    space: &Space,
    room: Room,
    count: usize,
    random: &mut Random,
    monitor: &dyn Monitor,
    job: impl FnOnce(&Space, Room, &mut Random) -> Result<T>,
) -> Result<T> {
    if !is_worthwhile(space.count(), count) {
        return job(space, room, random);
    }
    let sample = draw(space, count, random)?;
    // Centroids may come from other rows, so the screen must still allow for the largest of those.
    let room =
        Room { extents: sample.extents(), largest_start: room.extents.values.largest, ..room };
    job(&Space::new(&sample, space.distance, monitor)?, room, random)
}

/// `count` rows drawn by weight. They then weigh the same, and a heavy row may appear many times.
pub(super) fn draw(space: &Space, count: usize, random: &mut Random) -> Result<Points<'static>> {
    let rows = match space.weights() {
        None => random::sample(random, space.count(), count),
        Some(weights) => {
            // One draw from each of `count` equal stretches of the total weight.
            let stretch = weights.iter().sum::<f64>() / count as f64;
            let (mut rows, mut passed, mut mark) =
                (Vec::new(), 0.0, random.random::<f64>() * stretch);
            for (row, weight) in weights.iter().enumerate() {
                passed += weight;
                while mark < passed {
                    rows.push(row);
                    mark = (rows.len() as f64 + random.random::<f64>()) * stretch;
                }
            }
            rows
        }
    };
    Points::new(space.matrix.subset(&rows))
}
