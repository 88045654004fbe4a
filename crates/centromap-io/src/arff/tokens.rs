//! The words of one ARFF line.

use std::borrow::Cow;

/// A value or keyword. Only a bare `?` is a missing cell.
pub(super) struct Token<'t> {
    pub text: Cow<'t, str>,
    pub quoted: bool,
}

pub(super) struct Tokens<'t> {
    rest: &'t str,
    /// In a line with commas, they alone separate bare values, which may then hold spaces.
    has_commas: bool,
}

impl<'t> Tokens<'t> {
    pub fn new(line: &'t str) -> Self {
        Self { rest: line, has_commas: line.contains(',') }
    }

    /// Whether only separators and a comment are left.
    pub fn at_end(&mut self) -> bool {
        self.rest =
            self.rest.trim_start_matches(|letter: char| letter == ',' || letter.is_whitespace());
        self.rest.is_empty() || self.rest.starts_with('%')
    }

    /// Passes `brace` if it is next.
    pub fn eat(&mut self, brace: char) -> bool {
        !self.at_end() && self.rest.strip_prefix(brace).inspect(|rest| self.rest = rest).is_some()
    }

    /// The next token, which ends at any space. There is none at a brace or the line's end.
    pub fn word(&mut self) -> Result<Option<Token<'t>>, String> {
        self.next(true)
    }

    /// The next token, which may hold spaces if the line has commas.
    pub fn value(&mut self) -> Result<Option<Token<'t>>, String> {
        self.next(!self.has_commas)
    }

    fn next(&mut self, ends_at_space: bool) -> Result<Option<Token<'t>>, String> {
        if self.at_end() || self.rest.starts_with(['{', '}']) {
            return Ok(None);
        }
        if let Some(quote) = self.rest.chars().next().filter(|first| matches!(first, '\'' | '"')) {
            return self.quoted(quote).map(Some);
        }
        let bytes = self.rest.as_bytes();
        let ends = |at: &usize| match bytes[*at] {
            b',' | b'{' | b'}' => true,
            b' ' | b'\t' => ends_at_space || bytes.get(at + 1) == Some(&b'%'),
            _ => false,
        };
        let (text, rest) = self.rest.split_at((0..bytes.len()).find(ends).unwrap_or(bytes.len()));
        self.rest = rest;
        Ok(Some(Token { text: text.trim_end().into(), quoted: false }))
    }

    fn quoted(&mut self, quote: char) -> Result<Token<'t>, String> {
        let mut text = String::new();
        let mut letters = self.rest[1..].chars();
        while let Some(letter) = letters.next() {
            if letter == quote {
                self.rest = letters.as_str();
                return Ok(Token { text: text.into(), quoted: true });
            }
            text.push(match (letter == '\\').then(|| letters.next()).flatten() {
                Some('n') => '\n',
                Some('r') => '\r',
                Some('t') => '\t',
                Some(escaped) => escaped,
                None => letter,
            });
        }
        Err("a quote is opened and not closed".into())
    }
}
