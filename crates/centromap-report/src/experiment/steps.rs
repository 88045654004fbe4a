//! A k-means run as a student would write it down.

use centromap::Distance;
use centromap::explain::words::count;
use centromap::steps::{Round, Steps};

use super::TextTable;
use crate::text::printable;

/// The most rows and clusters in a table of distances.
const SHOWN_ROWS: usize = 50;
const SHOWN_CLUSTERS: usize = 12;
/// The most names, coordinates or terms of a sum that are written out.
const LISTED: usize = 12;
/// Sums are written out for at most this many coordinates.
const WORKED_FEATURES: usize = 4;

/// Each round's table of distances, members and new centroids, and the result.
pub fn steps_text(steps: &Steps) -> String {
    let features = list(steps.features.iter().cloned());
    let (rows, k, distance) = (count(steps.points.len()), steps.k, steps.distance);
    let mut lines =
        vec![format!("K-means on {rows} rows of ({features}), k = {k}, {distance} distance")];
    lines.extend([String::new(), "First centroids".into()]);
    for (cluster, &row) in steps.start.iter().enumerate() {
        let start = &steps.points[row];
        lines.push(format!("  c{cluster} = row {} = {}", start.name, tuple(&start.values)));
    }
    for (at, round) in steps.rounds.iter().enumerate() {
        lines.push(String::new());
        lines.extend(distances(steps, round, at + 1).to_string().lines().map(String::from));
        lines.push(String::new());
        lines.extend((0..k).flat_map(|cluster| new_centroid(steps, round, cluster)));
        if !round.moved.is_empty() {
            lines.push(format!("  Changed cluster: {}", names(steps, round.moved.iter().copied())));
        }
    }
    lines.push(String::new());
    lines.extend(result(steps));
    lines.iter().map(|line| format!("{}\n", printable(line))).collect()
}

fn distances(steps: &Steps, round: &Round, number: usize) -> TextTable {
    let (rows, clusters) = (steps.points.len(), steps.k.min(SHOWN_CLUSTERS));
    let header = (0..clusters).map(|cluster| format!("to c{cluster}")).chain(["Nearest".into()]);
    let mut table = TextTable::new(format!("Round {number}"), &["Row", "At"], header);
    let all = steps.points.iter().zip(&round.distances).zip(&round.labels);
    for ((point, distances), label) in all.take(SHOWN_ROWS) {
        let figures = distances[..clusters].iter().map(|&distance| match distance {
            0.0 | 0.1..1e9 => format!("{distance:.3}"),
            _ => decimal(distance),
        });
        table.push(&[&point.name, &tuple(&point.values)], figures.chain([format!("c{label}")]));
    }
    if rows > SHOWN_ROWS || clusters < steps.k {
        let shown = table.rows.len();
        table.note = format!(
            "This is {shown} rows of {} and {clusters} centroids of {}; --json gives all.",
            count(rows),
            steps.k
        );
    }
    table
}

fn new_centroid(steps: &Steps, round: &Round, cluster: usize) -> Vec<String> {
    let members: Vec<usize> = round.members(cluster).collect();
    let centroid = &round.new_centroids[cluster];
    if members.is_empty() {
        return vec![format!("  c{cluster} has no members, so it restarts at {}", tuple(centroid))];
    }
    let working = working(steps, &members, centroid).map_or(String::new(), |sums| sums + " = ");
    vec![
        format!("  c{cluster} has {}", names(steps, members.iter().copied())),
        format!("    new c{cluster} = {working}{}", tuple(centroid)),
    ]
}

/// The arithmetic behind a centroid, where it is short and is all there is to it.
fn working(steps: &Steps, members: &[usize], centroid: &[f64]) -> Option<String> {
    if !(2..=LISTED).contains(&members.len()) || centroid.len() > WORKED_FEATURES {
        return None;
    }
    let coordinate = |(feature, &shown): (usize, &f64)| {
        let mut values: Vec<f64> =
            members.iter().map(|&row| steps.points[row].values[feature]).collect();
        let (size, terms) =
            (values.len(), values.iter().map(|&value| decimal(value)).collect::<Vec<_>>());
        let (text, value) = if steps.distance == Distance::Manhattan {
            values.sort_by(f64::total_cmp);
            (
                format!("median({})", terms.join(", ")),
                values[(size - 1) / 2].midpoint(values[size / 2]),
            )
        } else {
            let sum = terms.join(" + ").replace("+ -", "- ");
            (format!("({sum}) / {size}"), values.iter().sum::<f64>() / size as f64)
        };
        // Row weights, the cosine distance and a refilled cluster each make it something else.
        ((value - shown).abs() <= 1e-9 * shown.abs().max(1e-3)).then_some(text)
    };
    let coordinates: Option<Vec<String>> = centroid.iter().enumerate().map(coordinate).collect();
    Some(format!("({})", coordinates?.join(", ")))
}

fn result(steps: &Steps) -> Vec<String> {
    let Some(last) = steps.rounds.last() else { return Vec::new() };
    let rounds = steps.rounds.len();
    let mut lines = vec![if steps.converged {
        format!("No row changed cluster in round {rounds}, so this is the result")
    } else {
        format!("Rows were still changing cluster in round {rounds}, where the run was stopped")
    }];
    for (cluster, centroid) in last.centroids.iter().enumerate() {
        lines.push(format!(
            "  c{cluster} = {} with {}",
            tuple(centroid),
            names(steps, last.members(cluster))
        ));
    }
    lines.push(format!("  SSE = {}", decimal(steps.sse)));
    lines
}

fn names(steps: &Steps, rows: impl Iterator<Item = usize>) -> String {
    list(rows.map(|row| steps.points[row].name.clone()))
}

fn tuple(values: &[f64]) -> String {
    format!("({})", list(values.iter().map(|&value| decimal(value))))
}

fn list(mut items: impl Iterator<Item = String>) -> String {
    let listed = items.by_ref().take(LISTED).collect::<Vec<_>>().join(", ");
    match items.count() {
        0 => listed,
        more => format!("{listed} and {} more", count(more)),
    }
}

/// Three decimals, as by hand, or three digits of a small number. Commas would break a tuple.
fn decimal(value: f64) -> String {
    let decimals = match value.abs() {
        0.0 => return "0".into(),
        size @ 1e-6..1e15 => (2 - size.log10().floor() as i32).max(3) as usize,
        _ => return format!("{value:.3e}"),
    };
    format!("{value:.decimals$}").trim_end_matches('0').trim_end_matches('.').into()
}
