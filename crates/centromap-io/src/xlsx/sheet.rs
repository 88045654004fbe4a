//! One sheet's cells, and the delimited text that stands for them.

use std::collections::BTreeMap;

use calamine::DataRef;
use centromap::table::Texts;
use centromap::{Monitor, Result};

use super::{Workbook, damaged};
use crate::cells::{Reading, read};
use crate::expansion::{check_cells, check_expansion};
use crate::{Decimal, ReadOptions};

const SHEET_ROWS: u32 = 1 << 20;
const CELLS_BETWEEN_REPORTS: usize = 1 << 16;

/// The cells of a sheet that are not empty.
#[derive(Default)]
pub(super) struct Sheet {
    /// Row, column, and position in `texts`.
    places: Vec<(u32, u32, usize)>,
    texts: Texts,
}

impl Sheet {
    /// Reads a sheet of a workbook of `stored` bytes.
    pub fn read(
        workbook: &mut Workbook,
        name: &str,
        stored: u64,
        options: &ReadOptions,
        monitor: &dyn Monitor,
    ) -> Result<Self> {
        let mut cells = workbook.worksheet_cells_reader(name).map_err(damaged)?;
        let (mut sheet, mut bytes, last_row) = (Self::default(), 0, cells.dimensions().end.0);
        while let Some(cell) = cells.next_cell().map_err(damaged)? {
            let (row, column) = cell.get_position();
            if row >= SHEET_ROWS {
                return Err(damaged("a cell lies below the last row"));
            }
            let text = cell_text(cell.get_value(), options.decimal);
            if !text.is_empty() {
                bytes += text.len() as u64;
                check_expansion(stored, bytes)?;
                if sheet.places.len().is_multiple_of(CELLS_BETWEEN_REPORTS) {
                    monitor.step("reading", row.min(last_row) as usize, last_row as usize)?;
                }
                sheet.places.push((row, column, sheet.texts.len()));
                sheet.texts.push(&text);
            }
        }
        sheet.places.sort_unstable();
        sheet.places.dedup_by_key(|&mut (row, column, _)| (row, column));
        Ok(sheet)
    }

    pub fn is_empty(&self) -> bool {
        self.places.is_empty()
    }

    /// Whether it is more than a cover sheet: several numbers, or many rows of several cells.
    pub fn has_table(&self) -> bool {
        let numbers = self.texts.iter().flatten().filter(|cell| read(cell) != Reading::Text);
        let wide_rows = self.places.chunk_by(|a, b| a.0 == b.0).filter(|row| row.len() > 1);
        numbers.take(4).count() == 4 || wide_rows.count() >= 20
    }

    /// Tab-separated lines. Empty columns are left out, so a far-off cell costs little.
    pub fn into_text(self, stored: u64) -> Result<Vec<u8>> {
        let mut columns = BTreeMap::new();
        self.places.iter().for_each(|place| _ = columns.insert(place.1, 0));
        columns.values_mut().zip(0..).for_each(|(rank, next)| *rank = next);
        let rows = self.places.chunk_by(|a, b| a.0 == b.0);
        check_cells(stored, rows.clone().count(), columns.len())?;

        // The byte-order mark settles the encoding.
        let (mut text, mut line) = (String::from('\u{feff}'), 0);
        for cells in rows {
            text.extend((line..cells[0].0).map(|_| '\n'));
            line = cells[0].0;
            let mut at = 0;
            for (_, column, cell) in cells {
                text.extend((at..columns[column]).map(|_| '\t'));
                at = columns[column];
                text.push_str(self.texts.get(*cell).unwrap_or_default());
            }
            text.extend((at + 1..columns.len()).map(|_| '\t'));
        }
        Ok(text.into_bytes())
    }
}

fn cell_text(cell: &DataRef, decimal: Option<Decimal>) -> String {
    let of_string = |text: &str| {
        let text = text.replace(['\r', '\n', '\t', '\0'], " ");
        let text = text.trim();
        if text.starts_with('"') {
            format!("\"{}\"", text.replace('"', "\"\""))
        } else {
            text.to_owned()
        }
    };
    match cell {
        DataRef::Empty => String::new(),
        DataRef::Int(value) => value.to_string(),
        DataRef::Float(value) => {
            let mut text =
                if value.abs() >= 1e15 { format!("{value:e}") } else { value.to_string() };
            // A fourth decimal keeps 1.234 from being doubted as a thousands group.
            if value.abs() < 1e15 && text.split_once('.').is_some_and(|(_, tail)| tail.len() == 3) {
                text.push('0');
            }
            // The option is about numbers kept as text, and true numbers must agree with those.
            if decimal == Some(Decimal::Comma) { text.replace('.', ",") } else { text }
        }
        DataRef::Bool(value) => value.to_string(),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
            of_string(text)
        }
        DataRef::SharedString(text) => of_string(text),
        DataRef::DateTime(span) if span.is_duration() => {
            let seconds = (span.as_f64() * 86_400.0).round() as u64;
            format!("{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)
        }
        DataRef::DateTime(moment) => match moment.to_ymd_hms_milli() {
            (year, month, day, 0, 0, 0, _) => format!("{year:04}-{month:02}-{day:02}"),
            (year, month, day, hour, minute, second, _) => {
                format!("{year:04}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
            }
        },
        DataRef::Error(_) => "#N/A".into(),
    }
}
