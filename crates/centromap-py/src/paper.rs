//! Rankings of columns, comparisons of methods, and k-means round by round.

use std::path::{Path, PathBuf};

use centromap::compare::Plan;
use centromap::weights;
use centromap_report::{
    experiment,
    outputs::{self, File},
};
use pyo3::prelude::*;

use crate::analysis::options;
use crate::convert::{choice, to_json};
use crate::runner::run;
use crate::table::{Lent, Table, save};

/// The four scores of each column as JSON, and warnings.
#[pyfunction]
pub fn rank(py: Python<'_>, table: &Table, json: &str) -> PyResult<(String, Vec<String>)> {
    let options = options(json)?;
    let ranking =
        table.run(py, options.threads, |table, monitor| weights::rank(table, &options, monitor))?;
    Ok((to_json(&ranking)?, ranking.warnings))
}

/// A result in each of its forms.
#[pyclass(frozen, module = "centromap._native")]
pub struct Report {
    json: String,
    text: String,
    /// The files that such a report can have, and those that this one has.
    names: &'static [&'static str],
    files: Vec<File>,
    inputs: Vec<PathBuf>,
}

#[pymethods]
impl Report {
    #[staticmethod]
    fn compare(
        py: Python<'_>,
        named: Vec<(Option<String>, Py<Table>)>,
        json: &str,
        methods: Option<Vec<Bound<PyAny>>>,
        runs: usize,
    ) -> PyResult<Self> {
        let (options, mut plan) = (options(json)?, Plan { runs, ..Plan::default() });
        if let Some(methods) = methods {
            plan.methods =
                methods.iter().map(|name| choice("a method", name)).collect::<PyResult<_>>()?;
        }
        let lent: Vec<Lent> =
            named.iter().map(|(_, table)| table.get().lend(py)).collect::<PyResult<_>>()?;
        let mut tables = Vec::new();
        for (lent, (name, _)) in lent.iter().zip(&named) {
            let mut table = lent.table()?.into_owned();
            table.name = name.clone().unwrap_or(table.name);
            tables.push(table);
        }
        let comparison = run(py, options.threads, |monitor| {
            centromap::compare::compare(&tables, &options, &plan, monitor)
        })?;
        Ok(Self {
            json: to_json(&comparison)?,
            text: experiment::comparison_text(&comparison),
            names: &outputs::COMPARE_FILES,
            files: outputs::compare_files(&comparison),
            inputs: named
                .iter()
                .filter_map(|(_, table)| table.get().path())
                .map(Path::to_owned)
                .collect(),
        })
    }

    #[staticmethod]
    fn steps(py: Python<'_>, input: &Table, json: &str, start: Vec<String>) -> PyResult<Self> {
        let options = options(json)?;
        let steps = input.run(py, options.threads, |table, monitor| {
            centromap::steps::steps(table, &options, &start, monitor)
        })?;
        Ok(Self {
            json: to_json(&steps)?,
            text: experiment::steps_text(&steps),
            names: &outputs::STEPS_FILES,
            files: outputs::steps_files(&steps, &input.source),
            inputs: input.path().into_iter().map(Path::to_owned).collect(),
        })
    }

    fn json(&self) -> &str {
        &self.json
    }

    fn text(&self) -> &str {
        &self.text
    }

    fn html(&self) -> String {
        let page = self.files.iter().find(|(name, _)| *name == "report.html");
        String::from_utf8_lossy(&page.expect("every report has a page").1).into_owned()
    }

    fn save(&self, py: Python<'_>, folder: PathBuf) -> PyResult<()> {
        let inputs: Vec<&Path> = self.inputs.iter().map(PathBuf::as_path).collect();
        save(py, &folder, self.names, &self.files, &inputs)
    }
}
