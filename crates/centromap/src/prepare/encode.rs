//! Applying a recipe: from a table's columns to a row-major matrix.

use std::borrow::Cow;

use ndarray::Array2;
use rayon::prelude::*;

use super::{Encoding, Feature, Recipe, Scaling};
use crate::explain::words::count;
use crate::table::limits::{self, MAX_SPREAD_CELLS};
use crate::table::{Categorical, Cells, Numbers, Table, same_unit};
use crate::{Error, Matrix, Monitor, Result};

/// Values written at a time: few enough to stay in cache while each column visits them.
const BLOCK_VALUES: usize = 16 * 1024;
const LEAST_BLOCK_ROWS: usize = 16;

/// Which rows of a table have a point.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RowMap {
    table_rows: usize,
    /// The table row of each point, unless all rows have one.
    kept: Option<Vec<usize>>,
}

impl RowMap {
    /// The table row of a point.
    #[inline]
    pub fn table_row(&self, point: usize) -> usize {
        self.kept.as_ref().map_or(point, |kept| kept[point])
    }

    /// The table row of each point, in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = usize> + Clone {
        (0..self.table_rows - self.left_out()).map(|point| self.table_row(point))
    }

    /// How many table rows have no point.
    pub fn left_out(&self) -> usize {
        self.kept.as_ref().map_or(0, |kept| self.table_rows - kept.len())
    }

    /// Turns a value for each point into one for each table row.
    pub fn spread<T: Copy>(&self, values: &[T]) -> Vec<Option<T>> {
        let mut spread = vec![None; self.table_rows];
        self.iter().zip(values).for_each(|(row, &value)| spread[row] = Some(value));
        spread
    }
}

/// A table's rows, filled and scaled. There may be none.
#[derive(Clone, Debug)]
pub struct Encoded<'t> {
    /// A row for each table row that has a usable feature.
    pub matrix: Matrix<'t>,
    /// Which table rows those are.
    pub rows: RowMap,
}

/// A feature together with its cells in one table.
enum Source<'t> {
    Number {
        cells: Numbers<'t>,
        scaling: Scaling,
        fill: f64,
    },
    /// `known` gives the recipe's level for each of the table's.
    Category {
        cells: Cow<'t, Categorical>,
        known: Vec<Option<usize>>,
        shares: &'t [f64],
        height: f64,
    },
    Empty {
        fill: f64,
    },
}

impl<'t> Source<'t> {
    fn new(feature: &'t Feature, table: &'t Table, at: usize) -> Result<Self> {
        let column = table.column(at);
        if let Some((then, now)) = feature.unit.as_deref().zip(column.unit)
            && !same_unit(then, now)
        {
            return Err(Error::Input(format!(
                "column {:?} is in {now}, but the model was fitted on {then}",
                column.name
            )));
        }
        match (&feature.encoding, column.cells) {
            (&Encoding::Number { scaling, summary, .. }, Cells::Numbers(cells)) => {
                Ok(Self::Number { cells, scaling, fill: summary.mean })
            }
            (Encoding::Number { scaling, summary, .. }, cells) => {
                let Some(text) = (0..cells.len()).find_map(|row| cells.text(row)) else {
                    return Ok(Self::Empty { fill: scaling.apply(summary.mean) });
                };
                let name = column.name;
                let refusal =
                    format!("column {name:?} should hold numbers, but holds text such as {text:?}");
                Err(Error::Input(column.flaw.map_or(refusal, str::to_owned)))
            }
            (Encoding::Category { levels, shares, height }, cells) => {
                let cells = cells.to_categories();
                let known =
                    cells.levels.iter().map(|level| levels.binary_search(level).ok()).collect();
                Ok(Self::Category { cells, known, shares, height: *height })
            }
        }
    }

    fn is_usable(&self, row: usize) -> bool {
        match self {
            Self::Number { cells, .. } => !cells.get(row).is_nan(),
            Self::Category { cells, known, .. } => {
                cells.code(row).is_some_and(|code| known[code].is_some())
            }
            Self::Empty { .. } => false,
        }
    }

