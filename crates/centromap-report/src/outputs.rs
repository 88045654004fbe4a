//! The files that `--out` writes, for the command, Python and the web app alike.

use centromap::compare::Comparison;
use centromap::steps::Steps;

use crate::{Source, visual};

/// A file's name and its content.
pub type File = (&'static str, Vec<u8>);

/// The files of a comparison.
pub fn compare_files(comparison: &Comparison) -> Vec<File> {
    vec![("report.html", visual::compare_html(comparison).into_bytes())]
}

/// The page that plays a run round by round.
pub fn steps_files(steps: &Steps, source: &Source) -> Vec<File> {
    vec![("report.html", visual::steps_html(steps, source).into_bytes())]
}
