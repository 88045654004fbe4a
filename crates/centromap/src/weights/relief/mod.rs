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

/// How many differences between two cells one scoring may take. A table that needs more is
/// sampled, and gets a quarter of it.
const BUDGET: usize = 8_000_000_000;

/// A sample leaves enough of the budget for this many rows to look for their neighbours.
const PLANNED_PROBES: usize = 1000;

/// This many rows look for their neighbours even where the classes are so many that it overruns.
const FEWEST_PROBES: usize = 100;

/// What letting a row into the nearest ten costs, in differences, and how many a class lets in.
const ENTRY_COST: usize = 200;
const ENTRIES_PER_CLASS: usize = 50;

/// A score from −1 to 1 for each column, and the number of rows that looked for neighbours.
pub(super) fn scores(
    source: &dyn Source,
    classes: &Classes,
    seed: u64,
    monitor: &dyn Monitor,
) -> Result<(Vec<f64>, usize)> {
    monitor.step("finding near rows for ReliefF", 0, 0)?;
    let mut random = random::stream(seed, super::SAMPLING);
    // Besides its columns, a pair of rows costs about four differences.
    let pair_cost = source.columns() + 4;
    let probe_cost = |classes: &Classes| {
        let entries = classes.len().min(ENTRIES_PER_CLASS * classes.sizes.len());
        classes.len() * pair_cost + entries * ENTRY_COST
    };
    let is_whole = probe_cost(classes).saturating_mul(classes.len()) <= BUDGET;
    let budget = if is_whole { BUDGET } else { BUDGET / 4 };
    let pairs = budget / pair_cost;
    let classes = classes.sample(&mut random, (pairs / PLANNED_PROBES).max(pairs.isqrt()));
    if classes.sizes.len() < 2 {
        return Ok((vec![0.0; source.columns()], classes.len()));
    }
    let affordable = budget / probe_cost(&classes);
    let probes = random::sample(&mut random, classes.len(), affordable.max(FEWEST_PROBES));

    let space = Space::new(source, &classes);
    let level = Level::new();
    let task = |probes: &[usize]| {
        monitor.check()?;
        Ok(dispatch!(level, simd => search::contrast(simd, &space, &classes, probes)))
    };
    let parts: Vec<_> = probes.par_chunks(search::MOST_PROBES).map(task).collect::<Result<_>>()?;
    let weight: f64 = probes.iter().map(|&probe| classes.weights[probe]).sum();
    let mean = |column: usize| parts.iter().map(|part| part[column]).sum::<f64>() / weight;
    let columns = space.columns.iter().enumerate();
    let scores = columns.map(|(at, column)| if column.varies { mean(at) } else { 0.0 });
    Ok((scores.collect(), probes.len()))
}
