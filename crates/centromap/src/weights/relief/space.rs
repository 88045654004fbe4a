//! The rows, normalised and laid out for the search.

use rayon::prelude::*;

use crate::weights::classes::Classes;
use crate::weights::feature::{Feature, Source};

/// How many rows, or columns, one SIMD operation takes.
pub(super) const WIDTH: usize = 8;

/// One value for each SIMD lane.
pub(super) type Lanes = [f64; WIDTH];

/// How one column's cells are compared.
#[derive(Clone, Copy)]
pub(super) struct Column {
    /// Whether the size of a subtraction is all there is to it.
    pub plain: bool,
    /// What a missing category differs by from anything. NaN in a numeric column.
    pub unknown: f64,
    /// Whether it holds more than one value.
    pub varies: bool,
}

/// One class's rows, in their order, in panels of [`WIDTH`] rows stored column by column.
pub(super) struct Members {
    pub rows: Vec<usize>,
    pub panels: Vec<Lanes>,
}

pub(super) struct Space {
    pub columns: Vec<Column>,
    /// Each column's `unknown`, padded like a row.
    pub unknowns: Vec<Lanes>,
    /// Whether every column is plain.
    pub plain: bool,
    pub classes: Vec<Members>,
    /// Row by row, each padded with zeros.
    cells: Vec<Lanes>,
}

impl Space {
    pub fn new(source: &dyn Source, classes: &Classes) -> Self {
        let read = |column| normalise(source.read(column, &classes.rows));
        let (columns, values): (Vec<Column>, Vec<Vec<f64>>) =
            (0..source.columns()).into_par_iter().map(read).unzip();

        let mut members = vec![Vec::new(); classes.sizes.len()];
        for (row, &class) in classes.labels.iter().enumerate() {
            members[class as usize].push(row);
        }
        let in_panels = |rows: Vec<usize>| {
            let panels = rows
                .chunks(WIDTH)
                .flat_map(|rows| values.iter().map(move |column| padded(rows, |&row| column[row])));
            Members { panels: panels.collect(), rows }
        };
        let row = |row: usize| values.chunks(WIDTH).map(move |some| padded(some, |all| all[row]));
        Self {
            unknowns: columns.chunks(WIDTH).map(|some| padded(some, |one| one.unknown)).collect(),
            plain: columns.iter().all(|column| column.plain),
            columns,
            classes: members.into_par_iter().map(in_panels).collect(),
            cells: (0..classes.len()).flat_map(row).collect(),
        }
    }

    #[inline(always)]
    pub fn row(&self, row: usize) -> &[Lanes] {
        &self.cells[row * self.unknowns.len()..][..self.unknowns.len()]
    }
}

/// Numbers go to the range from 0 to 1, and categories keep their codes.
fn normalise(feature: Feature) -> (Column, Vec<f64>) {
    let complete = !feature.cells.iter().any(|cell| cell.is_nan());
    let column = Column {
        plain: complete && feature.categories.is_none_or(|count| count <= 2),
        unknown: feature.categories.map_or(f64::NAN, |count| 1.0 - 1.0 / count.max(1) as f64),
        varies: feature.range().is_some(),
    };
    (column, if feature.categories.is_some() { feature.cells } else { feature.normalised() })
}

fn padded<T>(items: &[T], value: impl Fn(&T) -> f64) -> Lanes {
    std::array::from_fn(|lane| items.get(lane).map_or(0.0, &value))
}
