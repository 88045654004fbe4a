//! Parsing a run of whole records. This is the reader's inner loop, and pieces run in parallel.

use centromap::table::Texts;

use super::records::{Cursor, Fault};
use crate::cells::{Plan, Stray, Style, is_missing_text, plain_number};
use crate::{Decimal, ReadOptions};

/// What all records of a file share.
pub(super) struct Layout<'a> {
    pub delimiter: u8,
    pub plans: Vec<Plan>,
    /// A record may leave out the columns from here on, which have no name.
    pub least_cells: usize,
    pub options: &'a ReadOptions,
}

/// The cells of some records. Rows and lines count from the piece's start.
#[derive(Default)]
pub(super) struct Piece {
    pub rows: usize,
    pub lines: usize,
    pub empty_rows: usize,
    /// The columns of numbers, row by row.
    pub numbers: Vec<f64>,
    /// The columns of text, one by one.
    pub texts: Vec<Texts>,
    /// Text found in columns of numbers, and the column, row and line of each.
    pub strays: Texts,
    pub stray_places: Vec<[usize; 3]>,
    pub spells_na: bool,
}

impl Layout<'_> {
    pub fn parse(&self, text: &str) -> Result<Piece, Fault> {
        let text_columns =
            self.plans.iter().filter(|plan| matches!(plan, Plan::Text { .. })).count();
        let mut piece = Piece {
            numbers: Vec::with_capacity(text.len() / 6),
            texts: vec![Texts::default(); text_columns],
            ..Piece::default()
        };
        let mut cursor = Cursor::new(text, self.delimiter, 0);
        while cursor.find_record() {
            if cursor.rest()[0] != b'#' || !self.skip_comment(&mut cursor) {
                self.parse_record(&mut cursor, &mut piece)?;
                piece.rows += 1;
            }
        }
        Ok(Piece { lines: cursor.line, empty_rows: cursor.empty_rows, ..piece })
    }

    /// Passes a line that starts with `#`, unless it has the cells of a row.
    #[cold]
    fn skip_comment(&self, cursor: &mut Cursor) -> bool {
        let mut after = cursor.clone();
        let Ok(Some(row)) = after.row(self.plans.len() + 1) else { return false };
        let comment = row.cells.len() < self.least_cells
            || row.cell(0) == "#"
            || row.cell(0).starts_with("# ") && row.filled() == 1;
        if comment {
            *cursor = after;
        }
        comment
    }

    #[inline]
    fn parse_record(&self, cursor: &mut Cursor, piece: &mut Piece) -> Result<(), Fault> {
        let line = cursor.line;
        let (mut more, mut text_column) = (true, 0);
        for (column, plan) in self.plans.iter().enumerate() {
            if !more && column < self.least_cells {
                return Err(self.miscounted(line, column));
            }
            if let (true, &Plan::Numbers { style: Style { decimal, .. }, .. }) = (more, plan)
                // Where commas separate cells, one with a decimal comma is quoted.
                && (self.delimiter != b',' || decimal == Some(Decimal::Point))
                && let Some((value, length)) = plain_number(cursor.rest(), decimal)
                && let Some(goes_on) = cursor.end_cell(length)
            {
                piece.numbers.push(value);
                more = goes_on;
                continue;
            }
            let cell;
            (cell, more) = if more { cursor.cell()? } else { Default::default() };
            match plan {
                Plan::Numbers { style, .. } => {
                    piece.push_number(&cell, style, [column, line], self.options)
                }
                Plan::Text { .. } => {
                    piece.texts[text_column].push(if is_missing_text(&cell, self.options) {
                        ""
                    } else {
                        &cell
                    });
                    text_column += 1;
                }
            }
        }
        let (mut cells, mut reach) = (self.plans.len(), 0);
        while more {
            let cell;
            (cell, more) = cursor.cell()?;
            cells += 1;
            reach = if cell.is_empty() { reach } else { cells };
        }
        if reach > 0 { Err(self.miscounted(line, reach)) } else { Ok(()) }
    }

    #[cold]
    fn miscounted(&self, line: usize, cells: usize) -> Fault {
        let columns = self.plans.len();
        let delimiter = char::from(self.delimiter);
        let hint = if cells < columns {
            String::new()
        } else if columns == 1 && delimiter == ',' {
            "; if the commas are decimal marks, pass --delimiter ';'".into()
        } else {
            format!("; a cell that holds {delimiter:?} needs quotes")
        };
        let plural = if cells == 1 { "" } else { "s" };
        Fault { line, cause: format!("the row has {cells} cell{plural}, not {columns}{hint}") }
    }
}

impl Piece {
    fn push_number(
        &mut self,
        cell: &str,
        style: &Style,
        [column, line]: [usize; 2],
        options: &ReadOptions,
    ) {
        let number = Stray::or_number(cell, style, options);
        match number {
            Err(Stray::Na) => self.spells_na = true,
            Err(Stray::Text) => {
                self.strays.push(cell);
                self.stray_places.push([column, self.rows, line]);
            }
            _ => {}
        }
        self.numbers.push(number.unwrap_or(f64::NAN));
    }
}
