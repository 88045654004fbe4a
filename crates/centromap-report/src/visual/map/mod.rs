//! The map, drawn once for the SVG file, the PNG, the report and the comparison.

mod figure;
mod labels;
mod links;
mod marks;

use std::collections::BTreeMap;

use askama::Template;
use centromap::layout::{Axes, Cell, Grid, Placement};

pub use figure::{Caption, figure};
use labels::{Label, Scene};
use links::Link;
use marks::Mark;
pub use marks::Subject;

use super::font;
use super::shapes::{Point, Rect, tidy};

/// Up to this many clusters, names stand on the map and marks may outgrow their cells.
pub const MOST_NAMED: usize = 40;
/// Up to this many, a cluster's size stands under its name.
const MOST_NOTED: usize = 12;

/// More dashed lines than this would hide the map, so only the longest are drawn.
const MOST_MISLEADING: usize = 50;

/// How much room a map gets.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    /// A page's width, with names.
    Full,
    /// A phone's width, with numbers only.
    Compact,
    /// One of many side by side. It keeps room for axis titles, so that all grids line up.
    Tile,
}

/// Where the clusters stand.
pub struct Plan<'a> {
    pub grid: Grid,
    pub cells: &'a [Cell],
    pub axes: Option<&'a Axes>,
    /// The pairs to join with a line, and whether the map misleads about each.
    pub neighbours: BTreeMap<[usize; 2], bool>,
}

impl<'a> Plan<'a> {
    /// Joins each cluster to its true nearest. The map misleads where that one is drawn much too far
    /// away, or where another looks clearly nearer.
    pub fn of(map: &'a Placement) -> Self {
        let mut neighbours = BTreeMap::new();
        for (cluster, fidelity) in map.clusters.iter().enumerate() {
            if let Some(nearest) = fidelity.nearest.first() {
                let pair = [cluster.min(nearest.cluster), cluster.max(nearest.cluster)];
                let stretched = map.too_far.iter().any(|distortion| distortion.clusters == pair);
                let [own, nearest] = [cluster, nearest.cluster].map(|at| map.cells[at]);
                let squared_gap = |cell: &Cell| {
                    (cell[0].abs_diff(own[0]).pow(2) + cell[1].abs_diff(own[1]).pow(2)) as f64
                };
                // A cell's width is allowed for, since the grid rounds every place.
                let clearly_nearer = (squared_gap(&nearest).sqrt() - 1.0) / 1.5;
                let outdone = clearly_nearer > 1.0
                    && map
                        .cells
                        .iter()
                        .any(|cell| *cell != own && squared_gap(cell) < clearly_nearer.powi(2));
                *neighbours.entry(pair).or_default() |= stretched || outdone;
            }
        }
        Self { grid: map.grid, cells: &map.cells, axes: map.axes.as_ref(), neighbours }
    }
}

/// The caption of a direction that means something.
struct AxisTitle {
    text: String,
    at: Point,
    turn: i32,
}

/// A map laid out in SVG units. It prints as the content of an `<svg>` element.
#[derive(Template)]
#[template(path = "map.svg", whitespace = "minimize")]
pub struct Drawing {
    pub width: f64,
    pub height: f64,
    /// The ground, which reaches beyond the grid to give names room.
    panel: Rect,
    plot: Rect,
    cell: f64,
    marks: Vec<Mark>,
    links: Vec<Link>,
    misleading_pairs: usize,
    labels: Vec<Label>,
    font_size: f64,
    axes: Vec<AxisTitle>,
    /// Whether to write numbers that only zooming makes legible.
    zoomable: bool,
}

impl askama::filters::HtmlSafe for Drawing {}

