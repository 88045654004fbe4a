//! The map as a figure that stands alone: title, drawing, legend, key and caption.

use askama::Template;
use centromap::analysis::Analysis;
use centromap::explain::words::{count, number, percent};
use centromap::layout::Placement;

use super::marks::Mark;
use super::{Drawing, Format, MOST_MISLEADING, Plan, Subject};
use crate::Source;
use crate::visual::shapes::Point;
use crate::visual::{font, words};

const MARGIN: f64 = 28.0;
const HEAD: f64 = 88.0;
const KEY_COLUMNS: usize = 2;
/// The key lists the clusters whose names found no room on the map: this many of the largest, or
/// all if they are at most twice as many.
const MOST_IN_KEY: usize = 24;
const LINE: f64 = 19.0;

/// What is said under a map, in the report and in the figure alike.
pub struct Caption {
    pub legend: Vec<Symbol>,
    pub text: String,
}

/// One entry of the legend. Its kind is `area`, `link` or `misleading`.
pub struct Symbol {
    pub kind: &'static str,
    pub meaning: &'static str,
}

impl Caption {
    pub fn new(analysis: &Analysis, drawing: &Drawing) -> Self {
        let symbols = [
            (words::has_sizes(analysis), "area", "Area is cluster size"),
            (drawing.has_links(), "link", "True nearest neighbour"),
            (drawing.misleading_pairs > 0, "misleading", "True nearest, but drawn too far"),
        ];
        let shown = symbols.into_iter().filter(|symbol| symbol.0);
        let legend = shown.map(|(_, kind, meaning)| Symbol { kind, meaning }).collect();
        Self { legend, text: describe(&analysis.map, drawing.misleading_pairs) }
    }
}

fn describe(map: &Placement, misleading_pairs: usize) -> String {
    let mut sentences = Vec::new();
    if let (Some(stress), Some(kept)) = (map.stress, map.neighbours_kept) {
        sentences.push(format!(
            "Similar clusters lie close together. Distances on the map are off by {} (stress), and {} of \
             nearest neighbours are kept.",
            percent(stress),
            percent(kept)
        ));
    }
    if misleading_pairs > MOST_MISLEADING {
        let all = count(misleading_pairs);
        sentences.push(format!("Of {all} dashed lines, the {MOST_MISLEADING} longest are drawn."));
    }
    if let Some(worst) = map.too_close.first() {
        let [a, b] = worst.clusters;
        sentences.push(format!("Clusters {a} and {b} differ much more than they seem to."));
    }
    if map.axes.is_none() && map.cells.len() > 1 {
        sentences.push("Directions mean nothing.".into());
    }
    let dbm2 = map.dbm2.map(|dbm2| format!(", DBM2 {}", number(dbm2))).unwrap_or_default();
    let (rows, columns) = (map.grid.rows(), map.grid.columns());
    sentences.push(format!("Method “{}”, {rows} × {columns} grid{dbm2}.", map.method));
    sentences.join(" ")
}

#[derive(Template)]
#[template(path = "figure.svg", whitespace = "minimize")]
struct Figure<'a> {
    width: f64,
    height: f64,
    title: String,
    subtitle: String,
    drawing: &'a Drawing,
    legend: Vec<(Point, &'a Symbol)>,
    key: Vec<(Point, &'a Mark, String)>,
    caption: Vec<(f64, String)>,
}

/// The map as an SVG document.
pub fn figure(analysis: &Analysis, source: &Source) -> String {
    let drawing = Drawing::new(&Plan::of(&analysis.map), &Subject::all_of(analysis), Format::Full);
    let mut caption = Caption::new(analysis, &drawing);
    let room = drawing.width;
    let mut y = HEAD + drawing.height + 24.0;

    let mut x = MARGIN;
    let mut legend = Vec::new();
    for symbol in &caption.legend {
        legend.push((Point::new(x, y), symbol));
        x += 56.0 + font::width(symbol.meaning, 12.5);
    }
    y += 12.0;

    let unnamed = unnamed(&drawing);
    let listed = if unnamed.len() <= 2 * MOST_IN_KEY { unnamed.len() } else { MOST_IN_KEY };
    if listed < unnamed.len() {
        caption.text = format!("The key names the {listed} largest clusters. {}", caption.text);
    }
    let mut listed = unnamed[..listed].to_vec();
    listed.sort_by_key(|mark| mark.id);
    let (depth, column_width) = (listed.len().div_ceil(KEY_COLUMNS), room / KEY_COLUMNS as f64);
    let mut key = Vec::new();
    for (at, mark) in listed.into_iter().enumerate() {
        let (column, row) = ((at / depth) as f64, (at % depth + 1) as f64);
        let name = font::shorten(&mark.name, 12.0, column_width - 56.0);
        key.push((Point::new(MARGIN + column * column_width, y + row * LINE), mark, name));
    }
    y += depth as f64 * LINE + if depth > 0 { 10.0 } else { 0.0 };

    let lines = font::wrap(&caption.text, 12.0, room, 5);
    let height = y + lines.len() as f64 * LINE + MARGIN - 4.0;
    let placed = lines.into_iter().enumerate().map(|(at, line)| (y + (at + 1) as f64 * LINE, line));
    Figure {
        width: room + 2.0 * MARGIN,
        height,
        title: font::shorten(&words::headline(analysis), 24.0, room),
        subtitle: font::shorten(&words::scope(analysis, source), 14.0, room),
        drawing: &drawing,
        legend,
        key,
        caption: placed.collect(),
    }
    .to_string()
}

/// The marks with a legible number but no name, the largest first.
fn unnamed(drawing: &Drawing) -> Vec<&Mark> {
    let lacks_name = |mark: &&Mark| drawing.labels.iter().all(|label| label.cluster != mark.id);
    let legible = drawing.marks.iter().filter(|mark| mark.number.is_legible());
    let mut marks: Vec<&Mark> = legible.filter(lacks_name).collect();
    marks.sort_by(|a, b| b.radius.total_cmp(&a.radius));
    marks
}
