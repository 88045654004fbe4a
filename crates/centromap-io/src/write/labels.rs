//! Labelled rows as CSV: a line for each row of the table, led by what identifies it.

use std::fmt::Write;

use centromap::model::{Assignment, Model};
use centromap::table::{ColumnView, Table};
use rayon::prelude::*;

const ROWS_AT_ONCE: usize = 8192;
const LABEL_COLUMNS: &[&str] = &["cluster", "cluster_name"];
const ASSIGNMENT_COLUMNS: &[&str] =
    &["cluster", "cluster_name", "distance", "runner_up", "outlier"];

/// The text of `labels.csv`: the `ids` columns or else `row`, then `cluster` and `cluster_name`.
pub fn labels_csv(
    table: &Table,
    ids: &[String],
    labels: &[Option<u32>],
    names: &[String],
) -> Vec<u8> {
    let ids = id_columns(table, ids);
    let clusters = cluster_cells(names.iter());
    let mut csv = header(&ids, LABEL_COLUMNS).into_bytes();
    write_rows(&mut csv, &ids, 0, labels, |line, label| {
        line.push_str(label.map_or(",", |label| &clusters[label as usize]));
    });
    csv
}

/// Writes what `assign` prints, a batch at a time.
#[derive(Debug)]
pub struct AssignmentsCsv<'m> {
    model: &'m Model,
    clusters: Vec<String>,
    /// None until the header has been written.
    rows_written: Option<usize>,
}

impl<'m> AssignmentsCsv<'m> {
    /// Starts a file for rows that `model` labels.
    pub fn new(model: &'m Model) -> Self {
        let clusters = cluster_cells(model.clusters.iter().map(|cluster| &cluster.name));
        Self { model, clusters, rows_written: None }
    }

    /// The lines of one batch. The first batch's begin with the header.
    pub fn lines(&mut self, table: &Table, rows: &[Option<Assignment>]) -> Vec<u8> {
        let ids = id_columns(table, &self.model.recipe.ids);
        let mut csv = Vec::new();
        if self.rows_written.is_none() {
            csv = header(&ids, ASSIGNMENT_COLUMNS).into_bytes();
        }
        let before = self.rows_written.unwrap_or(0);
        write_rows(&mut csv, &ids, before, rows, |line, row| match row {
            Some(Assignment { cluster, distance, runner_up, outlier }) => {
                let runner_up = runner_up.map(|cluster| cluster.to_string()).unwrap_or_default();
                let _ = write!(
                    line,
                    "{},{distance:?},{runner_up},{outlier}",
                    self.clusters[*cluster as usize]
                );
            }
            None => line.push_str(",,,,"),
        });
        self.rows_written = Some(before + rows.len());
        csv
    }
}

/// Those of the named columns that the table has.
fn id_columns<'t>(table: &'t Table, ids: &[String]) -> Vec<ColumnView<'t>> {
    ids.iter().filter_map(|name| table.find(name).ok()).map(|at| table.column(at)).collect()
}

/// Each cluster's number and name, as two cells.
fn cluster_cells<'n>(names: impl Iterator<Item = &'n String>) -> Vec<String> {
    let cells = |(number, name): (usize, &String)| {
        let mut cells = format!("{number},");
        push_text(&mut cells, name);
        cells
    };
    names.enumerate().map(cells).collect()
}

fn header(ids: &[ColumnView], own: &[&str]) -> String {
    // Ours are listed first, so that it is an id column named `cluster` that gets a number.
    let names = own.iter().copied().chain(ids.iter().map(|id| id.name)).map(str::to_owned);
    let mut line = String::from(if ids.is_empty() { "row," } else { "" });
    for name in &Table::distinct_names(&names.collect::<Vec<_>>())[own.len()..] {
        push_text(&mut line, name);
        line.push(',');
    }
    line + &own.join(",") + "\n"
}

fn write_rows<T: Sync>(
    csv: &mut Vec<u8>,
    ids: &[ColumnView],
    before: usize,
    rows: &[T],
    rest: impl Fn(&mut String, &T) + Sync,
) {
    let lines = |(chunk, rows): (usize, &[T])| {
        let mut lines = String::new();
        for (at, row) in (chunk * ROWS_AT_ONCE..).zip(rows) {
            if ids.is_empty() {
                let _ = write!(lines, "{},", before + at + 1);
            }
            for id in ids {
                push_text(&mut lines, &id.cells.text(at).unwrap_or_default());
                lines.push(',');
            }
            rest(&mut lines, row);
            lines.push('\n');
        }
        lines
    };
    let chunks: Vec<String> = rows.par_chunks(ROWS_AT_ONCE).enumerate().map(lines).collect();
    chunks.iter().for_each(|chunk| csv.extend_from_slice(chunk.as_bytes()));
}

/// Writes a cell that no spreadsheet takes for a formula, and no terminal for a command.
fn push_text(line: &mut String, text: &str) {
    let is_formula = |text: &str| text.trim_start().starts_with(['=', '+', '-', '@']);
    let needs_quotes = text.contains([',', ';', '"', '\t', '\r', '\n']);
    if needs_quotes {
        line.push('"');
    }
    if is_formula(text) && !text.parse::<f64>().is_ok_and(f64::is_finite) {
        line.push('\'');
    }
    for letter in text.chars() {
        match letter {
            '"' => line.push_str("\"\""),
            '\t' | '\r' | '\n' => line.push(letter),
            _ => line.push(if letter.is_control() { char::REPLACEMENT_CHARACTER } else { letter }),
        }
    }
    if needs_quotes {
        line.push('"');
    }
}
