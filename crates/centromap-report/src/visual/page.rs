//! The shell of a page: one file, with its style and script inside.

use askama::Template;

/// A file that is built into the program: its name and its text.
pub type Asset = (&'static str, &'static str);

macro_rules! assets {
    ($folder:literal: $($name:literal),+) => {
        &[$(($name, include_str!(concat!("../../assets/", $folder, "/", $name)))),+]
    };
}

/// The style of every page.
pub const STYLES: &[Asset] = assets!("style":
    "base.css", "map.css", "card.css", "heat.css", "sections.css", "experiments.css"
);

/// The modules that bring a report to life, each after those it imports. `report.js` exports
/// `mountReport`.
pub const REPORT_SCRIPTS: &[Asset] = assets!("script":
    "dom.js", "format.js", "space.js", "shading.js", "zoom.js", "keyboard.js", "card.js", "heat.js",
    "report.js"
);

pub(super) const STEPS_SCRIPTS: &[Asset] = assets!("script": "dom.js", "steps.js");

#[derive(Template)]
#[template(path = "page.html")]
struct Page<'a> {
    title: &'a str,
    body: &'a str,
    script: String,
}

/// Wraps `body`, which is HTML already. The `modules` run as one, and then `start`.
pub(super) fn page(title: &str, body: &str, modules: &[Asset], start: &str) -> String {
    // In one scope, the modules see each other without their imports, which each take one line.
    let lines = modules.iter().flat_map(|(_, text)| text.split_inclusive('\n'));
    let script = lines.filter(|line| !line.starts_with("import ")).chain([start]).collect();
    Page { title, body, script }.to_string()
}

#[derive(Template)]
#[template(
    ext = "html",
    source = r#"<iframe title="centromap report" sandbox="allow-scripts" style="width:100%;height:900px;border:0" srcdoc="{{ page }}"></iframe>"#
)]
struct Frame<'a> {
    page: &'a str,
}

/// A page for a notebook's output cell, in a frame that keeps its style and script to itself.
pub fn framed(page: &str) -> String {
    Frame { page }.to_string()
}