impl Drawing {
    pub fn new(map: &Plan, subjects: &[Subject], format: Format) -> Self {
        let k = subjects.len();
        let named = format == Format::Full && k <= MOST_NAMED;
        let (width, largest_radius) = match format {
            Format::Full => (880.0, 50.0),
            Format::Compact => (400.0, 22.0),
            Format::Tile => (320.0, 17.0),
        };
        let [side_margin, top_margin] = match (named, k <= MOST_NAMED) {
            (true, _) => [108.0, 40.0],
            (false, true) => [largest_radius * 0.7; 2],
            (false, false) => [6.0; 2],
        };
        let axis_room = if map.axes.is_some() || format == Format::Tile { 24.0 } else { 0.0 };
        let [rows, columns] = [map.grid.rows(), map.grid.columns()].map(|count| count as f64);
        let cell = (width - 2.0 * side_margin - axis_room) / rows.max(columns);
        let left = (width + axis_room - cell * columns) / 2.0;
        // A low grid still needs room for its names.
        let top_margin =
            if named { top_margin.max((360.0 - cell * rows) / 2.0) } else { top_margin };
        let plot = Rect::new(left, top_margin, cell * columns, cell * rows);
        let height = (plot.bottom() + top_margin + axis_room).ceil();

        let limit = (k <= MOST_NAMED).then_some(largest_radius.min(top_margin + cell / 2.0 - 3.0));
        let marks = marks::lay_out(map.cells, subjects, plot, cell, limit);
        let link = |(&pair, &misleads)| Link::new(pair, misleads, &marks, k > MOST_NAMED);
        let (mut misleading, mut links): (Vec<Link>, Vec<Link>) =
            map.neighbours.iter().map(link).partition(|link| link.misleads);
        misleading.sort_by(|a, b| b.length().total_cmp(&a.length()));
        let misleading_pairs = misleading.len();
        links.extend(misleading.into_iter().take(MOST_MISLEADING));
        let font_size = if k <= MOST_NOTED {
            14.5
        } else if k <= 24 {
            13.0
        } else {
            11.5
        };
        let panel = Rect::new(axis_room, 0.0, width - axis_room, height - axis_room);
        let scene = Scene { marks: &marks, links: &links, bounds: panel.grown(-7.0), font_size };
        let labels = if named { scene.labels(k <= MOST_NOTED) } else { Vec::new() };
        let axes = axis_titles(map, plot, [width, height]);
        Self {
            width,
            height,
            panel,
            plot,
            cell,
            marks,
            links,
            misleading_pairs,
            labels,
            font_size,
            axes,
            zoomable: false,
        }
    }

    /// For a page, where the reader can zoom in on numbers that are too small to print.
    pub fn zoomable(self) -> Self {
        Self { zoomable: true, ..self }
    }

    pub fn has_links(&self) -> bool {
        self.links.iter().any(|link| !link.misleads)
    }

    /// Cell borders as path data. Cells too fine to see get only their outline.
    fn grid_lines(&self) -> String {
        let Rect { left, top, width, height } = self.plot;
        if self.cell < 3.0 {
            return format!("M{left} {top}h{width}v{height}H{left}z");
        }
        let borders = |start: f64, length: f64| {
            (0..=(length / self.cell).round() as usize)
                .map(move |at| tidy(start + at as f64 * self.cell))
        };
        let upright = borders(left, width).map(|x| format!("M{x} {top}v{height}"));
        upright.chain(borders(top, height).map(|y| format!("M{left} {y}h{width}"))).collect()
    }

    fn is_crowded(&self) -> bool {
        self.marks.len() > MOST_NAMED
    }

    /// Strokes get finer as the map gets fuller.
    fn stroke(&self, widest: f64) -> f64 {
        let thinning = if self.is_crowded() { (self.cell / 52.0).min(1.0) } else { 1.0 };
        tidy(widest * thinning)
    }
}

fn axis_titles(map: &Plan, plot: Rect, [width, height]: [f64; 2]) -> Vec<AxisTitle> {
    let Some(axes) = map.axes else { return Vec::new() };
    let title = |label: &str, room: f64, at: Point, turn: i32| AxisTitle {
        text: format!("{} →", font::shorten(label, 13.0, room - 50.0)),
        at,
        turn,
    };
    let across = title(&axes.x.label, width, Point::new(plot.centre().x, height - 7.0), 0);
    let up =
        axes.y.as_ref().map(|y| title(&y.label, height, Point::new(15.0, plot.centre().y), -90));
    [across].into_iter().chain(up).collect()
}
