//! Joining parsed pieces into columns.

use centromap::Result;
use centromap::table::Table;
use rayon::prelude::*;

use super::piece::Piece;
use super::records::Fault;
use crate::ReadOptions;
use crate::cells::{Builder, Plan, finish_all};
use crate::text::at_line;

/// Columns of numbers that share a cache line in a piece, and so are copied by one task.
const NEIGHBOURS: usize = 8;

pub(super) struct Gathered {
    builders: Vec<Builder>,
    spells_na: bool,
    empty_rows: usize,
    pub rows: usize,
    /// The line on which the next piece starts.
    pub line: usize,
    pub notes: Vec<String>,
}

impl Gathered {
    pub fn new(names: Vec<String>, plans: &[Plan], line: usize) -> Self {
        let builder = |(name, plan): (String, &Plan)| Builder::new(name, plan.clone());
        let builders = names.into_iter().zip(plans).map(builder).collect();
        Self { builders, spells_na: false, empty_rows: 0, rows: 0, line, notes: Vec::new() }
    }

    pub fn add(&mut self, parsed: Vec<Result<Piece, Fault>>) -> Result<()> {
        let mut pieces = Vec::new();
        for piece in parsed {
            let piece = piece.map_err(|fault| at_line(self.line + fault.line, fault.cause))?;
            for (&[column, row, line], cell) in
                piece.stray_places.iter().zip(piece.strays.iter().flatten())
            {
                self.builders[column].note_text(self.rows + row, self.line + line, cell);
            }
            self.spells_na |= piece.spells_na;
            self.empty_rows += piece.empty_rows;
            self.rows += piece.rows;
            self.line += piece.lines;
            pieces.push(piece);
        }
        let (mut numbers, texts): (Vec<_>, Vec<_>) = self
            .builders
            .iter_mut()
            .partition(|builder| matches!(builder.plan, Plan::Numbers { .. }));
        let width = numbers.len();
        numbers.par_chunks_mut(NEIGHBOURS).enumerate().for_each(|(group, builders)| {
            for piece in &pieces {
                for (column, builder) in (group * NEIGHBOURS..).zip(builders.iter_mut()) {
                    builder.values.extend(piece.numbers.chunks_exact(width).map(|row| row[column]));
                }
            }
        });
        texts.into_par_iter().enumerate().for_each(|(column, builder)| {
            pieces.iter().for_each(|piece| builder.texts.append(&piece.texts[column]));
        });
        Ok(())
    }

    pub fn reserve(&mut self, rows: usize) {
        for builder in self.builders.iter_mut().filter(|builder| !builder.values.is_empty()) {
            // If there is no room, the check on the table's size will soon say so.
            _ = builder.values.try_reserve_exact(rows.saturating_sub(self.rows));
        }
    }

    pub fn take(&mut self, options: &ReadOptions) -> Result<Table<'static>> {
        let mut table =
            Table::new(finish_all(&mut self.builders, "line", self.spells_na, options))?;
        table.notes = std::mem::take(&mut self.notes);
        match std::mem::take(&mut self.empty_rows) {
            0 => {}
            1 => table
                .notes
                .push("1 empty row was left out, and gets no line among the labels".into()),
            count => table.notes.push(format!(
                "{count} empty rows were left out, and get no line among the labels"
            )),
        }
        self.rows = 0;
        Ok(table)
    }
}
