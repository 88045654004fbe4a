//! Feature scores, weighted k-means, scores against classes, `steps` and `compare`.

mod classes;
mod compare;
mod oracle;
mod scores;
mod steps;
mod weighted;

use centromap::ndarray::Array2;
use centromap::options::{ClusterCount, Options};
use centromap::table::{Column, Table};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

fn random(seed: u64) -> Xoshiro256PlusPlus {
    Xoshiro256PlusPlus::seed_from_u64(seed)
}

/// Rows of `groups` groups in turn. The first column parts them well, the second less, and the
/// others are noise.
fn grouped(rows: usize, columns: usize, groups: usize) -> (Array2<f64>, Vec<u32>) {
    let mut random = random(1);
    let values = Array2::from_shape_fn((rows, columns), |(row, column)| {
        let step = [4.0, 0.7].get(column).unwrap_or(&0.0);
        step * (row % groups) as f64 + random.random::<f64>()
    });
    (values, (0..rows).map(|row| (row % groups) as u32).collect())
}

fn text<S: AsRef<str>>(name: &str, cells: impl IntoIterator<Item = S>) -> Column {
    Column::text(name, cells.into_iter().map(Some).collect())
}

/// [`grouped`] as a table whose groups are in the column `class`.
fn grouped_table(name: &str, rows: usize, groups: usize) -> Table<'static> {
    let (values, labels) = grouped(rows, 4, groups);
    let numbers = |(at, name)| Column::numbers(name, values.column(at).to_vec());
    let mut columns: Vec<_> = ["a", "b", "c", "d"].into_iter().enumerate().map(numbers).collect();
    columns.push(text("class", labels.iter().map(|label| format!("group {label}"))));
    let mut table = Table::new(columns).unwrap().with_default_class(Some(4));
    table.name = name.into();
    table
}

fn with_k(k: usize) -> Options {
    Options { k: Some(ClusterCount::Exactly(k)), ..Options::default() }
}

#[track_caller]
fn assert_close(found: f64, expected: f64) {
    assert!(
        (found - expected).abs() <= 1e-9 * expected.abs().max(1.0),
        "{found} is not {expected}"
    );
}
