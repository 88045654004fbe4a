//! Finding the table between a title above it and totals or footnotes below.

use std::collections::HashSet;

use super::records::Row;
use crate::cells::{Plan, Reading, is_missing_number, read};
use crate::{Decimal, Header, ReadOptions};

/// How far down a header is looked for.
const HEAD_ROWS: usize = 100;
const TOTALS: &[&str] =
    &["total", "totals", "grand total", "sum", "summe", "gesamt", "totaal", "totale"];

const AVERAGES: &[&str] = &["average", "mean", "median", "mittelwert"];

/// Where the table starts among the first rows.
pub(super) enum Start {
    Header(usize),
    Data(usize),
}

fn is_number(cell: &str) -> bool {
    read(cell) != Reading::Text
}

/// The header is the row above the data that has the most words over columns of numbers.
pub(super) fn find_start(rows: &[Row], options: &ReadOptions) -> Start {
    let rows = &rows[..rows.len().min(HEAD_ROWS)];
    let is_word = |cell: &str| !is_number(cell) && !is_missing_number(cell, options);
    let body = &rows[rows.len() / 2..];
    let count = |column, test: &dyn Fn(&str) -> bool| {
        body.iter().filter(|row| test(row.cell(column))).count()
    };
    let width = body.iter().map(Row::reach).max().unwrap_or(0);
    let numeric: Vec<usize> = (0..width)
        .filter(|&column| count(column, &is_number) >= count(column, &is_word).max(1))
        .collect();
    let mut filled: Vec<usize> = body.iter().map(Row::filled).collect();
    filled.sort_unstable();
    let usual = filled[filled.len() / 2];

    let words = |row: &Row| numeric.iter().filter(|&&column| is_word(row.cell(column))).count();
    let is_title = |row: &Row| {
        let lone = row.filled() == 1 && !row.cells.iter().any(|cell| is_number(cell));
        let comment = row.cell(0).starts_with('#') && row.reach() != width;
        comment || (lone && usual >= 3)
    };
    let is_full = |row: &Row| row.filled() * 2 > usual && !is_title(row);
    let is_data = |row: &Row| {
        is_full(row)
            && words(row) == 0
            && row.cells.len() >= usual
            && numeric.iter().any(|&column| is_number(row.cell(column)))
    };
    let first_full = rows.iter().position(is_full).unwrap_or(0);
    if options.header == Some(Header::No) {
        return Start::Data(rows.iter().position(|row| !is_title(row)).unwrap_or(0));
    }
    let Some(data) = rows.iter().position(is_data) else { return Start::Header(first_full) };

    // Of equals, the first wins unless an empty line sets it apart.
    let merit = |at: usize| {
        (words(&rows[at]), rows[at].filled(), rows[at + 1].line == rows[at].line + 1, data - at)
    };
    let candidates = (0..data).filter(|&at| words(&rows[at]) > 0 && !is_title(&rows[at]));
    let numbered =
        options.header == Some(Header::Yes) || numbers_the_columns(&rows[data..], &numeric);
    match candidates.max_by_key(|&at| merit(at)) {
        Some(header) if rows[header].filled() * 2 > usual || !numbered => Start::Header(header),
        _ if numbered => Start::Header(data),
        _ => Start::Data(rows.iter().position(|row| !is_title(row)).unwrap_or(0)),
    }
}

