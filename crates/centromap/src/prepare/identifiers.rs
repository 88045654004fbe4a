//! Telling identifiers from measurements, by a column's name and by its values.

use super::Summary;
use crate::table::Numbers;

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
    let numbered_entity = ENTITIES.iter().filter_map(|entity| joined.strip_prefix(entity));
    ENDINGS.contains(&last)
        || words[0] == "id"
        || joined.starts_with("indexlevel")
        || numbered_entity.into_iter().any(|rest| rest == "id" || NUMBERINGS.contains(&rest))
}

/// Whether the name would suit an identifier, given that no value repeats.
fn hints_at_an_identifier(name: &str) -> bool {
    let words = words(name);
    let joined = words.concat();
    ["index", "idx", "unnamed0"].contains(&joined.as_str())
        || ENTITIES.contains(&joined.as_str())
        || joined.ends_with("nummer")
        || words.last().is_some_and(|last| NUMBERINGS.contains(&last.as_str()))
}

/// Why a column of whole numbers is taken for an identifier from its values, if it is.
/// Being all distinct is never enough, since measurements are too.
pub(super) fn by_values(
    name: &str,
    first: bool,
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
    let counts_from_the_start = first && (summary.min == 0.0 || summary.min == 1.0);
    if gapless && rising && (count >= 10 || count >= 5 && counts_from_the_start) {
        return Some("a running number");
    }
    let telling = count >= TELLING_ROWS;
    // Rows that were shuffled or filtered keep their numbers, which stay packed too tightly for
    // measurements to avoid a repeat.
    let packed = telling && span <= count as f64 * (count as f64 / 40.0).max(1.0);
    let digits = |value: f64| value.log10().floor();
    let long = telling && summary.min >= 1e8 && digits(summary.min) == digits(summary.max);
    let reason = if packed && (first || gapless) {
        "a running number"
    } else if hints_at_an_identifier(name) || long && first {
        "an identifier: a different whole number in every row"
    } else {
        return None;
    };
    (rising || distinct()).then_some(reason)
}
