//! A unit that a column's numbers share, as in `12 kg`.

use std::collections::HashMap;

use super::{Reading, is_missing_number, read};
use crate::ReadOptions;

const LONGEST: usize = 12;
/// Words after a number that scale it or rank it, and so cannot just be dropped.
const NOT_UNITS: &[&str] = &[
    "k", "K", "M", "B", "mn", "bn", "thousand", "million", "billion", "lakh", "st", "nd", "rd",
    "th", "am", "pm", "AM", "PM",
];

/// The unit of most of these cells, if four in five of those present can be read with it.
pub(super) fn shared(cells: &[&str], options: &ReadOptions) -> Option<String> {
    let mut counts: HashMap<&str, usize> = HashMap::new();
    cells.iter().filter_map(|cell| of(cell)).for_each(|unit| *counts.entry(unit).or_default() += 1);
    let (unit, _) = counts.into_iter().max_by_key(|&(unit, count)| (count, unit))?;

    let (mut marked, mut bare, mut others) = (0, 0, 0);
    for cell in cells {
        let number = without(unit, cell);
        match read(number) {
            Reading::Text => others += usize::from(!is_missing_number(number, options)),
            _ if number.len() < cell.len() => marked += 1,
            _ => bare += 1,
        }
    }
    // Beside 950000, 1.2m is millions and not metres.
    let alike = marked > bare && (bare == 0 || unit != "m");
    (alike && marked + bare >= 4 * others).then(|| unit.to_owned())
}

/// A cell less the unit that it ends in, whether that is singular or plural and in any case.
pub(super) fn without<'c>(unit: &str, cell: &'c str) -> &'c str {
    let (number, own) = split(cell).or_else(|| cell.rsplit_once(' ')).unwrap_or((cell, ""));
    if centromap::table::same_unit(unit, own) { number } else { cell }
}

/// The unit of one cell. A lone letter that touches its number is more often a code, as in `12B`.
fn of(cell: &str) -> Option<&str> {
    let (number, unit) = split(cell)?;
    let is_code = unit.len() == 1 && number.len() + 1 == cell.len() && !"gmlsh".contains(unit);
    let is_word = unit.len() <= LONGEST && !unit.contains(char::is_whitespace);
    let is_unit = is_word && !is_code && !NOT_UNITS.contains(&unit);
    // A currency is part of the number.
    (is_unit && read(number) != Reading::Text && read(cell) == Reading::Text).then_some(unit)
}

/// What stands before a cell's first letter, if that is like a number, and the rest.
fn split(cell: &str) -> Option<(&str, &str)> {
    if !cell.starts_with(|first: char| first.is_ascii_digit() || "-−+.".contains(first)) {
        return None;
    }
    let (number, unit) = cell.split_at(cell.find(|c: char| c.is_alphabetic() || c == '°')?);
    Some((number.trim_end(), unit))
}
