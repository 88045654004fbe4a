//! The whole job on a table, and its views.

use std::path::{Path, PathBuf};

use centromap::analysis::{self, Outcome};
use centromap::explain::Space;
use centromap::options::Options;
use centromap_report::{Source, outputs, text, visual};
use pyo3::prelude::*;

use crate::arrays::{Labels, optional_labels};
use crate::convert::{exception, from_json, to_json};
use crate::model::Model;
use crate::runner::thread_count;
use crate::table::{Table, TextColumns, save};

/// The options, with the thread count that the runner will use.
pub fn options(json: &str) -> PyResult<Options> {
    let options: Options = from_json(json)?;
    Ok(Options { threads: thread_count(options.threads), ..options })
}

/// A finished analysis, with the table whose ids its labels are saved beside.
#[pyclass(module = "centromap._native")]
pub struct Analysis {
    outcome: Outcome,
    table: Py<Table>,
}

/// Of the table's cells, a pickle holds only the ids that are saved beside the labels.
type Pickled = (analysis::Analysis, Space, Vec<Option<u32>>, TextColumns, Source);

#[pymethods]
impl Analysis {
    #[new]
    fn new(
        py: Python<'_>,
        json: &str,
        model: Option<&Model>,
        path: Option<PathBuf>,
    ) -> PyResult<Self> {
        let (analysis, space, labels, ids, source): Pickled = from_json(json)?;
        let (analysis, model) =
            (analysis::Analysis { space, ..analysis }, model.map(|model| model.0.clone()));
        let table = Py::new(py, Table::of_texts(ids, path, source)?)?;
        Ok(Self { outcome: Outcome { analysis, labels, model }, table })
    }

    fn __getnewargs__(&self, py: Python<'_>) -> PyResult<(String, Option<Model>, Option<&Path>)> {
        let (Outcome { analysis, labels, .. }, table) = (&self.outcome, self.table.get());
        let ids = table.texts(py, analysis.ids())?;
        let json = to_json(&(analysis, &analysis.space, labels, ids, &table.source))?;
        Ok((json, self.model(), table.path()))
    }

    /// Refuses bad options before a large table is read.
    #[staticmethod]
    fn check(json: &str) -> PyResult<()> {
        options(json)?.check().map_err(exception)
    }

    #[staticmethod]
    fn fit(py: Python<'_>, table: Py<Table>, json: &str, like: Option<&Model>) -> PyResult<Self> {
        let (options, like) = (options(json)?, like.map(|like| &like.0));
        let outcome = table.get().run(py, options.threads, |table, monitor| {
            analysis::analyze(table, &options, like, monitor)
        })?;
        Ok(Self { outcome, table })
    }

    #[staticmethod]
    fn map(py: Python<'_>, table: Py<Table>, json: &str, labels: Option<&str>) -> PyResult<Self> {
        let options = options(json)?;
        let outcome = table.get().run(py, options.threads, |table, monitor| {
            analysis::map(table, labels, &options, monitor)
        })?;
        Ok(Self { outcome, table })
    }

    fn labels<'py>(&self, py: Python<'py>) -> Labels<'py> {
        optional_labels(py, self.outcome.labels.iter().copied())
    }

    fn names(&self) -> Vec<String> {
        self.outcome.analysis.names()
    }

    fn warnings(&self) -> Vec<String> {
        self.outcome.analysis.warnings.clone()
    }

    fn model(&self) -> Option<Model> {
        self.outcome.model.clone().map(Model)
    }

    fn rename(&mut self, cluster: usize, name: &str) -> PyResult<()> {
        self.outcome.rename(cluster, name).map_err(exception)
    }

    fn json(&self) -> PyResult<String> {
        to_json(&self.outcome.analysis)
    }

    fn text(&self) -> String {
        text::summary(&self.outcome.analysis, &text::Style::default())
    }

    fn svg(&self) -> String {
        visual::map_svg(&self.outcome.analysis, &self.table.get().source)
    }

    fn png(&self) -> Vec<u8> {
        visual::map_png(&self.outcome.analysis, &self.table.get().source)
    }

    fn html(&self) -> String {
        visual::report_html(&self.outcome.analysis, &self.table.get().source)
    }

    fn save(&self, py: Python<'_>, folder: PathBuf) -> PyResult<()> {
        let (outcome, input) = (&self.outcome, self.table.get());
        let files = input.run(py, outcome.analysis.options.threads, |table, _| {
            Ok(outputs::fit_files(outcome, table, &input.source))
        })?;
        save(py, &folder, &outputs::FIT_FILES, &files, input.path().as_slice())
    }
}

/// A page in a sandboxed frame, for a notebook's output cell.
#[pyfunction]
pub fn framed(page: &str) -> String {
    visual::framed(page)
}
