//! The embedded typeface, and text cut to fit by its measures.
//!
//! A viewer without Inter falls back to Helvetica or Arial. They are narrower, so text still fits.

use std::sync::LazyLock;

use skrifa::charmap::Charmap;
use skrifa::instance::{Location, Size};
use skrifa::metrics::GlyphMetrics;
use skrifa::{FontRef, MetadataProvider};

/// The font file.
pub static INTER: &[u8] = damascene_fonts_inter::INTER_VARIABLE;

/// The `font-family` of every drawing.
pub const FAMILY: &str = "Inter Variable, Inter, Helvetica Neue, Helvetica, Arial, sans-serif";

static FONT: LazyLock<FontRef> = LazyLock::new(|| FontRef::new(INTER).expect("Inter is a font"));
static GLYPHS: LazyLock<Charmap> = LazyLock::new(|| FONT.charmap());
/// Of the heaviest weight that is drawn, which is the widest.
static ADVANCES: LazyLock<GlyphMetrics> = LazyLock::new(|| {
    static BOLD: LazyLock<Location> = LazyLock::new(|| FONT.axes().location([("wght", 650.0)]));
    FONT.glyph_metrics(Size::new(1.0), &*BOLD)
});

/// Whether the embedded font can draw all of `text`.
pub fn covers(text: &str) -> bool {
    text.chars().all(|letter| letter.is_ascii() || GLYPHS.map(letter).is_some())
}

/// The width of `text` at a font size. A letter that Inter lacks counts as a full square.
pub fn width(text: &str, size: f64) -> f64 {
    let advance = |letter| GLYPHS.map(letter).and_then(|glyph| ADVANCES.advance_width(glyph));
    text.chars().map(|letter| f64::from(advance(letter).unwrap_or(1.05)) * size).sum()
}

/// `text` on one line no wider than `room`, ending in an ellipsis if it was cut. Control
/// characters, which XML cannot hold, become spaces.
pub fn shorten(text: &str, size: f64, room: f64) -> String {
    let unfit = |letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}');
    let text = text.replace(unfit, " ");
    if width(&text, size) <= room {
        return text;
    }
    let mut used = width("…", size);
    let fits = |letter: &char| {
        used += width(letter.encode_utf8(&mut [0; 4]), size);
        used <= room
    };
    let kept: String = text.chars().take_while(fits).collect();
    format!("{}…", kept.trim_end())
}

/// `text` broken between words into at most `most` lines no wider than `room`.
pub fn wrap(text: &str, size: f64, room: f64, most: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        let is_last = lines.len() == most;
        match lines.last_mut() {
            Some(line) if is_last || width(&format!("{line} {word}"), size) <= room => {
                line.push(' ');
                line.push_str(word);
            }
            _ => lines.push(word.to_owned()),
        }
    }
    lines.iter().map(|line| shorten(line, size, room)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wrapped_text_fits_its_room() {
        let text = "a Wwwwwwwwwwwwwwwwwwwwwwwwwwwww name\u{7} that goes on and on and on and on";
        let lines = wrap(text, 14.0, 120.0, 3);
        assert_eq!(lines.len(), 3);
        assert!(lines.iter().all(|line| width(line, 14.0) <= 120.0 && !line.contains('\u{7}')));
        assert!(lines[1].ends_with('…') && lines[2].ends_with('…'));
        assert_eq!(wrap("high income", 14.0, 120.0, 3), ["high income"]);
    }
}
