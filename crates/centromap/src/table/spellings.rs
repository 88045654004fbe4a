//! Recognising dates and units in text.

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];

/// Whether two spellings are of one unit: `kg` and `KG`, or `year` and `years`, but not `mW` and
/// `MW`, nor `m` and `ms`.
pub fn same_unit(one: &str, other: &str) -> bool {
    fn singular(unit: &str) -> &str {
        unit.strip_suffix('s').filter(|rest| rest.len() > 1).unwrap_or(unit)
    }
    let (one, other) = (singular(one), singular(other));
    let milli_or_mega = one.len() <= 3 && one.starts_with('m') != other.starts_with('m');
    one.eq_ignore_ascii_case(other) && !milli_or_mega
}

/// Whether a cell starts like 2024-01-31, 31/1/24, 2024-01, 12:30 or 31 Jan 2024.
pub(super) fn is_date(cell: &str) -> bool {
    let is_number = |part: &str| matches!(part.len(), 1 | 2 | 4) && part.parse::<u16>().is_ok();
    let is_month = |part: &str| {
        part.len() >= 3 && MONTHS.iter().any(|month| month.starts_with(&part.to_lowercase()))
    };
    let head = cell.split([' ', 'T']).next().unwrap_or_default();
    let in_digits = ['-', '/', '.', ':'].into_iter().any(|mark| {
        let parts: Vec<&str> = head.split(mark).take(3).collect();
        let long_enough = match parts[..] {
            [_, _, _] => true,
            [first, second] => second.len() == 2 && (mark == ':' || first.len() == 4),
            _ => false,
        };
        long_enough && parts.iter().all(|part| is_number(part))
    });
    let words: Vec<&str> =
        cell.split([' ', '-', '/', ',', '.']).filter(|word| !word.is_empty()).take(3).collect();
    let months = words.iter().filter(|word| is_month(word)).count();
    let numbers = words.iter().filter(|word| is_number(word)).count();
    in_digits || (months == 1 && numbers > 0 && months + numbers == words.len())
}
