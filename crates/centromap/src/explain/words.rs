//! Numbers and lists as a reader wants them.

/// A number to about three significant digits, with thousands separators: `0.0312`, `41.8`,
/// `12,345`. Very large and very small numbers take an exponent.
pub fn number(value: f64) -> String {
    number_to(value, 0)
}

/// As [`number`], with at least this many decimals where they are not zeros.
pub fn number_to(value: f64, decimals: usize) -> String {
    if value == 0.0 {
        return "0".into();
    }
    if !(1e-4..1e15).contains(&value.abs()) {
        return format!("{value:.2e}");
    }
    let decimals = decimals.max(decimals_for(value.abs(), 3));
    let text = format!("{value:.decimals$}");
    grouped(if decimals > 0 { text.trim_end_matches('0').trim_end_matches('.') } else { &text })
}

/// The decimals that show `digits` significant digits of `size`.
pub fn decimals_for(size: f64, digits: i32) -> usize {
    if size > 0.0 { (digits - 1 - size.log10().floor() as i32).clamp(0, 15) as usize } else { 0 }
}

/// A count with thousands separators.
pub fn count(value: usize) -> String {
    grouped(&value.to_string())
}

/// A share as a whole percentage. Only none is `0%` and only all is `100%`.
pub fn percent(share: f64) -> String {
    match share * 100.0 {
        small if small > 1e-9 && small < 0.5 => "<1%".into(),
        large if (99.5..100.0 - 1e-9).contains(&large) => ">99%".into(),
        other => format!("{other:.0}%"),
    }
}

/// A count with its noun: `1 row`, `1,200 rows`.
pub fn counted(value: usize, noun: &str) -> String {
    format!("{} {noun}{}", count(value), if value == 1 { "" } else { "s" })
}

/// The first `most` items, and how many more there are: `a, b and 3 more`.
pub fn listed<T: AsRef<str>>(items: &[T], most: usize) -> String {
    let mut shown: Vec<String> = items.iter().take(most).map(|item| item.as_ref().into()).collect();
    if items.len() > most {
        shown.push(format!("{} more", count(items.len() - most)));
    }
    match shown.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => shown.concat(),
    }
}

/// A number with all its digits, for a threshold that must be read back exactly.
pub(super) fn exact(value: f64) -> String {
    let plain = value == 0.0 || (1e-6..1e15).contains(&value.abs());
    if plain { grouped(&(value + 0.0).to_string()) } else { format!("{value:e}") }
}

fn grouped(text: &str) -> String {
    let mut text = text.to_owned();
    let start = usize::from(text.starts_with('-'));
    let mut at = text.find('.').unwrap_or(text.len());
    while at > start + 3 {
        at -= 3;
        text.insert(at, ',');
    }
    text
}
