//! What a column is, judged by itself: a measure, a flag, categories, an id or of no use.

use super::Summary;
use super::identifiers::{self, Place, is_unnamed, names_an_identifier, words};
use crate::table::{Cells, ColumnView, Numbers, Table};

/// The fewest rows over which two or three distinct whole numbers are taken for a flag or code.
const FLAG_ROWS: usize = 30;
/// A column named like an identifier still describes clusters if it has no more values than this.
const FEW_CODES: usize = 30;
const PROSE_NAMES: &[&str] =
    &["comment", "comments", "note", "notes", "remark", "remarks", "description"];

const DATE_NAMES: &[&str] = &[
    "date",
    "datetime",
    "datum",
    "timestamp",
    "dob",
    "born",
    "birthday",
    "joined",
    "created",
    "updated",
    "signup",
    "hired",
];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Nature {
    Measure,
    Flag,
    Category,
    /// Numbers but for a few cells.
    Flawed,
    /// An identifier by its values alone, and so a measure if the table has nothing else.
    Numbering(&'static str),
    Id(&'static str),
    Constant,
    Empty,
    Useless(&'static str),
}

/// A column's nature, and how many of its cells are missing.
pub(super) fn judge(table: &Table, at: usize, summary: &Summary) -> (Nature, usize) {
    let column = table.column(at);
    let missing = match column.cells {
        Cells::Numbers(_) => table.rows() - summary.count,
        cells => cells.missing(),
    };
    let nature = match column.cells {
        _ if missing == table.rows() => Nature::Empty,
        _ if table.matrix().is_some() => Nature::Measure,
        Cells::Numbers(numbers) => of_numbers(column.name, Place::of(table, at), numbers, summary),
        _ => of_text(column, missing),
    };
    (nature, missing)
}

fn of_numbers(name: &str, place: Place, numbers: Numbers, summary: &Summary) -> Nature {
    if summary.min == summary.max {
        return Nature::Constant;
    }
    // Sums and notes that someone typed beside a spreadsheet's table.
    if is_unnamed(name) && summary.count * 10 < numbers.len() {
        return Nature::Useless("unnamed and almost empty");
    }
    let present = || numbers.iter().filter(|x| !x.is_nan());
    if holds_dates(name, summary) {
        return Nature::Useless("dates");
    }
    if !present().all(|x| x == x as i64 as f64) {
        return Nature::Measure;
    }
    let mut distinct = Vec::new();
    for value in present() {
        if !distinct.contains(&value) {
            distinct.push(value);
        }
        if distinct.len() > FEW_CODES {
            break;
        }
    }
    let repeats = distinct.len() <= FEW_CODES && distinct.len() * 2 <= summary.count;
    if distinct.len() <= 3 && numbers.len() >= FLAG_ROWS {
        Nature::Flag
    } else if names_an_identifier(name) {
        if repeats {
            Nature::Useless("a code, by its name")
        } else {
            Nature::Id("an identifier, by its name")
        }
    } else {
        identifiers::by_values(name, place, numbers, summary)
            .map_or(Nature::Measure, Nature::Numbering)
    }
}

/// Whether numbers stand for dates: the name says so, and the range is that of a spreadsheet's day
/// numbers, of dates like 20240131, or of Unix times.
fn holds_dates(name: &str, summary: &Summary) -> bool {
    let words = words(name);
    let says = |list: &[&str]| words.iter().any(|word| list.contains(&word.as_str()));
    let ranges = [1e4..6e4, 1.9e7..2.1e7, 5e8..5e9, 5e11..5e12];
    let plausible =
        ranges.iter().any(|range| range.contains(&summary.min) && range.contains(&summary.max));
    plausible && says(DATE_NAMES) && !says(&["to", "since", "per"])
}

fn of_text(column: ColumnView, missing: usize) -> Nature {
    let cells = column.cells;
    let present = cells.len() - missing;
    let distinct = match cells {
        Cells::Dates(_) => return Nature::Useless("dates"),
        Cells::Categories(categories) => {
            categories.counts().iter().filter(|&&rows| rows > 0).count()
        }
        _ => present,
    };
    let named_id = names_an_identifier(column.name);
    if column.flaw.is_some() && !named_id {
        return Nature::Flawed;
    }
    let sample: Vec<_> = (0..cells.len()).filter_map(|row| cells.text(row)).take(200).collect();
    let wordy =
        sample.iter().map(|cell| cell.split_whitespace().count()).sum::<usize>() > 4 * sample.len();
    let named_prose =
        words(column.name).last().is_some_and(|last| PROSE_NAMES.contains(&last.as_str()));
    let varied = distinct == present || (distinct * 2 > present && distinct > FEW_CODES);
    let sparse = missing > present;
    if distinct == 1 && !(named_id && present == 1) {
        Nature::Constant
    } else if named_id && (varied || distinct > FEW_CODES) {
        Nature::Id("an identifier, by its name")
    } else if named_prose || (varied && (wordy || sparse)) || (wordy && sparse) {
        Nature::Useless("free text")
    } else if varied {
        Nature::Id("an identifier: different in most rows")
    } else {
        Nature::Category
    }
}
