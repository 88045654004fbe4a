//! Numbers as people write them: `1,234.5`, `1.234,5 €`, `(12)`, `7%`.

use super::short::short_number;
use crate::Decimal;

const CURRENCY_SIGNS: &[char] =
    &['$', '€', '£', '¥', '￥', '₹', '₩', '₽', '₺', '₪', '₫', '₱', '₦', '฿', '¢', '%'];
const CURRENCY_NAMES: &[&str] = &[
    "US$", "R$", "A$", "C$", "USD", "EUR", "GBP", "CHF", "JPY", "CNY", "INR", "CAD", "AUD", "SEK",
    "NOK", "DKK", "PLN", "BRL", "kr.", "kr", "zł", "Kč",
];
/// What may group thousands under either decimal mark.
const GROUP_MARKS: &[char] = &[' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '’'];
/// Enough for any float's digits. Longer plain numbers are read by [`plain_number`].
const LONGEST: usize = 64;

/// What a cell is, as a number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Reading {
    /// The same under both decimal marks.
    Either(f64),
    /// A number under this mark alone.
    Only(Decimal, f64),
    /// `1,234` or `1.234`: one number under a decimal point, another under a comma.
    Doubtful {
        point: f64,
        comma: f64,
    },
    Text,
}

impl Reading {
    /// The value, given the decimal mark if it is known.
    pub fn under(self, decimal: Option<Decimal>) -> Option<f64> {
        match (self, decimal) {
            (Self::Either(value), _) => Some(value),
            (Self::Only(mark, value), _) if decimal.is_none_or(|decimal| decimal == mark) => {
                Some(value)
            }
            (Self::Doubtful { point, .. }, Some(Decimal::Point)) => Some(point),
            (Self::Doubtful { comma, .. }, Some(Decimal::Comma)) => Some(comma),
            _ => None,
        }
    }
}

/// Reads a trimmed cell.
pub(crate) fn read(cell: &str) -> Reading {
    let Some((sign, digits)) = undress(cell) else { return Reading::Text };
    let [point, comma] =
        [('.', ','), (',', '.')].map(|(mark, group)| parse(digits, mark, group).map(|x| sign * x));
    match (point, comma) {
        (Some(point), Some(comma)) if point == comma => Reading::Either(point),
        (Some(point), Some(comma)) => Reading::Doubtful { point, comma },
        (Some(point), None) => Reading::Only(Decimal::Point, point),
        (None, Some(comma)) => Reading::Only(Decimal::Comma, comma),
        (None, None) => Reading::Text,
    }
}

/// The number that `bytes` starts with and its length, if it is finite and needs no undressing.
#[inline(always)]
pub(crate) fn plain_number(bytes: &[u8], decimal: Option<Decimal>) -> Option<(f64, usize)> {
    let mark = decimal.map(|decimal| if decimal == Decimal::Point { b'.' } else { b',' });
    short_number(bytes, mark).or_else(|| long_number(bytes, decimal))
}

fn long_number(bytes: &[u8], decimal: Option<Decimal>) -> Option<(f64, usize)> {
    let (value, length) = fast_float2::parse_partial::<f64, _>(bytes).ok()?;
    if decimal == Some(Decimal::Point) {
        return value.is_finite().then_some((value, length));
    }
    let whole = bytes[..length].iter().all(|byte| matches!(byte, b'0'..=b'9' | b'-'));
    if !whole || !value.is_finite() {
        return None;
    }
    if decimal.is_none() || bytes.get(length) != Some(&b',') {
        return Some((value, length));
    }
    let end =
        length + 1 + bytes[length + 1..].iter().take_while(|byte| byte.is_ascii_digit()).count();
    let mut copy = [0; LONGEST];
    copy.get_mut(..end)?.copy_from_slice(&bytes[..end]);
    copy[length] = b'.';
    Some((fast_float2::parse(&copy[..end]).ok()?, end))
}

/// Strips sign, brackets, currency and percent, in any order. Gives ±1 and the rest.
fn undress(cell: &str) -> Option<(f64, &str)> {
    // Spreadsheets mark a number that is kept as text with ="…" or a leading apostrophe.
    let mut rest = cell.strip_prefix("=\"").and_then(|rest| rest.strip_suffix('"')).unwrap_or(cell);
    rest = rest.strip_prefix('\'').unwrap_or(rest);
    let (mut sign, mut has_unit) = (None, false);
    loop {
        rest = rest.trim();
        let bracketed = || rest.strip_prefix('(')?.strip_suffix(')');
        let minus = || rest.strip_prefix(['-', '−', '–']).or_else(|| rest.strip_suffix('-'));
        if let Some(inner) = without_unit(rest).filter(|_| !has_unit) {
            (rest, has_unit) = (inner, true);
        } else if has_unit && rest == "-" {
            // Accounting formats write zero so.
            return Some((1.0, "0"));
        } else if let Some(inner) = bracketed().or_else(minus).filter(|_| sign.is_none()) {
            (rest, sign) = (inner, Some(-1.0));
        } else if let Some(inner) = rest.strip_prefix('+').filter(|_| sign.is_none()) {
            (rest, sign) = (inner, Some(1.0));
        } else {
            let numeric = rest
                .starts_with(|first: char| first.is_ascii_digit() || first == '.' || first == ',');
            return numeric.then_some((sign.unwrap_or(1.0), rest));
        }
    }
}

fn without_unit(cell: &str) -> Option<&str> {
    let named = || {
        CURRENCY_NAMES
            .iter()
            .find_map(|name| cell.strip_prefix(name).or_else(|| cell.strip_suffix(name)))
    };
    let signed = cell.strip_prefix(CURRENCY_SIGNS).or_else(|| cell.strip_suffix(CURRENCY_SIGNS));
    signed.or_else(|| cell.contains(char::is_alphabetic).then(named)?)
}

fn parse(digits: &str, mark: char, group: char) -> Option<f64> {
    let (whole, tail) = digits.split_at(digits.find([mark, 'e', 'E']).unwrap_or(digits.len()));
    let mut groups = whole.split(|letter| letter == group || GROUP_MARKS.contains(&letter));
    let first = groups.next()?;
    if let Some(last) = groups.next_back() {
        // Indian numbers have groups of two before the last.
        let regular = last.len() == 3 && groups.all(|middle| matches!(middle.len(), 2 | 3));
        if !regular || !(1..=3).contains(&first.len()) || first.starts_with('0') {
            return None;
        }
    }
    let (mut plain, mut length) = ([0; LONGEST], 0);
    let ungrouped =
        whole.chars().filter(|letter| *letter != group && !GROUP_MARKS.contains(letter));
    for letter in ungrouped.chain(tail.chars()) {
        *plain.get_mut(length)? = match letter {
            _ if letter == mark => b'.',
            '0'..='9' | 'e' | 'E' | '+' | '-' => letter as u8,
            _ => return None,
        };
        length += 1;
    }
    fast_float2::parse(&plain[..length]).ok().filter(|value: &f64| value.is_finite())
}
