//! The table of clusters, in the file's own units.

use centromap::analysis::{Analysis, Origin};
use centromap::explain::words::{count, counted, decimals_for, number, percent};
use centromap::explain::{Cluster, Spread, Value};
use console::measure_text_width;

use super::style::{Style, Tone, shorten, wrap};

const GAP: usize = 2;
/// The widest that a heading or a category makes a column.
const WIDEST: usize = 16;
const HEADING_LINES: usize = 3;
const MOST_FEATURES: usize = 12;
/// A value this many standard deviations from the whole's is coloured.
const NOTABLE: f64 = 0.5;

/// The lines of a heading, then a cell for each cluster and one for all rows.
struct Column {
    heading: Vec<String>,
    cells: Vec<(Tone, String)>,
}

impl Column {
    fn new(heading: &str, cells: Vec<(Tone, String)>) -> Self {
        let widest_cell = cells.iter().map(|cell| measure_text_width(&cell.1)).max().unwrap_or(0);
        // The heading breaks between words, at the narrowest width that fits its lines.
        let words: Vec<String> = heading
            .split_inclusive([' ', '_', '-', '.', '/'])
            .map(|word| shorten(word, WIDEST))
            .collect();
        let lines = |width: usize| {
            let mut lines: Vec<String> = Vec::new();
            for word in &words {
                match lines.last_mut() {
                    Some(last)
                        if measure_text_width(last) + measure_text_width(word.trim_end())
                            <= width =>
                    {
                        *last += word
                    }
                    _ => lines.push(word.clone()),
                }
            }
            lines.iter().map(|line| line.trim_end().to_owned()).collect::<Vec<_>>()
        };
        let longest_word =
            words.iter().map(|word| measure_text_width(word.trim_end())).max().unwrap_or(0);
        let fitting = (widest_cell.max(longest_word)..=WIDEST)
            .map(lines)
            .find(|lines| lines.len() <= HEADING_LINES);
        // Long names tend to differ at their ends, so it is the middle that goes.
        let heading = fitting.unwrap_or_else(|| match lines(WIDEST) {
            all if all.len() <= HEADING_LINES => all,
            all => vec![all[0].clone(), "…".into(), all[all.len() - 1].clone()],
        });
        Self { heading, cells }
    }

    fn width(&self) -> usize {
        let texts = self.heading.iter().chain(self.cells.iter().map(|cell| &cell.1));
        texts.map(|text| measure_text_width(text)).max().unwrap_or(0) + GAP
    }
}

pub(super) fn clusters(analysis: &Analysis, listed: &[&Cluster], style: &Style) -> Vec<String> {
    let plain = |heading, whole: String, tone, cell: &dyn Fn(&Cluster) -> String| {
        let cells = listed.iter().map(|cluster| (tone, cell(cluster)));
        Column::new(heading, cells.chain([(Tone::Faint, whole)]).collect())
    };
    let mut columns = vec![plain("#", "all".into(), Tone::Mark, &|cluster| cluster.id.to_string())];
    if analysis.origin != Origin::Centroids {
        columns.push(plain("Rows", count(analysis.rows_used), Tone::Plain, &|cluster| {
            count(cluster.size)
        }));
        columns.push(plain("Share", String::new(), Tone::Plain, &|cluster| percent(cluster.share)));
    }
    if listed.iter().any(|cluster| cluster.stability.is_some()) {
        let stability = |cluster: &Cluster| cluster.stability.map(percent).unwrap_or_default();
        columns.push(plain("Stable", String::new(), Tone::Plain, &stability));
    }
    let room = style.width.saturating_sub(columns.iter().map(Column::width).sum());
    let features = telling_features(analysis, listed, room);
    let note = omissions(analysis, listed.len(), features.len());
    columns.extend(features);

    let heading_lines = columns.iter().map(|column| column.heading.len()).max().unwrap_or(1);
    let line = |at: usize| {
        let cell = |(position, column): (usize, &Column)| {
            let (tone, text) = match at.checked_sub(heading_lines) {
                Some(row) => (column.cells[row].0, column.cells[row].1.as_str()),
                None => {
                    let part = (at + column.heading.len()).checked_sub(heading_lines);
                    (Tone::Strong, part.map_or("", |part| column.heading[part].as_str()))
                }
            };
            let padding =
                column.width() - measure_text_width(text) - if position == 0 { GAP } else { 0 };
            " ".repeat(padding) + &style.paint(tone, text)
        };
        columns.iter().enumerate().map(cell).collect()
    };
    let note = note
        .into_iter()
        .flat_map(|note| wrap(&note, style.width, 3))
        .map(|line| style.paint(Tone::Faint, &line));
    (0..=heading_lines + listed.len()).map(line).chain(note).collect()
}

