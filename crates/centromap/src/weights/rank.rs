//! All four scores of a table's own columns against its known classes.

use indexmap::IndexMap;
use serde::Serialize;

use super::classes::Classes;
use super::feature::{Feature, Source};
use super::{correlation, information, measure_columns, relief};
use crate::options::Options;
use crate::prepare::{Decision, Role, decide};
use crate::table::{Cells, ColumnView, Table};
use crate::{Error, Monitor, Result, notes, threads};

/// With no more values than this, text is taken as categories even if it looks like ids or prose.
const FEW_VALUES: usize = 5;

/// One column's raw scores.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct ColumnScores {
    /// From 0 to 1.
    pub correlation: f64,
    /// From 0 to 1.
    pub gain_ratio: f64,
    /// In bits.
    pub info_gain: f64,
    /// From −1 to 1.
    pub relief: f64,
}

/// How much each column tells about the classes. In JSON it is just `columns`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(transparent)]
pub struct Ranking {
    /// The scores, in the table's order.
    pub columns: IndexMap<String, ColumnScores>,
    /// The name of the class column.
    #[serde(skip)]
    pub class: String,
    /// How many classes occur.
    #[serde(skip)]
    pub classes: usize,
    /// How many rows have a class.
    #[serde(skip)]
    pub rows: usize,
    /// What was left out or sampled.
    #[serde(skip)]
    pub warnings: Vec<String>,
}

/// Scores every numeric and nominal column against the class, missing cells and all.
///
/// Of the options, it reads `class`, `use_columns`, `ignore`, `seed` and `threads`.
pub fn rank(table: &Table, options: &Options, monitor: &dyn Monitor) -> Result<Ranking> {
    threads::run(options.threads, || rank_here(table, options, monitor))?
}

fn rank_here(table: &Table, options: &Options, monitor: &dyn Monitor) -> Result<Ranking> {
    let decisions = decide(table, &options.selection())?;
    let class = decisions.iter().position(|column| column.role == Role::Class);
    let class = table.column(class.ok_or_else(|| {
        Error::Usage("columns are ranked against known classes; name them with --class".into())
    })?);
    let mut warnings = table.notes.clone();
    let classes = known_classes(table, class, &mut warnings)?;
    let source = TableColumns(scored_columns(table, options, &decisions, &mut warnings)?);

    let measure = |feature: &Feature, classes: &Classes| {
        Ok((correlation::score(feature, classes), information::of(feature, classes, monitor)?))
    };
    let (measures, measured) = measure_columns(&source, &classes, options.seed, monitor, measure)?;
    let (reliefs, probed) = relief::scores(&source, &classes, options.seed, monitor)?;
    for (scores, rows) in [("correlation and the gains", measured), ("ReliefF", probed)] {
        if rows < classes.len() {
            let all = classes.len();
            warnings.push(format!("a seeded sample of {rows} of the {all} rows gave {scores}"));
        }
    }
    let scores = measures.into_iter().zip(reliefs).map(|((correlation, information), relief)| {
        let (gain_ratio, info_gain) = (information.ratio, information.gain);
        ColumnScores { correlation, gain_ratio, info_gain, relief }
    });
    Ok(Ranking {
        columns: source.0.iter().map(|column| column.name.to_owned()).zip(scores).collect(),
        class: class.name.to_owned(),
        classes: classes.sizes.len(),
        rows: classes.len(),
        warnings,
    })
}

fn known_classes(table: &Table, class: ColumnView, warnings: &mut Vec<String>) -> Result<Classes> {
    let (name, codes) = (class.name, class.cells.to_categories());
    let labelled = (0..table.rows()).filter_map(|row| Some((row, codes.code(row)? as u32)));
    let classes = Classes::new(labelled, table.weights());
    let (count, rows) = (classes.sizes.len(), classes.len());
    if count < 2 {
        return Err(Error::Input(format!(
            "ranking needs two classes or more, and column {name:?} has {count}"
        )));
    }
    warnings.extend(notes::on_classes(name, count, rows));
    match class.cells.missing() {
        0 => {}
        missing => warnings.push(format!("rows left out for having no class: {missing}")),
    }
    Ok(classes)
}

fn scored_columns<'t>(
    table: &'t Table,
    options: &Options,
    decisions: &[Decision],
    warnings: &mut Vec<String>,
) -> Result<Vec<ColumnView<'t>>> {
    let ignored: Vec<usize> =
        options.ignore.iter().map(|name| table.find(name)).collect::<Result<_>>()?;
    let wanted = |&(at, decision): &(usize, &Decision)| match decision.role {
        Role::Class => false,
        role => role == Role::Feature || options.use_columns.is_empty() && !ignored.contains(&at),
    };
    let mut columns = Vec::new();
    for (at, Decision { name, role, reason, .. }) in decisions.iter().enumerate().filter(wanted) {
        let column = table.column(at);
        let scored = match column.cells {
            Cells::Numbers(numbers) => {
                if let Some(row) = numbers.iter().position(f64::is_infinite) {
                    let row = row + 1;
                    return Err(Error::Input(format!(
                        "column {name:?} holds infinity in data row {row}"
                    )));
                }
                true
            }
            Cells::Categories(categories) => {
                matches!(role, Role::Feature | Role::Category)
                    || categories.counts().iter().filter(|&&count| count > 0).count() <= FEW_VALUES
            }
            Cells::Text(_) | Cells::Dates(_) => false,
        };
        if !scored {
            warnings.push(format!("column {name:?} is not scored: {reason}"));
            continue;
        }
        if *role == Role::Id {
            warnings.push(format!("column {name:?} looks like {reason}; --ignore leaves it out"));
        }
        columns.push(column);
    }
    if columns.is_empty() {
        return Err(Error::Input("there is no numeric or nominal column to rank".into()));
    }
    Ok(columns)
}

struct TableColumns<'t>(Vec<ColumnView<'t>>);

impl Source for TableColumns<'_> {
    fn columns(&self) -> usize {
        self.0.len()
    }

    fn read(&self, column: usize, rows: &[usize]) -> Feature {
        let cells = self.0[column].cells;
        if let Some(numbers) = cells.numbers() {
            return Feature {
                cells: rows.iter().map(|&row| numbers.get(row)).collect(),
                categories: None,
            };
        }
        let categories = cells.to_categories();
        let code = |&row: &usize| categories.code(row).map_or(f64::NAN, |code| code as f64);
        Feature {
            cells: rows.iter().map(code).collect(),
            categories: Some(categories.levels.len()),
        }
    }
}
