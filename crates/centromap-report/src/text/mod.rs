//! The summary of an analysis for a terminal: about one screen, with the map.

mod cards;
mod grid;
mod map;
mod overview;
mod printable;
mod style;

use centromap::analysis::Analysis;
use centromap::explain::Cluster;
use centromap::explain::words::count;

pub use printable::printable;
pub use style::Style;

use crate::phrases;

/// With more clusters than this, the summary lists only the largest.
const MOST_LISTED: usize = 15;
const LARGEST: usize = 10;
const MOST_CHANGES: usize = 8;
/// The least room that the cards need beside the map.
const CARD_WIDTH: usize = 34;
const GUTTER: &str = "  ";

/// What was used, a table of the clusters, their map beside their names, and how true it is.
///
/// The warnings are not part of it, since the command sends those to standard error.
pub fn summary(analysis: &Analysis, style: &Style) -> String {
    let style = &Style { width: style.width.clamp(40, 140), ..*style };
    let listed =
        phrases::largest(analysis, if analysis.k > MOST_LISTED { LARGEST } else { analysis.k });
    let sections = [
        overview::verdict(analysis, style),
        overview::choices(analysis, style),
        grid::clusters(analysis, &listed, style),
        map_with_cards(analysis, &listed, style),
        overview::scores(analysis, style),
        changes(analysis, style),
    ];
    let join =
        |lines: &Vec<String>| lines.iter().map(|line| format!("{}\n", line.trim_end())).collect();
    sections.iter().filter(|lines| !lines.is_empty()).map(join).collect::<Vec<String>>().join("\n")
}

fn map_with_cards(analysis: &Analysis, listed: &[&Cluster], style: &Style) -> Vec<String> {
    let map = map::draw(analysis, style);
    let map_width = map.first().map_or(0, |line| console::measure_text_width(line));
    let room = style.width.saturating_sub(map_width + GUTTER.len());
    if room < CARD_WIDTH {
        return [map, cards::describe(analysis, listed, style)].concat();
    }
    // Where there are more clusters than the table lists, the map's height has room for their names.
    let all: Vec<&Cluster> = analysis.clusters.iter().collect();
    let named = if all.len() <= map.len().max(2 * MOST_LISTED) { &all } else { listed };
    let cards = cards::describe(analysis, named, &Style { width: room, ..*style });
    let blank = " ".repeat(map_width);
    let line = |at: usize| {
        format!(
            "{}{GUTTER}{}",
            map.get(at).unwrap_or(&blank),
            cards.get(at).map_or("", String::as_str)
        )
    };
    (0..map.len().max(cards.len())).map(line).collect()
}

fn changes(analysis: &Analysis, style: &Style) -> Vec<String> {
    let shown = analysis.changes.iter().take(MOST_CHANGES).cloned();
    let hidden = analysis.changes.len().saturating_sub(MOST_CHANGES);
    let more = (hidden > 0).then(|| format!("and {} more; --json lists all", count(hidden)));
    let label = |at: usize| if at == 0 { "Changes" } else { "" };
    shown
        .chain(more)
        .enumerate()
        .flat_map(|(at, change)| style.fact(label(at), &[change]))
        .collect()
}
