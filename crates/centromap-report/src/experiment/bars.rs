//! Small bar charts side by side, as an SVG document. Every bar starts at 0.

use askama::Template;

use crate::visual::colour::{self, Colour};
use crate::visual::font;

const WIDTH: f64 = 960.0;
const MARGIN: f64 = 28.0;
const GUTTER: f64 = 26.0;
const MOST_COLUMNS: usize = 3;
/// The room for title, subtitle and legend.
const HEAD: f64 = 136.0;
/// A panel's room for its title and for the gap below it.
const PANEL_EXTRA: f64 = 40.0;
const PITCH: f64 = 17.0;
const TEXT_SIZE: f64 = 11.5;
const TITLE_SIZE: f64 = 13.0;

pub(super) struct Panel {
    pub title: String,
    /// Stands in grey at the right of the title.
    pub detail: String,
    pub bars: Vec<Bar>,
}

pub(super) struct Bar {
    pub label: String,
    /// Each value with its series. A second is drawn inside the first.
    pub values: Vec<(usize, f64)>,
    /// Stands at the bar's end.
    pub text: String,
}

#[derive(Template)]
#[template(path = "experiment/bars.svg", whitespace = "minimize")]
struct Chart<'a> {
    height: f64,
    title: &'a str,
    subtitle: &'a str,
    legend: Vec<(f64, Colour, &'a str)>,
    panel_width: f64,
    /// Where the bars start, within a panel.
    axis: f64,
    panels: Vec<PlacedPanel<'a>>,
}

struct PlacedPanel<'a> {
    x: f64,
    y: f64,
    title: String,
    detail: &'a str,
    bars: Vec<PlacedBar<'a>>,
}

struct PlacedBar<'a> {
    y: f64,
    bar: &'a Bar,
    /// The colour, thickness and length of each value.
    strokes: Vec<(Colour, f64, f64)>,
    end: f64,
}

/// `series` names the colours. Those that no bar uses stay out of the legend.
pub(super) fn draw(title: &str, subtitle: &str, series: &[&str], panels: &[Panel]) -> String {
    let bars = || panels.iter().flat_map(|panel| &panel.bars);
    let widest = |of: fn(&Bar) -> &str| {
        bars().map(|bar| font::width(of(bar), TEXT_SIZE)).fold(0.0, f64::max).ceil() + 6.0
    };
    let columns = panels.len().clamp(1, MOST_COLUMNS);
    let panel_width = ((WIDTH - 2.0 * MARGIN + GUTTER) / columns as f64 - GUTTER).floor();
    let axis = widest(|bar| &bar.label);
    let room = panel_width - axis - widest(|bar| &bar.text);
    let most_bars = panels.iter().map(|panel| panel.bars.len()).max().unwrap_or(0);
    let panel_height = most_bars as f64 * PITCH + PANEL_EXTRA;

    let mut x = MARGIN;
    let mut legend = Vec::new();
    for (at, &name) in series.iter().enumerate() {
        if bars().flat_map(|bar| &bar.values).any(|&(series, _)| series == at) {
            legend.push((x, colour::numbered(at), name));
            x += 40.0 + font::width(name, TITLE_SIZE).ceil();
        }
    }
    let placed = panels.iter().enumerate().map(|(at, panel)| {
        let title_room = panel_width - font::width(&panel.detail, TEXT_SIZE) - 12.0;
        PlacedPanel {
            x: MARGIN + (at % columns) as f64 * (panel_width + GUTTER),
            y: HEAD + (at / columns) as f64 * panel_height,
            title: font::shorten(&panel.title, TITLE_SIZE, title_room),
            detail: &panel.detail,
            bars: place(&panel.bars, room),
        }
    });
    let height = HEAD + panels.len().div_ceil(columns) as f64 * panel_height;
    Chart { height, title, subtitle, legend, panel_width, axis, panels: placed.collect() }
        .to_string()
}

/// Scales the bars so that the longest fills `room`.
fn place(bars: &[Bar], room: f64) -> Vec<PlacedBar<'_>> {
    let values = bars.iter().flat_map(|bar| &bar.values);
    let largest = values.fold(f64::MIN_POSITIVE, |largest, &(_, value)| largest.max(value));
    let placed = bars.iter().enumerate().map(|(at, bar)| {
        let stroke = |(&(series, value), thickness): (&(usize, f64), f64)| {
            (colour::numbered(series), thickness, (value / largest * room * 10.0).round() / 10.0)
        };
        let strokes: Vec<_> = bar.values.iter().zip([13.0, 5.0]).map(stroke).collect();
        let end = strokes.iter().fold(0.0_f64, |end, &(_, _, length)| end.max(length));
        PlacedBar { y: 19.0 + at as f64 * PITCH, bar, strokes, end }
    });
    placed.collect()
}
