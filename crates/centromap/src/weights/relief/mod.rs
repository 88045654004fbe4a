//! ReliefF (section 5.2.4 of the paper).
//!
//! Each row is compared with its ten nearest rows of every class. A feature gains by how much it
//! differs in the other classes, the misses, and loses by how much it differs in the row's own,
//! the hits. Nearly all the time goes into finding those rows.

mod nearest;
mod search;
mod space;

use fearless_simd::{Level, dispatch};
use rayon::prelude::*;

use super::classes::Classes;
use super::feature::Source;
use crate::{Monitor, Result, random};
use space::Space;

/// How many differences between two cells one scoring may take. Beyond it, rows are sampled.
const BUDGET: usize = 8_000_000_000;

/// A sample leaves enough of the budget for this many rows to look for their neighbours.
const PLANNED_PROBES: usize = 1000;

/// This many rows look for their neighbours even where the classes are so many that it overruns.
const FEWEST_PROBES: usize = 100;

/// What weighing one class's neighbours costs, in rows searched.
const CLASS_COST: usize = 40;

/// Probes that share each pass over the rows.
const PROBES_PER_TASK: usize = 32;

/// A score from −1 to 1 for each column, and the number of rows that looked for neighbours.
pub(super) fn scores(
    source: &dyn Source,
    classes: &Classes,
    seed: u64,
    monitor: &dyn Monitor,
) -> Result<(Vec<f64>, usize)> {
    if classes.sizes.len() < 2 {
        return Ok((vec![0.0; source.columns()], classes.len()));
    }
    monitor.step("finding near rows for ReliefF", 0, 0)?;
    let mut random = random::stream(seed, super::SAMPLING);
    // Keeping the nearest costs about as much as four more columns.
    let pairs = BUDGET / (source.columns() + 4);
    let classes = classes.sample(&mut random, (pairs / PLANNED_PROBES).max(pairs.isqrt()));
    let affordable = pairs / (classes.len() + CLASS_COST * classes.sizes.len());
    let probes = random::sample(&mut random, classes.len(), affordable.max(FEWEST_PROBES));

    let space = Space::new(source, &classes);
    let level = Level::new();
    let task = |probes: &[usize]| {
        monitor.check()?;
        Ok(dispatch!(level, simd => search::contrast(simd, &space, &classes, probes)))
    };
    let parts: Vec<_> = probes.par_chunks(PROBES_PER_TASK).map(task).collect::<Result<_>>()?;
    let weight: f64 = probes.iter().map(|&probe| classes.weights[probe]).sum();
    let mean = |column: usize| parts.iter().map(|part| part[column]).sum::<f64>() / weight;
    let columns = space.columns.iter().enumerate();
    let scores = columns.map(|(at, column)| if column.varies { mean(at) } else { 0.0 });
    Ok((scores.collect(), probes.len()))
}
