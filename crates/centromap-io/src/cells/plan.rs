//! Deciding from a sample which columns are numbers, and which decimal mark they use.

use std::collections::HashMap;

use centromap::prepare::names_an_identifier;
use rayon::prelude::*;

use super::{Reading, is_missing_number, read, unit};
use crate::{Decimal, ReadOptions};

/// Whole numbers of these lengths are keys: too long for a float to hold, yet no larger than keys get.
const KEY_DIGITS: std::ops::RangeInclusive<usize> = 16..=24;

/// How a column's cells are read.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Plan {
    Numbers { style: Style, demanded: bool },
    Text { demanded: bool },
}

/// How a column's numbers are written.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Style {
    /// While it is unknown, a cell that depends on it is refused.
    pub decimal: Option<Decimal>,
    pub unit: Option<String>,
}

impl Style {
    /// A trimmed cell less the column's unit.
    pub fn bare<'c>(&self, cell: &'c str) -> &'c str {
        self.unit.as_ref().map_or(cell, |unit| unit::without(unit, cell))
    }
}

/// What a column's sample shows.
#[derive(Default)]
struct Evidence {
    numbers: usize,
    words: usize,
    words_vary: bool,
    /// Cells that are numbers under one mark alone.
    point: usize,
    comma: usize,
    /// Cells like `1.234`, and like `1,234`.
    doubtful_points: usize,
    doubtful_commas: usize,
    /// Bare whole numbers from 100 to 999.
    hundreds: usize,
    /// Whole numbers that would not be written back as they are: `00123`, or 19 digits.
    codes: usize,
    unit: Option<String>,
}

impl Evidence {
    fn of(name: &str, cells: &[&str], options: &ReadOptions) -> Self {
        let is_id = names_an_identifier(name);
        let unit = if is_id { None } else { unit::shared(cells, options) };
        let mut found = Self::default();
        let padded_from = if is_id { 2 } else { 4 };
        let mut first_word = None;
        for &cell in cells {
            let cell = unit.as_ref().map_or(cell, |unit| unit::without(unit, cell));
            let reading = read(cell);
            found.numbers += usize::from(reading != Reading::Text);
            match reading {
                Reading::Text if is_missing_number(cell, options) => {}
                Reading::Text => {
                    found.words += 1;
                    found.words_vary |= *first_word.get_or_insert(cell) != cell;
                }
                Reading::Only(Decimal::Point, _) => found.point += 1,
                Reading::Only(Decimal::Comma, _) => found.comma += 1,
                Reading::Doubtful { .. } if cell.contains(',') => found.doubtful_commas += 1,
                Reading::Doubtful { .. } => found.doubtful_points += 1,
                Reading::Either(value) => {
                    let padded = cell.starts_with('0') && cell.len() >= padded_from;
                    let bare = cell.bytes().all(|byte| byte.is_ascii_digit());
                    found.hundreds += usize::from((100.0..1000.0).contains(&value.abs()));
                    found.codes +=
                        usize::from(bare && (padded || KEY_DIGITS.contains(&cell.len())));
                }
            }
        }
        Self { unit, ..found }
    }

    fn is_numeric(&self) -> bool {
        let fractions = self.point + self.comma + self.doubtful_points + self.doubtful_commas;
        // One word among measurements stands for "missing", however often it comes.
        let mostly = self.numbers >= self.words || (!self.words_vary && fractions >= 3);
        mostly && (self.codes == 0 || fractions > 0)
    }

    fn decimal(&self) -> Option<Decimal> {
        majority(self.point, self.comma)
    }

    /// Beside 214 and 987, 12.669 is in thousands: fractions would not all have 0 or 3 digits.
    fn decimal_by_grouping(&self) -> Option<Decimal> {
        let telling = self.hundreds >= 3 && self.doubtful_points + self.doubtful_commas >= 3;
        majority(self.doubtful_commas, self.doubtful_points).filter(|_| telling)
    }
}

fn majority(point: usize, comma: usize) -> Option<Decimal> {
    (point + comma > 0).then_some(if point >= comma { Decimal::Point } else { Decimal::Comma })
}

/// Plans each column from its name and first cells.
pub(crate) fn plan(
    names: &[String],
    samples: &[Vec<&str>],
    delimiter: u8,
    options: &ReadOptions,
) -> Vec<Plan> {
    let evidence =
        names.par_iter().zip(samples).map(|(name, cells)| Evidence::of(name, cells, options));
    let evidence: Vec<Evidence> = evidence.collect();
    let shown_by = |opinion: fn(&Evidence) -> Option<Decimal>| {
        let numeric = || evidence.iter().filter(|column| column.is_numeric());
        let is_shown = |&mark: &Decimal| numeric().any(|column| opinion(column) == Some(mark));
        [Decimal::Point, Decimal::Comma].into_iter().filter(is_shown).collect::<Vec<_>>()
    };
    let mut marks = shown_by(Evidence::decimal);
    if marks.is_empty() {
        marks = shown_by(Evidence::decimal_by_grouping);
    }

    let key = |name: &String| name.split_whitespace().collect::<String>().to_lowercase();
    let known = options.known.iter().map(|(name, numeric)| (name, *numeric));
    let demands = known.chain(options.numbers.iter().map(|name| (name, true)));
    let exact: HashMap<&String, bool> = demands.clone().collect();
    let loose: HashMap<String, bool> =
        demands.map(|(name, numeric)| (key(name), numeric)).collect();

    let plan = |(name, column): (&String, &Evidence)| {
        let of_file = match (&marks[..], delimiter) {
            (&[mark], _) => Some(mark),
            // Semicolons hint at decimal commas and commas at decimal points; the rest say nothing.
            (_, b',') => Some(Decimal::Point),
            ([], _) if delimiter != b';' && column.doubtful_commas == 0 => Some(Decimal::Point),
            // Columns that disagree are no guide to the others.
            _ => None,
        };
        let decimal = options.decimal.or(column.decimal()).or(of_file);
        let demand = exact.get(name).or_else(|| loose.get(&key(name))).copied();
        let demanded = demand.is_some();
        if demand.unwrap_or(column.is_numeric()) {
            Plan::Numbers { style: Style { decimal, unit: column.unit.clone() }, demanded }
        } else {
            Plan::Text { demanded }
        }
    };
    names.iter().zip(&evidence).map(plan).collect()
}
