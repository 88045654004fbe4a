//! From cells of text to typed columns.

mod builder;
mod number;
mod plan;
mod short;
mod unit;

use centromap::Result;
use centromap::ndarray::Array2;
use centromap::table::{Column, Table, Texts};

pub(crate) use builder::{BAD_CELL_ADVICE, Builder, Stray, finish_all};
pub(crate) use number::{Reading, plain_number, read};
pub(crate) use plan::{Plan, Style, plan};

use crate::ReadOptions;

/// How many of a column's cells its plan is made from.
pub(crate) const SAMPLE_ROWS: usize = 2000;

/// Reads a column of strings as a CSV file's column would be read: `"$1,200"` is a number.
pub fn text_column(name: impl Into<String>, texts: Texts, options: &ReadOptions) -> Column {
    let name = name.into();
    let sample = texts.iter().flatten().map(str::trim).take(SAMPLE_ROWS).collect();
    let plan = plan(std::slice::from_ref(&name), &[sample], b'\t', options).remove(0);
    let mut builder = Builder::new(name, plan);
    for (row, cell) in texts.iter().enumerate() {
        builder.push(cell.unwrap_or_default().trim(), row + 1, options);
    }
    builder.finish("data row", false, options)
}

/// A column of numbers, less those that the options say mean "missing".
pub fn number_column(
    name: impl Into<String>,
    mut values: Vec<f64>,
    options: &ReadOptions,
) -> Column {
    blank_missing(&mut values, options);
    Column::numbers(name, values)
}

/// A bare array, less the numbers that the options say mean "missing".
pub fn array_table(mut values: Array2<f64>, options: &ReadOptions) -> Result<Table<'static>> {
    blank_missing(&mut values, options);
    let mut table = Table::from_matrix(values)?;
    table.missing_spellings.clone_from(&options.missing);
    Ok(table)
}

/// Whether a cell means "missing" even in a column of text. `NA` and `None` can be names there.
pub(crate) fn is_missing_text(cell: &str, options: &ReadOptions) -> bool {
    matches!(
        cell,
        "" | "?"
            | "N/A"
            | "n/a"
            | "#N/A"
            | "NaN"
            | "nan"
            | "NULL"
            | "null"
            | "<NA>"
            | "\\N"
            | "NaT"
    ) || options.missing.iter().any(|spelling| spelling == cell)
}

/// Whether a cell means "missing" in a column of numbers.
pub(crate) fn is_missing_number(cell: &str, options: &ReadOptions) -> bool {
    const SPELLINGS: &[&str] = &[
        "na",
        "n/a",
        "n.a.",
        "n.a",
        "nan",
        "-nan",
        "null",
        "(null)",
        "none",
        "nil",
        "missing",
        "unknown",
        "undefined",
        "blank",
        "(blank)",
        "not available",
        "no data",
        "n.d.",
        "n/d",
        "nd",
        "k.a.",
        "-",
        "--",
        "---",
        "–",
        "—",
        ".",
        "..",
        "...",
        "#na",
        "#n/a",
        "#nv",
        "#div/0!",
        "#value!",
        "#ref!",
        "#num!",
        "#name?",
        "#null!",
    ];
    is_missing_text(cell, options)
        || SPELLINGS.iter().any(|spelling| spelling.eq_ignore_ascii_case(cell))
}

/// Turns into NaN the numbers that the user says mean "missing", such as -999.
pub(crate) fn blank_missing<'a>(
    values: impl IntoIterator<Item = &'a mut f64>,
    options: &ReadOptions,
) {
    let mut codes: Vec<f64> =
        options.missing.iter().filter_map(|spelling| spelling.trim().parse().ok()).collect();
    // Single precision rounds -999.9 and 1e20. It rounds 99999999 too, but to a likely value.
    let rounded = codes.iter().filter(|code| code.fract() != 0.0 || code.abs() >= 1e16);
    codes.extend(rounded.map(|&code| f64::from(code as f32)).collect::<Vec<_>>());
    if !codes.is_empty() {
        values
            .into_iter()
            .filter(|value| codes.contains(value))
            .for_each(|value| *value = f64::NAN);
    }
}
