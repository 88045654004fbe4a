//! Rankings of columns, comparisons of methods, and k-means round by round.

use std::path::{Path, PathBuf};

use centromap::compare::{Comparison, Plan};
use centromap::steps::Steps;
use centromap::weights;
use centromap_report::{Source, experiment, outputs, visual};
use pyo3::prelude::*;
use serde::{Deserialize, Serialize};

use crate::analysis::options;
use crate::convert::{choice, from_json, to_json};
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

/// A comparison or a run of steps, and the files that it must never be saved over.
#[pyclass(frozen, module = "centromap._native")]
pub struct Report {
    found: Found,
    inputs: Vec<PathBuf>,
}

#[derive(Serialize, Deserialize)]
enum Found {
    Comparison(Comparison),
    Steps(Steps, Source),
}

#[pymethods]
impl Report {
    #[new]
    fn new(json: &str, inputs: Vec<PathBuf>) -> PyResult<Self> {
        Ok(Self { found: from_json(json)?, inputs })
    }

    fn __getnewargs__(&self) -> PyResult<(String, &[PathBuf])> {
        Ok((to_json(&self.found)?, &self.inputs))
    }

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
        let inputs = named.iter().filter_map(|(_, table)| table.get().path());
        Ok(Self {
            found: Found::Comparison(comparison),
            inputs: inputs.map(Path::to_owned).collect(),
        })
    }

    #[staticmethod]
    fn steps(py: Python<'_>, input: &Table, json: &str, start: Vec<String>) -> PyResult<Self> {
        let options = options(json)?;
        let steps = input.run(py, options.threads, |table, monitor| {
            centromap::steps::steps(table, &options, &start, monitor)
        })?;
        let inputs = input.path().into_iter().map(Path::to_owned).collect();
        Ok(Self { found: Found::Steps(steps, input.source.clone()), inputs })
    }

    fn warnings(&self) -> Vec<String> {
        match &self.found {
            Found::Comparison(comparison) => comparison.warnings().collect(),
            Found::Steps(steps, _) => steps.warnings.clone(),
        }
    }

    fn json(&self) -> PyResult<String> {
        match &self.found {
            Found::Comparison(comparison) => to_json(comparison),
            Found::Steps(steps, _) => to_json(steps),
        }
    }

    fn text(&self) -> String {
        match &self.found {
            Found::Comparison(comparison) => experiment::comparison_text(comparison),
            Found::Steps(steps, _) => experiment::steps_text(steps),
        }
    }

    fn html(&self) -> String {
        match &self.found {
            Found::Comparison(comparison) => visual::compare_html(comparison),
            Found::Steps(steps, source) => visual::steps_html(steps, source),
        }
    }

    fn save(&self, py: Python<'_>, folder: PathBuf) -> PyResult<()> {
        let (names, files): (&[_], _) = match &self.found {
            Found::Comparison(comparison) => {
                (&outputs::COMPARE_FILES, outputs::compare_files(comparison))
            }
            Found::Steps(steps, source) => {
                (&outputs::STEPS_FILES, outputs::steps_files(steps, source))
            }
        };
        let inputs: Vec<&Path> = self.inputs.iter().map(PathBuf::as_path).collect();
        save(py, &folder, names, &files, &inputs)
    }
}
