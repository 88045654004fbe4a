//! Samples to search on.

use rand::RngExt;

use crate::kmeans::space::Space;
use crate::random::{self, Random};
use crate::{Points, Result};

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
