//! A captioned table of text, for the terminal and for pages alike.

use std::fmt;

use comfy_table::{CellAlignment, Table, presets};

use crate::text::printable;

/// What stands where a figure is undefined.
pub(super) const UNDEFINED: &str = "–";

/// A table whose figures are already formatted. It displays as aligned, terminal-safe text.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TextTable {
    /// Its heading.
    pub title: String,
    /// How to read it. May be empty.
    pub note: String,
    /// The columns' names.
    pub header: Vec<String>,
    /// How many columns, from the left, hold names rather than figures.
    pub label_columns: usize,
    /// The cells. They may hold the user's own text.
    pub rows: Vec<Vec<String>>,
}

impl TextTable {
    pub(super) fn new(
        title: impl Into<String>,
        labels: &[&str],
        figures: impl IntoIterator<Item = impl ToString>,
    ) -> Self {
        let figures = figures.into_iter().map(|name| name.to_string());
        let header = labels.iter().map(|&name| name.into()).chain(figures).collect();
        Self { title: title.into(), header, label_columns: labels.len(), ..Self::default() }
    }

    pub(super) fn push(&mut self, labels: &[&str], figures: impl IntoIterator<Item = String>) {
        self.rows.push(labels.iter().map(|&name| name.into()).chain(figures).collect());
    }
}

impl fmt::Display for TextTable {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut table = Table::new();
        table.load_preset(presets::NOTHING);
        for row in [&self.header].into_iter().chain(&self.rows) {
            table.add_row(row.iter().map(|cell| printable(cell)));
        }
        for (at, column) in table.column_iter_mut().enumerate() {
            column.set_padding((2, 0));
            if at >= self.label_columns {
                column.set_cell_alignment(CellAlignment::Right);
            }
        }
        writeln!(out, "{}\n{}", printable(&self.title), table.trim_fmt())?;
        self.note.lines().try_for_each(|line| writeln!(out, "  {}", printable(line)))
    }
}
