//! Tables from files, arrays and the columns of data frames.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use centromap::table::{self, Column, Texts};
use centromap::{MatrixView, Monitor};
use centromap_io::{OutputFolder, ReadOptions};
use centromap_report::Source;
use centromap_report::outputs::File;
use numpy::PyReadonlyArray1;
use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;

use crate::arrays::{Rows, matrix};
use crate::convert::{exception, from_json};
use crate::model::Model;
use crate::runner::run;

/// Each column's name and cells.
pub type TextColumns = Vec<(String, Vec<Option<String>>)>;

/// A table, and where it came from.
#[pyclass(frozen, module = "centromap._native")]
pub struct Table {
    body: Body,
    path: Option<PathBuf>,
    pub source: Source,
}

#[expect(clippy::large_enum_variant, reason = "there is one for each table")]
enum Body {
    Owned(table::Table<'static>),
    /// Borrowed anew for each job, so that it is never copied.
    Array(Py<PyAny>),
}

#[pymethods]
impl Table {
    #[staticmethod]
    fn read(
        py: Python<'_>,
        path: PathBuf,
        reading: &str,
        threads: Option<usize>,
        model: Option<&Model>,
    ) -> PyResult<Self> {
        let arguments = from_json::<ReadOptions>(reading)?.to_arguments();
        let reading = read_options(reading, model)?;
        let table = run(py, threads, |monitor| centromap_io::read_path(&path, &reading, monitor))?;
        let source = Source { name: table.name.clone(), arguments };
        Ok(Self { body: Body::Owned(table), path: Some(std::path::absolute(path)?), source })
    }

    #[staticmethod]
    fn from_array(rows: Bound<PyAny>, reading: &str, model: Option<&Model>) -> PyResult<Self> {
        let reading = read_options(reading, model)?;
        let body = if reading.missing.is_empty() {
            Body::Array(rows.unbind())
        } else {
            let copy = match rows.extract::<Rows>()?.view() {
                MatrixView::F32(view) => view.mapv(f64::from),
                MatrixView::F64(view) => view.to_owned(),
            };
            Body::Owned(centromap_io::array_table(copy, &reading).map_err(exception)?)
        };
        Ok(Self { body, path: None, source: Source::default() })
    }

    #[staticmethod]
    fn from_columns(
        py: Python<'_>,
        columns: Vec<(String, String, Bound<PyAny>)>,
        reading: &str,
        threads: Option<usize>,
        model: Option<&Model>,
    ) -> PyResult<Self> {
        let reading = read_options(reading, model)?;
        let column = |(name, kind, cells): (String, String, Bound<PyAny>)| match kind.as_str() {
            "numbers" => {
                let numbers: PyReadonlyArray1<f64> = cells.extract()?;
                Ok(centromap_io::number_column(name, numbers.as_array().to_vec(), &reading))
            }
            "dates" => Ok(Column::dates(name, texts(&cells)?)),
            "labels" => Ok(Column::text(name, texts(&cells)?)),
            _ => {
                let cells = texts(&cells)?;
                run(py, threads, |_| Ok(centromap_io::text_column(&name, cells, &reading)))
            }
        };
        let columns = columns.into_iter().map(column).collect::<PyResult<_>>()?;
        let mut table = table::Table::new(columns).map_err(exception)?;
        table.missing_spellings = reading.missing;
        Ok(Self { body: Body::Owned(table), path: None, source: Source::default() })
    }
}

/// For a model, each column is read as the kind that it was in the fit.
fn read_options(json: &str, model: Option<&Model>) -> PyResult<ReadOptions> {
    let reading: ReadOptions = from_json(json)?;
    Ok(match model {
        Some(model) => reading.for_model(&model.0),
        None => reading,
    })
}

fn texts(cells: &Bound<PyAny>) -> PyResult<Texts> {
    let mut texts = Texts::default();
    for cell in cells.try_iter()? {
        texts.push(cell?.extract::<Option<&str>>()?.unwrap_or_default());
    }
    Ok(texts)
}

impl Table {
    /// Some columns of an earlier table, as [`Table::texts`] gave them.
    pub fn of_texts(columns: TextColumns, path: Option<PathBuf>, source: Source) -> PyResult<Self> {
        let column = |(name, cells)| Column::text(name, Texts::from_iter(cells));
        let table = table::Table::new(columns.into_iter().map(column).collect());
        Ok(Self { body: Body::Owned(table.map_err(exception)?), path, source })
    }

    /// The cells of the named columns.
    pub fn texts(&self, py: Python<'_>, names: Vec<String>) -> PyResult<TextColumns> {
        self.run(py, None, |table, _| {
            let column = |name: String| {
                let cells = table.column(table.find(&name)?).cells;
                Ok((name, (0..table.rows()).map(|row| cells.text(row).map(String::from)).collect()))
            };
            names.into_iter().map(column).collect()
        })
    }

    /// Runs `job` on the table, as [`run`] does.
    pub fn run<T: Send>(
        &self,
        py: Python<'_>,
        threads: Option<usize>,
        job: impl FnOnce(&table::Table, &dyn Monitor) -> centromap::Result<T> + Send,
    ) -> PyResult<T> {
        let lent = self.lend(py)?;
        let table = lent.table()?;
        run(py, threads, |monitor| job(&table, monitor))
    }

    /// Holds NumPy's borrow for as long as the table is needed.
    pub fn lend<'a>(&'a self, py: Python<'a>) -> PyResult<Lent<'a>> {
        Ok(match &self.body {
            Body::Owned(table) => Lent::Table(table),
            Body::Array(array) => Lent::Array(array.extract(py)?),
        })
    }

    /// The file, which must never be written over.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }
}

pub enum Lent<'a> {
    Table(&'a table::Table<'a>),
    Array(Rows<'a>),
}

impl Lent<'_> {
    pub fn table(&self) -> PyResult<Cow<'_, table::Table<'_>>> {
        let view: MatrixView = match self {
            Self::Table(table) => return Ok(Cow::Borrowed(table)),
            Self::Array(rows) => rows.view(),
        };
        table::Table::from_matrix(matrix(view)).map(Cow::Owned).map_err(exception)
    }
}

/// Writes all of the files or none, and never over an input.
pub fn save(
    py: Python<'_>,
    folder: &Path,
    names: &[&'static str],
    files: &[File],
    inputs: &[&Path],
) -> PyResult<()> {
    let notes = py
        .detach(|| OutputFolder::new(folder, names, inputs)?.write(files))
        .map_err(|cause| PyOSError::new_err(cause.to_string()))?;
    for note in notes {
        py.import("warnings")?.call_method1("warn", (note,))?;
    }
    Ok(())
}