/// Whether the first row names columns 0, 1, 2 as pandas does, or by years or wavelengths.
fn numbers_the_columns(rows: &[Row], numeric: &[usize]) -> bool {
    let values = |row: &Row| -> Vec<f64> {
        let value = |&column: &usize| read(row.cell(column)).under(Some(Decimal::Point));
        numeric.iter().filter_map(value).collect()
    };
    let (first, next): (_, Vec<_>) =
        (values(&rows[0]), rows[1..].iter().take(5).map(values).collect());
    let alone_is = |pattern: &dyn Fn(&[f64]) -> bool| {
        first.len() >= 2 && pattern(&first) && !next.iter().any(|row| pattern(row))
    };
    let rising = |row: &[f64]| row.is_sorted_by(|a, b| a < b);
    let years =
        |row: &[f64]| row.iter().all(|year| year.fract() == 0.0 && (1900.0..2100.0).contains(year));
    let counting = |row: &[f64]| row.iter().zip(0_u32..).all(|(&value, at)| value == f64::from(at));
    let even = |row: &[f64]| row.windows(3).all(|three| three[1] - three[0] == three[2] - three[1]);
    let fractions = next.iter().flatten().any(|value| value.fract() != 0.0);
    (alone_is(&counting) && (fractions || first.len() >= 3))
        || (alone_is(&years) && rising(&first))
        // A row of data is in order by chance once in 40,320 times with 8 columns.
        || (alone_is(&rising) && first.len() >= 8)
        || (alone_is(&|row| rising(row) && even(row)) && first.len() >= 3 && first[0] >= 100.0)
}

/// Whether the row under the header gives units: no number, and words over columns of numbers.
pub(super) fn gives_units(rows: &[Row]) -> bool {
    let [units, data, ..] = rows else { return false };
    let over_numbers =
        || (0..data.cells.len()).filter(|&at| is_number(data.cell(at))).map(|at| units.cell(at));
    let words = over_numbers().filter(|cell| {
        cell.chars().any(char::is_alphabetic) && !is_missing_number(cell, &ReadOptions::default())
    });
    let marked = over_numbers().any(|cell| cell.starts_with(['(', '[']) || cell == "%");
    !units
        .cells
        .iter()
        .any(|cell| cell.starts_with(|first: char| first.is_ascii_digit()) || is_number(cell))
        && (marked || words.collect::<HashSet<_>>().len() >= 2)
}

/// How many of the last rows are footnotes or totals, with a note on each for the user.
pub(super) fn find_footer(rows: &[Row], plans: &[Plan]) -> Vec<&'static str> {
    let mut found = Vec::new();
    for (at, row) in rows.iter().enumerate().skip(1).rev() {
        let text = row.cell(0);
        let lone = |row: &Row| row.reach() == 1;
        // A name with no values beside it is a row of data, unless a gap sets it apart.
        let after_gap = (1..=at)
            .rev()
            .take_while(|&at| lone(&rows[at]))
            .any(|at| rows[at].line > rows[at - 1].line + 1);
        let apart = row.cells.len() == 1
            || after_gap
            || matches!(plans[0], Plan::Numbers { .. })
            || text.contains(": ");
        let prose = text.contains([' ', ':']) && text.contains(char::is_alphabetic);
        if plans.len() > 1 && lone(row) && apart && (prose || text == "```") {
            found.push("a footnote");
        } else if is_total(row, &rows[..at], plans) {
            found.push("a row of totals or averages");
        } else {
            break;
        }
    }
    found
}

/// Whether a row is labelled as an average, or as a total that is large enough: Total is a company.
fn is_total(row: &Row, above: &[Row], plans: &[Plan]) -> bool {
    let label = row
        .cells
        .iter()
        .find(|cell| !cell.is_empty())
        .map(|cell| cell.trim_end_matches(':').to_lowercase());
    let adds_up = |(column, plan): (usize, &Plan)| {
        let Plan::Numbers { style, .. } = plan else { return None };
        let value = |row: &Row| read(style.bare(row.cell(column))).under(style.decimal);
        let sum: f64 = above.iter().filter_map(value).sum();
        Some(value(row)?.abs() >= 0.99 * sum.abs())
    };
    let is_among = |labels: &[&str]| label.as_deref().is_some_and(|label| labels.contains(&label));
    is_among(AVERAGES)
        || is_among(TOTALS) && {
            let checks: Vec<bool> = plans.iter().enumerate().filter_map(adds_up).collect();
            checks.iter().filter(|&&passed| passed).count() * 2 >= checks.len()
        }
}
