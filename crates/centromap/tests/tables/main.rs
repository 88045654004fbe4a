//! Column roles, filling, scaling and models.

mod encoding;
mod models;
mod roles;

use centromap::table::{Column, Table};

fn numbers(name: &str, values: impl IntoIterator<Item = impl Into<f64>>) -> Column {
    Column::numbers(name, values.into_iter().map(Into::into).collect())
}

/// An empty cell is missing.
fn text(name: &str, cells: impl IntoIterator<Item = impl AsRef<str>>) -> Column {
    Column::text(name, cells.into_iter().map(Some).collect())
}

fn table(columns: impl Into<Vec<Column>>) -> Table<'static> {
    Table::new(columns.into()).unwrap()
}

/// Evenly spread numbers from 0 to 1 in no order, different for each `step`.
fn scattered(count: u32, step: u32) -> impl Iterator<Item = f64> + Clone {
    (1..=count).map(move |at| (f64::from(at) * f64::from(step).sqrt()).fract())
}

fn names(names: &[&str]) -> Vec<String> {
    names.iter().map(|&name| name.to_owned()).collect()
}
