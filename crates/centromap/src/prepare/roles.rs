//! Deciding what each column is for.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use strum::Display;

use super::nature::{Nature, judge};
use super::{Categories, Selection, Summary};
use crate::explain::words::listed;
use crate::table::{Cells, Table};
use crate::{Error, Result};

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
    let judged: Vec<(Nature, usize)> =
        summaries.par_iter().enumerate().map(|(at, summary)| judge(table, at, summary)).collect();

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

/// The refusal of a table without features, which says what became of its columns.
pub(super) fn nothing_to_cluster(columns: &[Decision]) -> Error {
    let fate = |column: &Decision| format!("{:?} ({})", column.name, column.reason);
    let fates = listed(&columns.iter().map(fate).collect::<Vec<_>>(), 8);
    Error::Input(format!("no column can be clustered on: {fates}; name the features with --use"))
}
