//! K-means round by round, as a textbook works it. The arithmetic is the engine's own.

mod result;
mod start;

use ndarray::Array2;

pub use result::{NamedPoint, Round, Steps};

use crate::kmeans::{Assigner, Neighbour, Start, centroids_of};
use crate::options::Options;
use crate::prepare::{Prepared, Scale, prepare};
use crate::table::Table;
use crate::weights::Weighting;
use crate::{Effort, Error, KMeans, Monitor, Points, Quietly, Result, notes, threads};

/// The most entries, rows × k, in one round's table of distances.
const MAX_DISTANCES: usize = 100_000;

/// The most coordinates, rows × dimensions.
const MAX_COORDINATES: usize = 1_000_000;

/// Runs plain k-means and keeps every round. The table is not scaled unless `options` says so.
///
/// `start` names the first centroids: rows by their id or, where the table has no id column, by
/// their position from 1. If it is empty, k-means++ picks them.
pub fn steps(
    table: &Table,
    options: &Options,
    start: &[String],
    monitor: &dyn Monitor,
) -> Result<Steps> {
    if options.effort.is_some_and(|effort| effort != Effort::Plain)
        || options.weights.is_some_and(|weighting| weighting != Weighting::None)
    {
        return Err(Error::Usage(
            "steps shows plain k-means, with no other effort and no weights".into(),
        ));
    }
    threads::run(options.threads, || steps_here(table, options, start, monitor))?
}

fn steps_here(
    table: &Table,
    options: &Options,
    start: &[String],
    monitor: &dyn Monitor,
) -> Result<Steps> {
    let (k, distance) = (start::count(options.k, start)?, options.distance.unwrap_or_default());
    let scale = options.scale.unwrap_or(Scale::None);
    let prepared = prepare(table, &options.selection(), Some(scale), distance, monitor)?;
    check_size(&prepared.points, k)?;
    let points = named_points(table, &prepared);
    let kmeans = KMeans { distance, seed: options.seed, effort: Effort::Plain, ..KMeans::new(k) };
    let start = start::rows(start, &points, &prepared.points, &kmeans)?;
    let (rounds, converged) = run(&prepared.points, &start, &kmeans, monitor)?;

    let mut warnings = notes::on_cells(table, &prepared);
    if scale != Scale::None {
        warnings.push(format!("all numbers are shown after {scale} scaling"));
    }
    let (features, sse) = (prepared.recipe.dimension_names(), rounds[rounds.len() - 1].sse);
    Ok(Steps { k, distance, features, points, start, rounds, converged, sse, warnings })
}

fn check_size(points: &Points, k: usize) -> Result<()> {
    let (rows, columns) = (points.rows(), points.columns());
    if rows.saturating_mul(k) > MAX_DISTANCES || rows * columns > MAX_COORDINATES {
        return Err(Error::Input(format!(
            "steps keeps every distance of every round, so rows × k may be {MAX_DISTANCES} at most \
             and rows × columns {MAX_COORDINATES}; here are {rows} rows of {columns} columns and \
             k = {k}, which fit can cluster"
        )));
    }
    Ok(())
}

fn named_points(table: &Table, prepared: &Prepared) -> Vec<NamedPoint> {
    let named = |(point, row): (usize, usize)| {
        let id = prepared.ids.first().and_then(|&column| table.column(column).cells.text(row));
        let name = id.map_or_else(|| (row + 1).to_string(), String::from);
        NamedPoint { name, values: prepared.points.row(point) }
    };
    prepared.rows.iter().enumerate().map(named).collect()
}

/// The rounds, and whether they came to a standstill.
fn run(
    points: &Points,
    start: &[usize],
    kmeans: &KMeans,
    monitor: &dyn Monitor,
) -> Result<(Vec<Round>, bool)> {
    let mut centroids = points.gather(start);
    let mut rounds: Vec<Round> = Vec::new();
    while rounds.len() <= kmeans.max_rounds {
        monitor.step("clustering", rounds.len(), 0)?;
        let assigner = Assigner::new(centroids.view(), kmeans.distance)?;
        let nearest = assigner.nearest(points, &Quietly(monitor))?;
        let labels: Vec<u32> = nearest.iter().map(|near| near.cluster).collect();
        let cost = |(row, near): (usize, &Neighbour)| points.weight(row) * near.distance.powi(2);
        let has_moved =
            |&row: &usize| rounds.last().is_some_and(|last| last.labels[row] != labels[row]);
        let updated = update(points, &labels, &centroids, kmeans)?;
        let round = Round {
            centroids: nested(&centroids),
            distances: nested(&assigner.distances(points, &Quietly(monitor))?),
            moved: (0..labels.len()).filter(has_moved).collect(),
            sse: nearest.iter().enumerate().map(cost).sum(),
            new_centroids: nested(&updated),
            labels,
        };
        let still = !rounds.is_empty() && round.moved.is_empty() && updated == centroids;
        // Means need not lower the Chebyshev cost, so its rounds can go in a circle.
        let circling = rounds.iter().any(|earlier| earlier.centroids == round.centroids);
        rounds.push(round);
        if still || circling {
            return Ok((rounds, still));
        }
        centroids = updated;
    }
    Ok((rounds, false))
}

/// The members' centroids. Where a cluster has no member, one round of the engine refills it.
fn update(
    points: &Points,
    labels: &[u32],
    centroids: &Array2<f64>,
    kmeans: &KMeans,
) -> Result<Array2<f64>> {
    let mut used = vec![false; kmeans.k];
    for (row, &label) in labels.iter().enumerate() {
        used[label as usize] |= points.weight(row) > 0.0;
    }
    if used.contains(&false) {
        let one_round =
            KMeans { start: Start::Given(centroids.clone()), max_rounds: 1, ..kmeans.clone() };
        return Ok(one_round.fit(points)?.centroids);
    }
    centroids_of(points, labels, kmeans.k, kmeans.distance)
}

fn nested(array: &Array2<f64>) -> Vec<Vec<f64>> {
    array.rows().into_iter().map(|row| row.to_vec()).collect()
}
