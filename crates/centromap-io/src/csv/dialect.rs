//! Finding what separates the cells.

use centromap::table::limits::MAX_COLUMNS;
use centromap::{Error, Result};

use super::records::{Cursor, Row};
use crate::cells::{Reading, read};

/// In order of preference. Commas come last, since they also stand inside numbers.
const DELIMITERS: [u8; 4] = *b"\t;|,";
const SAMPLE_ROWS: usize = 100;
pub(super) const SAMPLE_CELLS: usize = 200_000;

/// The first rows: `most` of them, or fewer if they are very wide. A fault ends them early.
pub(super) fn first_rows(mut cursor: Cursor, most: usize) -> Vec<Row> {
    let (mut rows, mut cells) = (Vec::new(), 0);
    while rows.len() < most && (cells < SAMPLE_CELLS || rows.len() < 3) {
        let Ok(Some(row)) = cursor.row(MAX_COLUMNS + 1) else { break };
        cells += row.cells.len();
        rows.push(row);
    }
    rows
}

/// The delimiter that a first line such as `sep=;` declares, as Excel reads it.
pub(super) fn declared(text: &str) -> Option<char> {
    match text.strip_prefix("sep=")?.as_bytes() {
        [delimiter, b'\r' | b'\n', ..] => Some(char::from(*delimiter)),
        _ => None,
    }
}

pub(super) fn checked(delimiter: char) -> Result<u8> {
    if matches!(delimiter, '"' | '\r' | '\n' | '.' | '-' | '+')
        || delimiter.is_alphanumeric()
        || !delimiter.is_ascii()
    {
        return Err(Error::Usage(format!("{delimiter:?} cannot be the delimiter")));
    }
    Ok(delimiter as u8)
}

/// The delimiter that gives the most rows the same number of cells.
pub(super) fn guess(text: &str) -> u8 {
    let sample = |delimiter| {
        let mut rows = first_rows(Cursor::new(text, delimiter, 1), SAMPLE_ROWS);
        rows.retain(|row| !row.cell(0).starts_with('#') || row.cells.len() > 1);
        rows
    };
    let (mut best, mut best_share) = (None, 0.0);
    for delimiter in DELIMITERS {
        let rows = sample(delimiter);
        // Rows may or may not end in a delimiter.
        let mut widths: Vec<usize> =
            rows.iter().map(|row| row.cells.len()).filter(|&width| width > 1).collect();
        widths.sort_unstable();
        let Some(&usual) = widths.get(widths.len() / 2) else { continue };
        let fitting = rows.iter().filter(|row| {
            row.cells.len() == usual
                || row.reach() == usual
                || row.reach() + 1 == usual && row.cells.len() > 1
        });
        let share = fitting.count() as f64 / rows.len() as f64;
        if share > best_share {
            (best, best_share) = (Some(delimiter), share);
        }
    }
    if best_share < 0.5 && is_spaced_numbers(&sample(b' ')) { b' ' } else { best.unwrap_or(b',') }
}

/// Whether the rows are numbers separated by spaces, as NumPy and many instruments write them.
fn is_spaced_numbers(rows: &[Row]) -> bool {
    let rows: Vec<&Row> = rows.iter().filter(|row| !row.cell(0).starts_with('#')).collect();
    let Some(last) = rows.last() else { return false };
    let numbers = last.cells.iter().filter(|cell| read(cell) != Reading::Text).count();
    numbers >= 2 && rows.iter().all(|row| row.reach() == last.reach())
}