/// The features that separate the clusters best, as many as fit, in the file's order.
fn telling_features(analysis: &Analysis, listed: &[&Cluster], mut room: usize) -> Vec<Column> {
    let mut order: Vec<usize> = (0..analysis.features.len()).collect();
    order.sort_by(|&a, &b| {
        analysis.profiles[b].separation.total_cmp(&analysis.profiles[a].separation)
    });
    let fitting = order.into_iter().take(MOST_FEATURES).map_while(|at| {
        let column = feature(analysis, listed, at);
        room = (room + GAP).checked_sub(column.width())?.saturating_sub(GAP);
        Some((at, column))
    });
    let mut columns: Vec<(usize, Column)> = fitting.collect();
    columns.sort_by_key(|pair| pair.0);
    columns.into_iter().map(|pair| pair.1).collect()
}

fn feature(analysis: &Analysis, listed: &[&Cluster], at: usize) -> Column {
    let profile = &analysis.profiles[at];
    let values = listed.iter().map(|cluster| &cluster.centroid.values[at]);
    let cells = match &profile.spread {
        Spread::Numbers { mean, deviation, .. } => {
            let numbers = values
                .map(|value| if let Value::Number(value) = value { Some(*value) } else { None });
            let format = aligned(
                numbers.clone().flatten().fold(mean.abs(), |most, value| most.max(value.abs())),
                profile.decimals(),
            );
            let cell = |value: Option<f64>| {
                let tone = match value.map(|value| (value - mean) / deviation) {
                    Some(effect) if effect >= NOTABLE => Tone::High,
                    Some(effect) if effect <= -NOTABLE => Tone::Low,
                    _ => Tone::Plain,
                };
                (tone, value.map_or_else(|| Value::Missing.to_string(), &format))
            };
            numbers.map(cell).chain([(Tone::Faint, format(*mean))]).collect()
        }
        Spread::Categories { values: levels, overall, .. } => {
            let commonest = levels.iter().zip(overall).min_by(|a, b| b.1.total_cmp(a.1));
            let whole = (Tone::Faint, shorten(commonest.map_or("", |pair| pair.0), WIDEST));
            values
                .map(|value| (Tone::Plain, shorten(&value.to_string(), WIDEST)))
                .chain([whole])
                .collect()
        }
    };
    Column::new(&profile.column, cells)
}

/// Writes a column's numbers with one count of decimals: `least`, or enough for three digits of the
/// largest.
fn aligned(largest: f64, least: usize) -> impl Fn(f64) -> String {
    let decimals = decimals_for(largest, 3).max(least);
    move |value| match decimals {
        0 if largest < 1e15 => number(value.round()),
        1..=7 => {
            let unit = 10f64.powi(decimals as i32);
            format!("{:.decimals$}", (value * unit).round() / unit + 0.0)
        }
        _ => number(value),
    }
}

fn omissions(analysis: &Analysis, clusters: usize, features: usize) -> Option<String> {
    let which = if analysis.origin == Origin::Centroids { "first" } else { "largest" };
    let parts: Vec<String> = [
        (clusters < analysis.k)
            .then(|| format!("the {clusters} {which} of {}", counted(analysis.k, "cluster"))),
        (features < analysis.features.len()).then(|| {
            format!(
                "the {features} most telling of {}",
                counted(analysis.features.len(), "feature")
            )
        }),
    ]
    .into_iter()
    .flatten()
    .collect();
    (!parts.is_empty()).then(|| format!("Shown: {}. --out has all.", parts.join(", ")))
}
