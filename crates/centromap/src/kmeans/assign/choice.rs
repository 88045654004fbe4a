//! Choosing a screen for the data's shape.

use centromap_kernels::screen::{Code, Screen};
use centromap_kernels::{Metric, Rows};

use super::feed::tiles_per_run;
use crate::tasks;

/// Up to this width, a short code saves less arithmetic than its scaling adds.
const FLOAT_COLUMNS: usize = 4;
/// The most rows that the centre is found from: a power of 3.
const CENTRE_SAMPLE: usize = 81;

/// A screen centred among `rows`, for centroids with no value beyond `largest`.
pub(in crate::kmeans) fn choose_screen(rows: &Rows, metric: Metric, largest: f64) -> Screen {
    let sample = 3_usize.pow((rows.count() / 8).clamp(1, CENTRE_SAMPLE).ilog(3));
    let mut centre = middle(rows, 0, rows.count() / sample, sample);
    // Rows that are only being labelled may hold anything, NaN too.
    centre.iter_mut().for_each(|value| *value = value.max(-largest).min(largest));
    let short = (FLOAT_COLUMNS + 1..=Code::MAX_SHORT_COLUMNS).contains(&rows.columns)
        && (metric == Metric::Squared || suit_one_scale(rows, &centre, largest));
    Screen::new(if short { Code::short(metric) } else { Code::Float(metric) }, &centre, largest)
}

/// Whether rows mostly spread over a good part of ±`largest` and no further. An offset or an
/// outlier would leave a fixed code few steps to tell them apart.
fn suit_one_scale(rows: &Rows, centre: &[f64], largest: f64) -> bool {
    const PROBES: usize = 9;
    let suits = |probe: &usize| {
        let gaps = rows
            .row(probe * rows.count() / PROBES)
            .zip(centre)
            .map(|(value, centre)| (value - centre).abs());
        let (sum, most) = gaps.fold((0.0, 0.0), |(sum, most), gap| (sum + gap, gap.max(most)));
        most <= 2.0 * largest && sum / rows.columns as f64 >= largest / 64.0
    };
    (0..PROBES).filter(suits).count() >= 2 * PROBES / 3
}

/// Medians of medians of three, from `count` rows that lie `step` apart. A mean would let one far
/// row drag the centre away from all the others.
fn middle(rows: &Rows, first: usize, step: usize, count: usize) -> Vec<f64> {
    if count == 1 {
        return rows.row(first).collect();
    }
    let [mut middles, b, c] =
        [0, 1, 2].map(|third| middle(rows, first + third * count / 3 * step, step, count / 3));
    for ((a, b), c) in middles.iter_mut().zip(b).zip(c) {
        *a = a.min(b).max(a.max(b).min(c));
    }
    middles
}

/// Roughly what screening one tile against `k` centroids costs.
pub(in crate::kmeans) fn cycles_per_tile(screen: &Screen, k: usize) -> usize {
    200 + k * (screen.words() + 4)
}

/// The tiles in a task, at `cycles` each. It is whole runs.
pub(in crate::kmeans) fn tiles_per_task(screen: &Screen, cycles: usize) -> usize {
    tasks::items_per_task(cycles).next_multiple_of(tiles_per_run(screen))
}

/// Whether a short code needed so many exact costs for `rows` rows that float code would be quicker.
pub(super) fn too_coarse(exact_costs: usize, rows: usize, k: usize) -> bool {
    exact_costs > rows * (24 + k / 4) / 32
}
