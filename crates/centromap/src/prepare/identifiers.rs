//! Telling identifiers from measurements, by a column's name and by its values.

use super::Summary;
use crate::table::{Numbers, Table};

/// Things that get numbered.
const ENTITIES: &[&str] = &[
    "account",
    "acct",
    "article",
    "batch",
    "card",
    "case",
    "client",
    "contract",
    "cust",
    "customer",
    "employee",
    "emp",
    "house",
    "invoice",
    "item",
    "line",
    "member",
    "obs",
    "observation",
    "order",
    "part",
    "participant",
    "passenger",
    "patient",
    "person",
    "phone",
    "player",
    "policy",
    "product",
    "record",
    "ref",
    "reference",
    "respondent",
    "row",
    "sample",
    "serial",
    "session",
    "store",
    "student",
    "subject",
    "ticket",
    "transaction",
    "user",
];
/// Words that make a name an identifier's when they end it.
const ENDINGS: &[&str] = &[
    "id",
    "identifier",
    "uuid",
    "guid",
    "sku",
    "isbn",
    "ean",
    "ssn",
    "iban",
    "code",
    "zip",
    "zipcode",
    "postcode",
    "rownames",
];
/// Words that end the names of identifiers and of counts alike.
const NUMBERINGS: &[&str] = &["number", "no", "nr", "num", "nbr", "key", "ref"];
/// The fewest rows whose values can show a pattern that chance would not.
const TELLING_ROWS: usize = 30;

/// A name's words in lower case: `CustomerID` and `customer_id` both give `customer`, `id`.
pub(super) fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut after_lower = false;
    for letter in name.chars() {
        if after_lower && letter.is_uppercase() {
            spaced.push(' ');
        }
        spaced.push(if letter.is_alphanumeric() { letter } else { ' ' });
        after_lower = letter.is_lowercase();
    }
    spaced.to_lowercase().split_whitespace().map(str::to_owned).collect()
}

/// Whether a column's name alone says that it holds identifiers or codes, not amounts.
pub fn names_an_identifier(name: &str) -> bool {
    let words = words(name);
    let Some(last) = words.last().map(String::as_str) else { return name.trim() == "#" };
    let joined = words.concat();
    // "Lines of code" and "shops per zip" are amounts.
    let is_a_rate = words.iter().rev().nth(1).is_some_and(|word| word == "of" || word == "per");
    let numbered_entity = ENTITIES.iter().filter_map(|entity| joined.strip_prefix(entity));
    (ENDINGS.contains(&last) && !is_a_rate)
        || words[0] == "id"
        || joined.starts_with("indexlevel")
        || numbered_entity.into_iter().any(|rest| rest == "id" || NUMBERINGS.contains(&rest))
}

/// Whether the name would suit an identifier, given that no value repeats.
fn hints_at_an_identifier(name: &str) -> bool {
    let words = words(name);
    let joined = words.concat();
    ["index", "idx"].contains(&joined.as_str())
        || ENTITIES.contains(&joined.as_str())
        || joined.ends_with("nummer")
        || words.last().is_some_and(|last| NUMBERINGS.contains(&last.as_str()))
}

/// Where a column stands in its table.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Place {
    /// First, and unnamed where the next is named, as pandas and R write their index.
    Index,
    First,
    Later,
}

impl Place {
    pub fn of(table: &Table, at: usize) -> Self {
        match table.names() {
            _ if at > 0 => Self::Later,
            [first, second, ..] if is_unnamed(first) && !is_unnamed(second) => Self::Index,
            _ => Self::First,
        }
    }
}

/// Whether a name was made up for a column that had none, here or by pandas.
pub(super) fn is_unnamed(name: &str) -> bool {
    let number = name.strip_prefix("column_").or_else(|| name.strip_prefix("Unnamed: "));
    number.is_some_and(|number| number.parse::<usize>().is_ok())
}

/// Why a column of whole numbers is taken for an identifier from its values, if it is.
/// Being all distinct is never enough, since measurements are too.
pub(super) fn by_values(
    name: &str,
    place: Place,
    numbers: Numbers,
    summary: &Summary,
) -> Option<&'static str> {
    let (count, span) = (summary.count, summary.max - summary.min + 1.0);
    if span < count as f64 {
        return None;
    }
    let present = || numbers.iter().filter(|x| !x.is_nan());
    let rising = present().is_sorted_by(|a, b| a < b);
    let distinct = || {
        let mut values: Vec<f64> = present().collect();
        values.sort_unstable_by(f64::total_cmp);
        values.is_sorted_by(|a, b| a < b)
    };
    let gapless = span == count as f64;
    let (first, from_the_start) = (place != Place::Later, summary.min == 0.0 || summary.min == 1.0);
    if gapless && rising && (count >= 10 || count >= 5 && first && from_the_start) {
        return Some("a running number");
    }
    let telling = count >= TELLING_ROWS;
    // Rows that were shuffled or filtered keep their numbers, which fill much of the range from 0.
    let packed = telling && first && summary.min >= 0.0 && summary.max < 3.0 * count as f64;
    let shuffled = telling && gapless && (first || from_the_start);
    let digits = |value: f64| value.log10().floor();
    let long = telling && summary.min >= 1e8 && digits(summary.min) == digits(summary.max);
    let reason = if packed || shuffled {
        "a running number"
    } else if hints_at_an_identifier(name) || place == Place::Index || long && first {
        "an identifier: a different whole number in every row"
    } else {
        return None;
    };
    (rising || distinct()).then_some(reason)
}
