//! What centromap writes: labelled rows as CSV, and folders of results.

mod folder;
mod labels;

pub use folder::OutputFolder;
pub use labels::{AssignmentsCsv, labels_csv};
