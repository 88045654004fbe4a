//! The Python bindings of centromap: conversions only. `python/centromap` is the public face.

mod analysis;
mod arrays;
mod convert;
mod kmeans;
mod layout;
mod model;
mod paper;
mod runner;
mod scores;
mod shards;
mod stream;
mod table;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        analysis::{Analysis, framed},
        kmeans::{Settings, distances, fit, labels, sse},
        layout::{draw, place},
        model::Model,
        paper::{Report, rank},
        scores::{feature_scores, silhouettes},
        shards::{answer, fit_shards, merge, survey},
        stream::Stream,
        table::Table,
    };

    #[pymodule_export]
    #[allow(non_upper_case_globals)]
    const __version__: &str = env!("CARGO_PKG_VERSION");

    /// Runs the `centromap` command, and returns its exit status.
    #[pyfunction]
    fn command(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
        py.detach(|| centromap_cli::run(arguments))
    }
}
