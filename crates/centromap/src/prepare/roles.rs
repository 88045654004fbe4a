//! Deciding what each column is for.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use strum::Display;

use super::identifiers::{self, Place, is_unnamed, names_an_identifier, words};
use super::{Categories, Selection, Summary};
use crate::table::{Categorical, Cells, ColumnView, Numbers, Table};
use crate::{Error, Result};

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

/// What a column is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Role {
    /// It is clustered on.
    Feature,
    /// It describes the clusters without shaping them.
    Category,
    /// It holds the known classes.
    Class,
    /// It identifies rows.
    Id,
    /// It plays no part.
    Skipped,
}

/// A column's role, and why.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Decision {
    /// The column's name.
    pub name: String,
    /// What it is for.
    pub role: Role,
    /// A few words, such as "a running number".
    pub reason: String,
    /// How many of its cells are missing.
    pub missing: usize,
}

/// What a column is, judged by itself.
#[derive(Clone, Copy, PartialEq)]
enum Nature {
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

/// What the user said about a column.
#[derive(Clone, Copy, PartialEq)]
enum Wish {
    Nothing,
    Use,
    Ignore,
    Class,
}

pub(super) fn decide(
    table: &Table,
    selection: &Selection,
    summaries: &[Summary],
) -> Result<Vec<Decision>> {
    let wishes = wishes(table, selection)?;
    let bare = table.matrix().is_some();
    let judge = |at: usize| {
        let column = table.column(at);
        let missing = match column.cells {
            Cells::Numbers(_) => table.rows() - summaries[at].count,
            cells => cells.missing(),
        };
        let nature = match column.cells {
            _ if missing == table.rows() => Nature::Empty,
            _ if bare => Nature::Measure,
            Cells::Numbers(numbers) => {
                of_numbers(column.name, Place::of(table, at), numbers, &summaries[at])
            }
            _ => of_text(column, missing),
        };
        (nature, missing)
    };
    let judged: Vec<(Nature, usize)> = (0..table.width()).into_par_iter().map(judge).collect();

    let free = || judged.iter().zip(&wishes).filter(|(_, wish)| **wish == Wish::Nothing);
    let count = |nature| free().filter(|((other, _), _)| *other == nature).count();
    let (measures, flags, named) =
        (count(Nature::Measure), count(Nature::Flag), count(Nature::Category));
    let mostly_flags = flags > measures;
    let (numeric, categories) =
        if mostly_flags { (measures + flags, named) } else { (measures, named + flags) };
    let use_categories =
        selection.categories.map_or(categories > 3 * numeric, |wanted| wanted == Categories::Use);
    let automatic = selection.use_columns.is_empty();

    let decision = |at: usize| {
        let (column, (nature, missing)) = (table.column(at), judged[at]);
        let refuse = |what| {
            Err(Error::Input(format!("column {:?} cannot be a feature: it {what}", column.name)))
        };
        let flaw = || Err(Error::Input(column.flaw.unwrap_or_default().to_owned()));
        let (role, reason) = match (wishes[at], nature) {
            (Wish::Class, _) => (Role::Class, "the known classes"),
            (Wish::Ignore, _) => (Role::Skipped, "named in --ignore"),
            (Wish::Use, Nature::Empty) => return refuse("is empty"),
            (Wish::Use, _) if matches!(column.cells, Cells::Dates(_)) => {
                return refuse("holds dates");
            }
            (Wish::Use, _) if column.flaw.is_some() => return flaw(),
            (Wish::Use, _) => (Role::Feature, "named in --use"),
            (_, Nature::Flawed) if automatic => return flaw(),
            (_, Nature::Measure) if automatic => (Role::Feature, "numeric"),
            (_, Nature::Measure | Nature::Flawed) => (Role::Skipped, "not named in --use"),
            (_, Nature::Flag) if automatic && mostly_flags => {
                (Role::Feature, "a flag or code, like most columns")
            }
            (_, Nature::Flag) if automatic && use_categories => {
                (Role::Feature, "a flag or code, used")
            }
            (_, Nature::Flag) => (Role::Category, "a flag or code"),
            (_, Nature::Category) if automatic && use_categories => {
                (Role::Feature, "categories, used")
            }
            (_, Nature::Category) => (Role::Category, "categories"),
            (_, Nature::Numbering(_)) if automatic && numeric + categories == 0 => {
                (Role::Feature, "numeric")
            }
            (_, Nature::Numbering(reason) | Nature::Id(reason)) => (Role::Id, reason),
            (_, Nature::Constant) => (Role::Skipped, "constant"),
            (_, Nature::Empty) => (Role::Skipped, "empty"),
            (_, Nature::Useless(reason)) => (Role::Skipped, reason),
        };
        let reason = column.unit.map_or(reason.into(), |unit| format!("{reason}, in {unit}"));
        Ok(Decision { name: column.name.to_owned(), role, reason, missing })
    };
    (0..table.width()).map(decision).collect()
}

fn wishes(table: &Table, selection: &Selection) -> Result<Vec<Wish>> {
    let mut wishes = vec![Wish::Nothing; table.width()];
    let lists = [
        (selection.class.as_slice(), Wish::Class),
        (&selection.use_columns, Wish::Use),
        (&selection.ignore, Wish::Ignore),
    ];
    for (names, wish) in lists {
        for name in names {
            let at = table.find(name)?;
            if wishes[at] != Wish::Nothing && wishes[at] != wish {
                return Err(Error::Usage(format!(
                    "column {name:?} can be named in only one of --class, --use and --ignore"
                )));
            }
            wishes[at] = wish;
        }
    }
    let own_class = table.default_class().filter(|_| selection.class.is_none());
    if let Some(at) = own_class.filter(|&at| wishes[at] == Wish::Nothing) {
        wishes[at] = Wish::Class;
    }
    Ok(wishes)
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
        Cells::Categories(categories) => levels_in_use(categories),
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

fn levels_in_use(categories: &Categorical) -> usize {
    categories.counts().iter().filter(|&&count| count > 0).count()
}

/// The refusal of a table without features, which says what became of its columns.
pub(super) fn nothing_to_cluster(columns: &[Decision]) -> Error {
    let fate = |column: &Decision| format!("{:?}: {}", column.name, column.reason);
    let mut fates: Vec<String> = columns.iter().take(8).map(fate).collect();
    if columns.len() > fates.len() {
        fates.push(format!("and {} more", columns.len() - fates.len()));
    }
    Error::Input(format!(
        "no column can be clustered on ({}); name the features with --use",
        fates.join("; ")
    ))
}
