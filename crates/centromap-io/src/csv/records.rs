//! Splitting delimited text into records and cells.
//!
//! A quote is special only at the start of a cell, so `5" nail` needs no escaping.

use std::borrow::Cow;

use memchr::{memchr, memchr2, memchr3};

use crate::text::{line_break, lines};

/// What went wrong, on a line counted as the [`Cursor`] counts.
#[derive(Debug)]
pub(super) struct Fault {
    pub line: usize,
    pub cause: String,
}

/// A record with its cells copied out, for looking at the ends of a file.
#[derive(Clone, Debug)]
pub(super) struct Row<'t> {
    /// Where it starts in the text.
    pub start: usize,
    pub line: usize,
    pub cells: Vec<Cow<'t, str>>,
}

impl Row<'_> {
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| cell)
    }

    /// How many cells are not empty.
    pub fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_empty()).count()
    }

    /// How many cells there are, up to the last that is not empty.
    pub fn reach(&self) -> usize {
        self.cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
    }
}

#[derive(Clone)]
pub(super) struct Cursor<'t> {
    text: &'t str,
    delimiter: u8,
    pub at: usize,
    /// The line breaks passed, plus the number that it started from.
    pub line: usize,
    /// How many rows it has passed that had delimiters and nothing else.
    pub empty_rows: usize,
}

impl<'t> Cursor<'t> {
    pub fn new(text: &'t str, delimiter: u8, line: usize) -> Self {
        Self { text, delimiter, at: 0, line, empty_rows: 0 }
    }

    #[inline]
    pub fn rest(&self) -> &'t [u8] {
        &self.text.as_bytes()[self.at..]
    }

    /// Moves past empty rows, and says whether a record follows.
    #[inline]
    pub fn find_record(&mut self) -> bool {
        loop {
            let rest = self.rest();
            let mut length = 0;
            loop {
                match rest[length..] {
                    [b'"', b'"', ..] => length += 2,
                    // Old DOS programs end a file with Ctrl-Z.
                    [byte, ..] if byte == self.delimiter || matches!(byte, b' ' | b'\t' | 0x1A) => {
                        length += 1
                    }
                    [] => {
                        self.at += length;
                        return false;
                    }
                    [b'\r' | b'\n', ..] => break,
                    _ => return true,
                }
            }
            self.empty_rows +=
                usize::from(self.delimiter != b' ' && rest[..length].contains(&self.delimiter));
            self.at += length + line_break(&rest[length..]);
            self.line += 1;
        }
    }

    /// If a cell ends `length` bytes on, moves past its end and says whether the record goes on.
    #[inline]
    pub fn end_cell(&mut self, length: usize) -> Option<bool> {
        let rest = &self.rest()[length..];
        if rest.first() == Some(&self.delimiter) {
            self.at += length + 1;
            return Some(true);
        }
        let ending = line_break(rest);
        if ending == 0 && !rest.is_empty() {
            return None;
        }
        self.at += length + ending;
        self.line += 1;
        Some(false)
    }

    /// The next cell, trimmed, and whether the record goes on.
    pub fn cell(&mut self) -> Result<(Cow<'t, str>, bool), Fault> {
        self.at += self.rest().iter().take_while(|&&byte| byte == b' ').count();
        let (start, rest) = (self.at, self.rest());
        let mut unquoted_from = 0;
        if rest.first() == Some(&b'"') {
            let line = self.line;
            let open = || Fault { line, cause: "a quote is opened and not closed".into() };
            let close = closing_quote(rest, 0).ok_or_else(open)?;
            let inner = &self.text[start + 1..start + close];
            let breaks = lines(&self.text[start..=start + close]).count() - 1;
            let spaces = rest[close + 1..]
                .iter()
                .take_while(|&&byte| byte == b' ' && byte != self.delimiter)
                .count();
            if let Some(more) = self.end_cell(close + 1 + spaces) {
                self.line += breaks;
                let inner = inner.trim();
                return Ok((
                    if inner.contains('"') {
                        inner.replace("\"\"", "\"").into()
                    } else {
                        inner.into()
                    },
                    more,
                ));
            }
            // The quotes were part of the text, unless they would swallow other rows.
            if breaks > 0 {
                return Err(open());
            }
            unquoted_from = close;
        }
        let end = memchr3(self.delimiter, b'\n', b'\r', &rest[unquoted_from..]);
        let length = end.map_or(rest.len(), |end| unquoted_from + end);
        let more = self.end_cell(length) == Some(true);
        Ok((self.text[start..start + length].trim().into(), more))
    }

    /// The next record that is not empty. It is cut short after `most` cells.
    pub fn row(&mut self, most: usize) -> Result<Option<Row<'t>>, Fault> {
        if !self.find_record() {
            return Ok(None);
        }
        let mut row = Row { start: self.at, line: self.line, cells: Vec::new() };
        loop {
            let (cell, more) = self.cell()?;
            if row.cells.len() < most {
                row.cells.push(cell);
            }
            if !more {
                return Ok(Some(row));
            }
        }
    }

    /// The line of the last record, or of the first fault.
    pub fn last_line(mut self) -> usize {
        let mut line = self.line;
        loop {
            match self.row(0) {
                Ok(Some(row)) => line = row.line,
                Ok(None) => return line,
                Err(fault) => return fault.line,
            }
        }
    }
}

/// The quote that closes the one at `open`. Doubled quotes are passed over.
fn closing_quote(bytes: &[u8], open: usize) -> Option<usize> {
    let mut at = open + 1;
    loop {
        at += memchr(b'"', &bytes[at..])?;
        if bytes.get(at + 1) != Some(&b'"') {
            return Some(at);
        }
        at += 2;
    }
}

/// The end of the first record that ends past `target`, if `bytes` goes on beyond it.
/// `bytes` starts with a record.
pub(super) fn record_end(bytes: &[u8], delimiter: u8, target: usize) -> Option<usize> {
    let next_break = |from: usize| Some(from + memchr2(b'\n', b'\r', bytes.get(from..)?)?);
    let (mut at, mut end) = (0, next_break(target)?);
    while let Some(offset) = memchr(b'"', &bytes[at..end]) {
        at += offset;
        let before = bytes[..at].iter().rfind(|&&byte| byte != b' ' || byte == delimiter);
        if before.is_none_or(|&byte| byte == delimiter || matches!(byte, b'\n' | b'\r')) {
            at = closing_quote(bytes, at)?;
            if at > end {
                end = next_break(at)?;
            }
        }
        at += 1;
    }
    Some(end + line_break(&bytes[end..])).filter(|&end| end < bytes.len())
}
