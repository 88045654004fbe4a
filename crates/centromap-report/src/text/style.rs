//! Colour and width.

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
