//! The files that `--out` writes, for the command, Python and the web app alike.

use centromap::analysis::Outcome;
use centromap::compare::Comparison;
use centromap::steps::Steps;
use centromap::table::Table;
use rayon::prelude::*;

use crate::{Source, experiment, visual};

/// A file's name and its content.
pub type File = (&'static str, Vec<u8>);

/// The files of a fit. A map of given clusters has all but the model.
pub const FIT_FILES: [&str; 5] = ["report.html", "map.svg", "map.png", "labels.csv", "model.json"];

/// The files of a comparison.
pub const COMPARE_FILES: [&str; 3] = ["report.html", "dbm2.svg", "sse.svg"];
/// The files of a run that is shown round by round.
pub const STEPS_FILES: [&str; 1] = ["report.html"];

/// The files of a fit of `table`, or of a map of it.
pub fn fit_files(outcome: &Outcome, table: &Table, source: &Source) -> Vec<File> {
    let make =
        || FIT_FILES.par_iter().filter_map(|name| fit_file(name, outcome, table, source)).collect();
    centromap::threads::run(outcome.analysis.options.threads, make)
        .expect("the run had these threads")
}

/// One of [`fit_files`], if there is one of that name.
pub fn fit_file(name: &str, outcome: &Outcome, table: &Table, source: &Source) -> Option<File> {
    let analysis = &outcome.analysis;
    let name = FIT_FILES.into_iter().find(|known| *known == name)?;
    let content = match name {
        "report.html" => visual::report_html(analysis, source).into_bytes(),
        "map.svg" => visual::map_svg(analysis, source).into_bytes(),
        "map.png" => visual::map_png(analysis, source),
        "labels.csv" => {
            centromap_io::labels_csv(table, &analysis.ids(), &outcome.labels, &analysis.names())
        }
        _ => outcome.model.as_ref()?.to_json().into_bytes(),
    };
    Some((name, content))
}

/// The page and the figures of a comparison. DBM2 is drawn only for three or more clusters.
pub fn compare_files(comparison: &Comparison) -> Vec<File> {
    let texts = [
        Some(visual::compare_html(comparison)),
        experiment::dbm2_svg(comparison),
        Some(experiment::sse_svg(comparison)),
    ];
    let files = COMPARE_FILES.into_iter().zip(texts);
    files.filter_map(|(name, text)| Some((name, text?.into_bytes()))).collect()
}

/// The page that plays a run round by round.
pub fn steps_files(steps: &Steps, source: &Source) -> Vec<File> {
    vec![(STEPS_FILES[0], visual::steps_html(steps, source).into_bytes())]
}
