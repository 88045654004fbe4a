//! Saved models.

use std::path::PathBuf;

use centromap::model;
use numpy::PyArray1;
use pyo3::prelude::*;

use crate::arrays::{Labels, optional_labels};
use crate::convert::exception;
use crate::table::Table;

/// What labels new rows. It is pickled as the text of `model.json`.
#[pyclass(frozen, module = "centromap._native")]
pub struct Model(pub model::Model);

/// A labelled table, column by column.
#[derive(IntoPyObject)]
struct Scored<'py> {
    labels: Labels<'py>,
    distances: Bound<'py, PyArray1<f64>>,
    runners_up: Labels<'py>,
    outliers: Bound<'py, PyArray1<bool>>,
    warnings: Vec<String>,
}

#[pymethods]
impl Model {
    #[new]
    fn new(json: &str) -> PyResult<Self> {
        model::Model::from_json(json).map(Self).map_err(exception)
    }

    fn __getnewargs__(&self) -> (String,) {
        (self.0.to_json(),)
    }

    #[staticmethod]
    fn read(path: PathBuf) -> PyResult<Self> {
        centromap_io::read_model(&path).map(Self).map_err(exception)
    }

    fn names(&self) -> Vec<&str> {
        self.0.clusters.iter().map(|cluster| cluster.name.as_str()).collect()
    }

    fn features(&self) -> Vec<&str> {
        self.0.recipe.features.iter().map(|feature| feature.name.as_str()).collect()
    }

    fn assign<'py>(
        &self,
        py: Python<'py>,
        table: &Table,
        threads: Option<usize>,
    ) -> PyResult<Scored<'py>> {
        let scored = table.run(py, threads, |table, monitor| self.0.assign(table, monitor))?;
        let rows = || scored.rows.iter().copied();
        Ok(Scored {
            labels: optional_labels(py, rows().map(|row| Some(row?.cluster))),
            distances: PyArray1::from_iter(
                py,
                rows().map(|row| row.map_or(f64::NAN, |row| row.distance)),
            ),
            runners_up: optional_labels(py, rows().map(|row| row?.runner_up)),
            outliers: PyArray1::from_iter(py, rows().map(|row| row.is_some_and(|row| row.outlier))),
            warnings: scored.findings.iter().map(|finding| finding.message.clone()).collect(),
        })
    }
}
