//! The words of one ARFF line.

use std::borrow::Cow;

/// A value or keyword. Only a bare `?` is a missing cell.
pub(super) struct Token<'t> {
    pub text: Cow<'t, str>,
    pub quoted: bool,
}

pub(super) struct Tokens<'t> {
    rest: &'t str,
    /// Where commas separate a line's values, a bare one may hold spaces.
    has_commas: bool,
}

impl<'t> Tokens<'t> {
    pub fn new(line: &'t str) -> Self {
        Self { rest: line, has_commas: has_separating_comma(line) }
    }

    /// Whether only separators and a comment are left.
    pub fn at_end(&mut self) -> bool {
        let separates = |letter: char| letter == ',' || letter <= ' ' || letter.is_whitespace();
        self.rest = self.rest.trim_start_matches(separates);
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
        let ends = |byte: u8| match byte {
            b' ' => ends_at_space,
            _ => matches!(byte, b',' | b'{' | b'}' | b'%' | ..b' '),
        };
        let (text, rest) =
            self.rest.split_at(self.rest.bytes().position(ends).unwrap_or(self.rest.len()));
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

/// Whether a line has a comma outside its quotes and its comment.
fn has_separating_comma(line: &str) -> bool {
    let mut words = Tokens { rest: line, has_commas: false };
    loop {
        if words.rest.trim_start().starts_with(',') {
            return true;
        }
        if !(words.eat('{') || matches!(words.word(), Ok(Some(_)))) {
            return false;
        }
    }
}
