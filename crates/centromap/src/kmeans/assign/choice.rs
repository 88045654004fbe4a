//! Choosing a screen for the data's shape.

use centromap_kernels::screen::{Code, Screen};
use centromap_kernels::{Metric, Rows};

use super::feed::tiles_per_run;
use crate::kmeans::tasks;

/// Up to this width, integer code saves less arithmetic than its scaling adds.
const FLOAT_COLUMNS: usize = 4;
/// The rows whose medians make the centre.
const CENTRE_SAMPLE: usize = 31;

/// A screen centred among `rows`, for centroids with no value beyond `largest`.
pub(in crate::kmeans) fn choose_screen(rows: &Rows, metric: Metric, largest: f64) -> Screen {
    let integer = metric == Metric::Squared
        && (FLOAT_COLUMNS + 1..=Code::MAX_INTEGER_COLUMNS).contains(&rows.columns);
    let (count, mut sample) = (rows.count(), Vec::new());
    let taken = count.min(CENTRE_SAMPLE);
    // Medians, since one far row would drag a mean away from all the others.
    let median = |column| {
        sample.clear();
        sample.extend((0..taken).map(|at| rows.get(at * count / taken, column)));
        *sample.select_nth_unstable_by(taken / 2, f64::total_cmp).1
    };
    let centre = (0..rows.columns).map(median).collect();
    Screen::new(if integer { Code::Integer } else { Code::Float(metric) }, centre, largest)
}

/// Roughly what screening one tile against `k` centroids costs.
pub(in crate::kmeans) fn cycles_per_tile(screen: &Screen, k: usize) -> usize {
    200 + k * (screen.words() + 4)
}

/// The tiles in a task, at `cycles` each. It is whole runs.
pub(in crate::kmeans) fn tiles_per_task(screen: &Screen, cycles: usize) -> usize {
    tasks::items_per_task(cycles).next_multiple_of(tiles_per_run(screen))
}

/// Whether integer code needed so many exact costs for `rows` rows that float code would be quicker.
pub(super) fn too_coarse(exact_costs: usize, rows: usize, k: usize) -> bool {
    exact_costs > rows * (24 + k / 4) / 32
}
