//! Gathering a column's cells, and settling its kind once all are seen.

use std::collections::HashSet;

use centromap::prepare::names_an_identifier;
use centromap::table::{Column, Texts};
use rayon::prelude::*;

use super::{
    Plan, Reading, Style, blank_missing, is_missing_number, is_missing_text, plain_number, read,
};
use crate::text::quoted;
use crate::{BadCells, ReadOptions};

pub(crate) const BAD_CELL_ADVICE: &str =
    "correct it, or read such cells as missing with --bad-cells missing";

/// A cell in a column of numbers that is not a number.
pub(crate) enum Stray {
    Missing,
    /// Missing, and spelled as R spells it.
    Na,
    Text,
}

impl Stray {
    /// Reads a trimmed cell of a column of numbers.
    pub fn or_number(cell: &str, style: &Style, options: &ReadOptions) -> Result<f64, Self> {
        let (cell, decimal) = (style.bare(cell), style.decimal);
        if let Some((value, length)) = plain_number(cell.as_bytes(), decimal)
            && length == cell.len()
        {
            return Ok(value);
        }
        match cell {
            "" => Err(Self::Missing),
            "NA" => Err(Self::Na),
            _ if is_missing_text(cell, options) => Err(Self::Missing),
            _ => read(cell).under(decimal).ok_or_else(|| {
                if is_missing_number(cell, options) { Self::Missing } else { Self::Text }
            }),
        }
    }
}

pub(crate) struct Builder {
    name: String,
    pub plan: Plan,
    /// Under a plan of numbers, every cell; NaN where it is missing or text.
    pub values: Vec<f64>,
    /// Under a plan of text, every cell. Under one of numbers, those that are text.
    pub texts: Texts,
    /// The row and line of each cell that is text under a plan of numbers.
    places: Vec<(usize, usize)>,
}

impl Builder {
    pub fn new(name: String, plan: Plan) -> Self {
        Self { name, plan, values: Vec::new(), texts: Texts::default(), places: Vec::new() }
    }

    /// Adds a trimmed cell.
    pub fn push(&mut self, cell: &str, line: usize, options: &ReadOptions) {
        let Plan::Numbers { style, .. } = &self.plan else {
            return self.texts.push(if is_missing_text(cell, options) { "" } else { cell });
        };
        let number = Stray::or_number(cell, style, options);
        if matches!(number, Err(Stray::Text)) {
            self.note_text(self.values.len(), line, cell);
        }
        self.values.push(number.unwrap_or(f64::NAN));
    }

    /// Records that a row of a column of numbers holds text. Rows come in rising order.
    pub fn note_text(&mut self, row: usize, line: usize, cell: &str) {
        self.texts.push(cell);
        self.places.push((row, line));
    }

    /// Hands over the cells gathered. A refusal puts `place` before a cell's line number.
    /// `spells_na` says that the file writes `NA` for missing numbers.
    pub fn finish(&mut self, place: &str, spells_na: bool, options: &ReadOptions) -> Column {
        let Self { name, plan, mut values, texts, places } =
            std::mem::replace(self, Self::new(self.name.clone(), self.plan.clone()));
        let (style, demanded) = match plan {
            Plan::Text { demanded: false } if spells_na => {
                return Column::text(name, without_na(texts));
            }
            Plan::Text { .. } => return Column::text(name, texts),
            Plan::Numbers { style, demanded } => (style, demanded),
        };
        blank_missing(&mut values, options);
        if texts.is_empty() {
            return Column::numbers(name, values).with_unit(style.unit);
        }
        // A number with the other decimal mark is never junk, so it is refused whatever the options.
        let strays = || texts.iter().flatten().zip(&places);
        let marked = strays().find(|(cell, _)| read(style.bare(cell)) != Reading::Text);
        let spoiled = demanded
            || style.unit.is_some()
            || is_mostly_numbers(&values, &texts)
            || marked.is_some() && style.decimal.is_none();
        let forgiven =
            options.bad_cells == BadCells::Missing && (demanded || !names_an_identifier(&name));
        if spoiled && forgiven && marked.is_none() {
            return Column::numbers(name, values).with_unit(style.unit);
        }
        let column = Column::text(name.as_str(), as_text(&values, &texts, &places));
        match marked.or(strays().next()).filter(|_| spoiled) {
            Some((cell, (_, line))) => {
                let cause = cause(cell, &style, texts.len());
                column.with_flaw(format!(
                    "{place} {line}, column {}: {} {cause}",
                    quoted(&name),
                    quoted(cell)
                ))
            }
            None => column,
        }
    }
}

pub(crate) fn finish_all(
    builders: &mut [Builder],
    place: &str,
    spells_na: bool,
    options: &ReadOptions,
) -> Vec<Column> {
    builders.par_iter_mut().map(|builder| builder.finish(place, spells_na, options)).collect()
}

/// Whether the text is a blemish on numbers, as against codes of which many happen to be digits.
fn is_mostly_numbers(values: &[f64], strays: &Texts) -> bool {
    let numbers = || values.iter().filter(|value| !value.is_nan());
    let spellings: HashSet<_> = strays.iter().take(1000).collect();
    let measured = numbers().any(|value| value.fract() != 0.0);
    (measured && spellings.len() == 1)
        || numbers().count() >= strays.len() * if measured || spellings.len() <= 3 { 1 } else { 4 }
}

fn as_text(values: &[f64], strays: &Texts, places: &[(usize, usize)]) -> Texts {
    let mut strays = places.iter().zip(strays.iter()).peekable();
    let cell = |(row, value): (usize, &f64)| match strays.next_if(|((at, _), _)| *at == row) {
        Some((_, text)) => text.map(str::to_owned),
        None => (!value.is_nan()).then(|| value.to_string()),
    };
    values.iter().enumerate().map(cell).collect()
}

fn cause(cell: &str, style: &Style, count: usize) -> String {
    match (read(style.bare(cell)), style.decimal) {
        (Reading::Doubtful { point, comma }, _) => {
            format!("is {point} with --decimal point and {comma} with --decimal comma; say which")
        }
        (Reading::Only(mark, _), Some(decimal)) => {
            format!("has a decimal {mark}, but the column is read with --decimal {decimal}")
        }
        _ => {
            let others =
                if count > 1 { format!(" (one of {count} such cells)") } else { String::new() };
            let unit = style.unit.as_ref().map(|unit| format!(" in {unit}")).unwrap_or_default();
            format!("is not a number{unit}{others}; {BAD_CELL_ADVICE}")
        }
    }
}

/// Reads `NA` as missing, unless it stands among codes such as `EU`.
fn without_na(texts: Texts) -> Texts {
    let is_code = |cell: &str| {
        let capitals =
            matches!(cell.len(), 2 | 3) && cell.bytes().all(|byte| byte.is_ascii_uppercase());
        (capitals && cell != "NA") || matches!(cell, "EMEA" | "APAC" | "LATAM")
    };
    if texts.iter().flatten().any(is_code) {
        return texts;
    }
    texts.iter().map(|cell| cell.filter(|&cell| cell != "NA")).collect()
}
