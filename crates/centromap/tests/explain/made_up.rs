//! Seeded tables whose truth is known.

use centromap::analysis::{Analysis, Outcome, analyze};
use centromap::ndarray::Array2;
use centromap::options::Options;
use centromap::table::{Column, Table};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;

pub fn uniform(rows: usize, columns: usize, seed: u64) -> Array2<f64> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    Array2::from_shape_simple_fn((rows, columns), || random.random())
}

pub fn normal(rows: usize, columns: usize, seed: u64) -> Array2<f64> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    Array2::from_shape_simple_fn((rows, columns), || random.sample(StandardNormal))
}

pub fn correlated(rows: usize, columns: usize, seed: u64) -> Array2<f64> {
    normal(rows, columns, seed).dot(&normal(columns, columns, !seed))
}

/// Row `i` is drawn around centre `i % k`, with a standard deviation of 1.
pub fn blobs<const D: usize>(centres: &[[f64; D]], rows: usize, seed: u64) -> Array2<f64> {
    normal(rows, D, seed)
        + Array2::from_shape_fn((rows, D), |(row, at)| centres[row % centres.len()][at])
}

pub const THREE: [[f64; 2]; 3] = [[0.0, 0.0], [12.0, 0.0], [0.0, 12.0]];

/// Columns named `a`, `b`, `c` and so on.
pub fn columns(values: &Array2<f64>) -> Vec<Column> {
    let named = values.columns().into_iter().zip('a'..);
    named.map(|(column, name)| Column::numbers(name, column.to_vec())).collect()
}

pub fn table(values: &Array2<f64>) -> Table<'static> {
    Table::new(columns(values)).unwrap()
}

pub fn text(name: &str, rows: usize, cell: impl Fn(usize) -> &'static str) -> Column {
    Column::text(name, (0..rows).map(|row| Some(cell(row))).collect())
}

pub fn with_k(k: usize) -> Options {
    Options { k: Some(k.into()), ..Options::default() }
}

pub fn outcome(table: &Table, options: &Options) -> Outcome {
    analyze(table, options, None, &()).unwrap()
}

pub fn analysis(values: &Array2<f64>, options: &Options) -> Analysis {
    outcome(&table(values), options).analysis
}
