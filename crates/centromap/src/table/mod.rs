//! A table as read from a file or a data frame: named columns, some with missing cells.
//!
//! ```
//! use centromap::table::{Column, Table};
//!
//! let table = Table::new(vec![
//!     Column::numbers("age", vec![31.0, f64::NAN, 58.0]),
//!     Column::text("plan", [Some("basic"), Some("plus"), None].into_iter().collect()),
//! ])?;
//! assert_eq!(table.column(1).cells.text(0).as_deref(), Some("basic"));
//! assert_eq!(table.column(0).cells.missing(), 1);
//! # Ok::<(), centromap::Error>(())
//! ```

mod cells;
mod column;
pub mod limits;
mod names;
mod spellings;
mod text;

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

pub use cells::{Cells, ColumnView, Numbers};
pub use column::Column;
pub use spellings::same_unit;
pub use text::{Categorical, Texts};

use crate::{Error, Matrix, MatrixView, Result};

/// Holds a row-major matrix for a [`Table`]: an array, a borrowed view or a memory map.
pub trait Dense: Send + Sync + std::fmt::Debug {
    /// The values, in standard layout.
    fn view(&self) -> MatrixView<'_>;

    /// Whether the values lie in a file, and so may be more than memory holds.
    fn is_mapped(&self) -> bool {
        false
    }
}

impl Dense for Matrix<'_> {
    fn view(&self) -> MatrixView<'_> {
        Matrix::view(self)
    }
}

#[derive(Clone, Debug)]
enum Body<'a> {
    Columns(Vec<Column>),
    Dense(Arc<dyn Dense + 'a>),
}

/// Columns of equal length, with distinct names.
#[derive(Clone, Debug)]
pub struct Table<'a> {
    names: Vec<String>,
    /// The position of each name, once one has been looked for.
    positions: OnceLock<HashMap<String, usize>>,
    body: Body<'a>,
    rows: usize,
    weights: Option<Vec<f64>>,
    default_class: Option<usize>,
    /// Where it came from, such as a file's name. May be empty.
    pub name: String,
    /// What the reader did that the user should know, such as leaving out a line of totals.
    pub notes: Vec<String>,
    /// The user's own spellings of a missing cell, such as `-999`. A model remembers them.
    pub missing_spellings: Vec<String>,
}

impl<'a> Table<'a> {
    /// Joins columns. An unnamed one becomes `column_3`; a second `age` becomes `age_2`.
    pub fn new(columns: Vec<Column>) -> Result<Self> {
        limits::check_columns(columns.len())?;
        let names = names::distinct(columns.iter().map(|column| column.name.as_str()));
        let rows = columns.first().map_or(0, |column| column.cells().len());
        if let Some(odd) = columns.iter().position(|column| column.cells().len() != rows) {
            let (name, length) = (&names[odd], columns[odd].cells().len());
            return Err(Error::Input(format!("column {name:?} has {length} rows, not {rows}")));
        }
        Ok(Self::with_body(names, Body::Columns(columns), rows))
    }

    /// The names that [`Table::new`] gives to columns with these.
    pub fn distinct_names(names: &[String]) -> Vec<String> {
        names::distinct(names.iter().map(String::as_str))
    }

    /// A bare array, which is not copied. Its columns are `x0`, `x1`, …, and all are features.
    pub fn from_matrix(matrix: impl Into<Matrix<'a>>) -> Result<Self> {
        Self::from_dense(matrix.into())
    }

    /// As [`Table::from_matrix`], for a matrix that something else holds.
    pub fn from_dense(dense: impl Dense + 'a) -> Result<Self> {
        let (rows, columns) = match dense.view() {
            MatrixView::F32(view) => view.dim(),
            MatrixView::F64(view) => view.dim(),
        };
        limits::check_columns(columns)?;
        let names = (0..columns).map(|column| format!("x{column}")).collect();
        Ok(Self::with_body(names, Body::Dense(Arc::new(dense)), rows))
    }

    fn with_body(names: Vec<String>, body: Body<'a>, rows: usize) -> Self {
        let (name, notes, missing_spellings) = Default::default();
        Self {
            names,
            positions: OnceLock::new(),
            body,
            rows,
            weights: None,
            default_class: None,
            name,
            notes,
            missing_spellings,
        }
    }

    /// Gives each row a weight.
    pub fn with_weights(self, weights: Vec<f64>) -> Result<Self> {
        if weights.len() != self.rows {
            let (count, rows) = (weights.len(), self.rows);
            return Err(Error::Input(format!("there are {count} row weights for {rows} rows")));
        }
        Ok(Self { weights: Some(weights), ..self })
    }

    /// Marks the column that holds known classes unless the user names another.
    pub fn with_default_class(self, column: Option<usize>) -> Self {
        Self { default_class: column.filter(|&column| column < self.width()), ..self }
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.names.len()
    }

    /// The columns' names.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// The row weights, unless they are all 1.
    pub fn weights(&self) -> Option<&[f64]> {
        self.weights.as_deref()
    }

    /// The class column that the file itself names.
    pub fn default_class(&self) -> Option<usize> {
        self.default_class
    }

    /// The whole table as a borrowed matrix, if it is a bare array.
    pub fn matrix(&self) -> Option<Matrix<'_>> {
        let Body::Dense(dense) = &self.body else { return None };
        Some(match dense.view() {
            MatrixView::F32(view) => view.into(),
            MatrixView::F64(view) => view.into(),
        })
    }

    /// Whether it is a memory-mapped array, which may be larger than memory.
    pub fn is_mapped(&self) -> bool {
        matches!(&self.body, Body::Dense(dense) if dense.is_mapped())
    }

    /// The column at a position below [`Table::width`].
    pub fn column(&self, at: usize) -> ColumnView<'_> {
        let name = &self.names[at];
        match &self.body {
            Body::Columns(columns) => {
                let Column { flaw, unit, .. } = &columns[at];
                let cells = columns[at].cells();
                ColumnView { name, cells, flaw: flaw.as_deref(), unit: unit.as_deref() }
            }
            Body::Dense(dense) => {
                let cells = Cells::Numbers(Numbers::column_of(dense.view(), at));
                ColumnView { name, cells, flaw: None, unit: None }
            }
        }
    }

    /// All columns, in order.
    pub fn columns(&self) -> impl ExactSizeIterator<Item = ColumnView<'_>> {
        (0..self.width()).map(|at| self.column(at))
    }

    /// The position of the column that a user names. Case matters only where it tells two apart.
    pub fn find(&self, name: &str) -> Result<usize> {
        let positions =
            self.positions.get_or_init(|| self.names.iter().cloned().zip(0..).collect());
        positions.get(name).map_or_else(|| names::find(&self.names, name), |&at| Ok(at))
    }
}
