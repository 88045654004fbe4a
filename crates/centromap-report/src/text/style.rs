//! Colour and width.

use super::printable;

/// The width of the labels in front of facts.
const LABEL_WIDTH: usize = 11;

/// What the terminal can show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Style {
    /// Its width in characters.
    pub width: usize,
    /// Whether to use ANSI colours.
    pub colour: bool,
}

impl Default for Style {
    /// For a file or a pipe: 100 characters wide, and no colour.
    fn default() -> Self {
        Self { width: 100, colour: false }
    }
}

/// The part that a piece of text plays.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Tone {
    Plain,
    Strong,
    Faint,
    /// High and low are orange and blue, which most colour-blind readers can tell apart.
    High,
    Low,
    /// A cluster's number.
    Mark,
}

impl Style {
    pub(super) fn paint(&self, tone: Tone, text: &str) -> String {
        let text = console::style(text).force_styling(self.colour);
        match tone {
            Tone::Plain => text,
            Tone::Strong => text.bold(),
            Tone::Faint => text.dim(),
            Tone::High => text.color256(166),
            Tone::Low => text.color256(32),
            Tone::Mark => text.cyan().bold(),
        }
        .to_string()
    }

    /// A label, and beside it phrases that wrap.
    pub(super) fn fact(&self, label: &str, phrases: &[String]) -> Vec<String> {
        let line = |(at, line): (usize, String)| {
            let label = format!("{:LABEL_WIDTH$}", if at == 0 { label } else { "" });
            self.paint(Tone::Faint, &label) + &line
        };
        pack(phrases, " · ", self.width - LABEL_WIDTH).into_iter().enumerate().map(line).collect()
    }
}

/// The text, made printable and cut to a width.
pub(super) fn shorten(text: &str, width: usize) -> String {
    let text = printable(text);
    if console::measure_text_width(&text) <= width {
        return text.into();
    }
    console::truncate_str(&text, width, "…").into()
}

/// The text, made printable and wrapped, with the last of `most` lines cut short if need be.
pub(super) fn wrap(text: &str, width: usize, most: usize) -> Vec<String> {
    let text = printable(text);
    let mut lines: Vec<String> =
        textwrap::wrap(&text, width).into_iter().map(String::from).collect();
    if lines.len() > most {
        let rest = lines.split_off(most - 1).join(" ");
        lines.push(shorten(&(rest + " …"), width));
    }
    lines
}

/// Phrases in lines, which break between phrases where they can.
pub(super) fn pack(phrases: &[String], separator: &str, width: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for phrase in phrases.iter().filter(|phrase| !phrase.is_empty()) {
        let joined = lines.last().map(|last| format!("{last}{separator}{}", printable(phrase)));
        match lines.last_mut().zip(joined) {
            Some((last, joined)) if console::measure_text_width(&joined) <= width => *last = joined,
            _ => lines.extend(wrap(phrase, width, 3)),
        }
    }
    lines
}
