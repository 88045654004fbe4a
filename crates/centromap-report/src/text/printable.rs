//! Making users' text safe for a terminal.

use std::borrow::Cow;

/// The text with its control characters, and those that reverse its direction, written out as
/// escapes, so that nothing in a file can move the cursor or pose as the program's own output.
pub fn printable(text: &str) -> Cow<'_, str> {
    let is_unsafe = |letter: char| {
        letter.is_control() || matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    if !text.contains(is_unsafe) {
        return text.into();
    }
    let shown = |letter: char| {
        if is_unsafe(letter) { letter.escape_default().to_string() } else { letter.into() }
    };
    text.chars().map(shown).collect()
}
