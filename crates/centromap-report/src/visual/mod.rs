//! Pictures and pages. Each chart is drawn here, as SVG or HTML; script adds only interaction.

mod chart;
pub(crate) mod colour;
mod compare;
pub(crate) mod font;
mod map;
mod page;
mod png;
mod report;
mod shapes;
mod steps;
mod words;

use centromap::analysis::Analysis;

pub use compare::{compare_body, compare_html, method_summary};
pub use page::{Asset, REPORT_SCRIPTS, STYLES, framed};
pub use report::report_body;
pub use steps::steps_html;

use crate::Source;

/// The map with its title, legend and caption, as an SVG document.
pub fn map_svg(analysis: &Analysis, source: &Source) -> String {
    map::figure(analysis, source)
}

/// The same drawing as [`map_svg`], at twice its size in pixels.
pub fn map_png(analysis: &Analysis, source: &Source) -> Vec<u8> {
    png::rasterise(&map_svg(analysis, source))
}

/// The whole report as one page, which makes no request.
pub fn report_html(analysis: &Analysis, source: &Source) -> String {
    let title = format!("{} · {}", words::headline(analysis), words::scope(analysis, source));
    page::page(
        &title,
        &report_body(analysis, source),
        REPORT_SCRIPTS,
        "mountReport(document.body);",
    )
}