    /// Writes the given rows, each into the zeroed dimensions that come with it.
    fn write<'o>(&self, rows: impl Iterator<Item = (usize, &'o mut [f64])>) {
        match self {
            &Self::Number { cells, scaling, fill } => rows.for_each(|(row, out)| {
                let value = cells.get(row);
                out[0] = scaling.apply(if value.is_nan() { fill } else { value });
            }),
            Self::Category { cells, known, shares, height } => rows.for_each(|(row, out)| {
                let uncoded = shares.len() - out.len();
                match cells.code(row).and_then(|code| known[code]) {
                    Some(level) if level < uncoded => {}
                    Some(level) => out[level - uncoded] = *height,
                    None => out
                        .iter_mut()
                        .zip(&shares[uncoded..])
                        .for_each(|(out, share)| *out = share * height),
                }
            }),
            Self::Empty { fill } => rows.for_each(|(_, out)| out[0] = *fill),
        }
    }
}

impl Recipe {
    /// The table column of each feature, found by name. All that are absent are named.
    pub(crate) fn locate(&self, table: &Table) -> Result<Vec<usize>> {
        let (mut found, mut absent) = (Vec::new(), Vec::new());
        for Feature { name, .. } in &self.features {
            match table.find(name).ok() {
                Some(at) => found.push(at),
                None if absent.len() < 10 => absent.push(format!("{name:?}")),
                None => {
                    absent.push("and more".into());
                    break;
                }
            }
        }
        if !absent.is_empty() {
            let columns = if absent.len() == 1 { "a column that is" } else { "columns that are" };
            return Err(Error::Input(format!(
                "the model needs {columns} missing: {}",
                absent.join(", ")
            )));
        }
        // An array's columns have no names to go by, so one more or less could shift them all.
        if let (Some(then), Some(matrix)) = (self.array_width, table.matrix())
            && matrix.columns() != then
        {
            let now = matrix.columns();
            return Err(Error::Input(format!(
                "the array has {now} columns, but the model was fitted on {then}"
            )));
        }
        Ok(found)
    }

    /// Fills and scales new rows. An unseen category counts as a missing cell.
    pub fn apply<'t>(&self, table: &'t Table, monitor: &dyn Monitor) -> Result<Encoded<'t>> {
        encode(self, table, &self.locate(table)?, 0, monitor)
    }
}

/// `complete` features are known to have no missing cell, which spares looking for any.
pub(super) fn encode<'t>(
    recipe: &Recipe,
    table: &'t Table,
    columns: &[usize],
    complete: usize,
    monitor: &dyn Monitor,
) -> Result<Encoded<'t>> {
    let sources =
        recipe.features.iter().zip(columns).map(|(feature, &at)| Source::new(feature, table, at));
    let sources: Vec<Source> = sources.collect::<Result<_>>()?;
    let usable = |&row: &usize| sources.iter().any(|source| source.is_usable(row));
    let all = 0..table.rows();
    let kept = (complete == 0 && !all.clone().all(|row| usable(&row)))
        .then(|| all.filter(usable).collect());
    let rows = RowMap { table_rows: table.rows(), kept };

    let unscaled =
        |source: &Source| matches!(source, Source::Number { scaling: Scaling::NONE, .. });
    let unchanged =
        complete == table.width() && columns.is_sorted() && sources.iter().all(unscaled);
    if let Some(matrix) = table.matrix().filter(|_| unchanged) {
        return Ok(Encoded { matrix, rows });
    }

    let (points, width, spans) = (rows.iter().len(), recipe.width(), recipe.spans());
    check_size(recipe, points)?;
    let mut values = vec![0.0; points * width];
    let block_rows = (BLOCK_VALUES / width).max(LEAST_BLOCK_ROWS);
    values.par_chunks_mut(block_rows * width).enumerate().try_for_each(|(block, out)| {
        for (source, span) in sources.iter().zip(&spans) {
            let points = (block * block_rows..).zip(out.chunks_exact_mut(width));
            source
                .write(points.map(|(point, out)| (rows.table_row(point), &mut out[span.clone()])));
        }
        monitor.check()
    })?;
    let matrix = Array2::from_shape_vec((points, width), values).expect("sized above").into();
    Ok(Encoded { matrix, rows })
}

fn check_size(recipe: &Recipe, rows: usize) -> Result<()> {
    let added = rows.saturating_mul(recipe.width() - recipe.features.len());
    match recipe.features.iter().max_by_key(|feature| feature.width()) {
        Some(widest) if added > MAX_SPREAD_CELLS => Err(Error::Input(format!(
            "the categories would spread into {} cells, over the limit of {}; \
             leave out column {:?}, which has {}, with --ignore",
            count(added),
            count(MAX_SPREAD_CELLS),
            widest.name,
            count(widest.width())
        ))),
        _ => limits::check_size(rows, recipe.width()),
    }
}
