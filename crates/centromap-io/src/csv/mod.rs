//! CSV and its kin, read in one pass.
//!
//! The first rows settle the delimiter, the header and each column's plan. Each block of text is
//! then cut into pieces at record ends, which are parsed in parallel while the next block is read.

mod dialect;
mod gather;
mod margins;
mod piece;
mod records;

use centromap::table::{Table, limits};
use centromap::{Error, Result};
use rayon::prelude::*;

use self::gather::Gathered;
use self::margins::Start;
use self::piece::Layout;
use self::records::{Cursor, Row, record_end};
use crate::ReadOptions;
use crate::cells::{SAMPLE_ROWS, plan};
use crate::expansion::check_cells;
use crate::read::Source;
use crate::text::{TextReader, at_line, lines};

/// Small enough that a piece's numbers stay in cache.
const PIECE_BYTES: usize = if cfg!(fuzzing) { 32 } else { 128 << 10 };
/// Text kept back from each block, so that the last holds the whole footer.
const TAIL_BYTES: usize = if cfg!(fuzzing) { 64 } else { 16 << 10 };

pub(crate) struct Reader<'a> {
    text: TextReader<'a>,
    block: String,
    layout: Layout<'a>,
    gathered: Gathered,
}

impl<'a> Reader<'a> {
    pub fn new(
        mut text: TextReader<'a>,
        delimiter: Option<char>,
        options: &'a ReadOptions,
    ) -> Result<Self> {
        // Very wide rows need more than one block to show a header and some data.
        while !text.ended && lines(&text.text).nth(2).is_none() {
            text.extend_row(|text| lines(text).count())?;
        }
        if let Some(kind) = other_format(&text.text) {
            return Err(Error::Input(format!(
                "this looks like {kind}; the formats read are CSV, ARFF, XLSX, Parquet and NPY"
            )));
        }
        let declared = dialect::declared(&text.text);
        if declared.is_some() {
            text.text.drain(.."sep=;".len());
        }
        let delimiter = delimiter
            .or(declared)
            .map_or_else(|| Ok(dialect::guess(&text.text)), dialect::checked)?;
        let mut cursor = Cursor::new(&text.text, delimiter, 1);
        let mut rows = dialect::first_rows(cursor.clone(), SAMPLE_ROWS);
        if rows.is_empty() {
            cursor.row(0).map_err(|fault| at_line(fault.line, fault.cause))?;
            return Err(Error::Input("the file is empty".into()));
        }
        rows.iter().try_for_each(|row| limits::check_columns(row.cells.len()))?;
        if !text.ended && rows.len() > 2 {
            // The last may have been cut short by the end of the block.
            rows.pop();
        }

        let (names, first_data, above) = match margins::find_start(&rows, options) {
            Start::Header(at) => {
                let first_data = at + 1 + usize::from(margins::gives_units(&rows[at + 1..]));
                (names_of(&rows[at], &rows[first_data..], &text.text), first_data, at)
            }
            Start::Data(at) => (vec![String::new(); rows[at].cells.len()], at, at),
        };
        // Short rows under a very wide header must not each be padded to its width.
        let data = rows[first_data..].iter().take((2 * dialect::SAMPLE_CELLS / names.len()).max(3));
        let sample = |column| data.clone().map(|row| row.cell(column)).collect();
        let samples: Vec<Vec<&str>> = (0..names.len()).map(sample).collect();
        let least_cells = rows[above].reach();
        let names = Table::distinct_names(&names);
        let layout = Layout {
            delimiter,
            plans: plan(&names, &samples, delimiter, options),
            least_cells,
            options,
        };

        // The header is passed by reading it, since the row after it may be the faulty one.
        (cursor.at, cursor.line) = (rows[above].start, rows[above].line);
        for _ in above..first_data {
            cursor.row(0).map_err(|fault| at_line(fault.line, fault.cause))?;
        }
        let mut gathered = Gathered::new(names, &layout.plans, cursor.line);
        if above > 0 {
            gathered.notes.push(format!(
                "the table starts on line {}; the text above it was left out",
                rows[above].line
            ));
        }
        if first_data > above + 1 {
            let line = rows[above + 1].line;
            gathered.notes.push(format!("line {line} was taken for units, and left out"));
        }
        let start = cursor.at;
        text.text.drain(..start);
        Ok(Self { text, block: String::new(), layout, gathered })
    }

    /// Adds to what the user is told about the reading.
    pub fn with_note(mut self, note: Option<String>) -> Self {
        self.gathered.notes.extend(note);
        self
    }

    /// Where the pieces of the next block end.
    fn cut(&mut self) -> Result<Vec<usize>> {
        loop {
            let bytes = self.text.text.as_bytes();
            let (mut ends, mut at) = (Vec::new(), 0);
            while let Some(length) = record_end(&bytes[at..], self.layout.delimiter, PIECE_BYTES)
                && at + length + TAIL_BYTES <= bytes.len()
            {
                at += length;
                ends.push(at);
            }
            if self.text.ended {
                ends.push(at + self.without_footer(at));
            }
            if !ends.is_empty() {
                return Ok(ends);
            }
            let (delimiter, line) = (self.layout.delimiter, self.gathered.line);
            self.text.extend_row(|text| Cursor::new(text, delimiter, line).last_line())?;
        }
    }

    /// The length of the text from `start` to the file's totals and footnotes.
    fn without_footer(&mut self, start: usize) -> usize {
        let text = &self.text.text[start..];
        let near_end = text
            .len()
            .checked_sub(TAIL_BYTES)
            .and_then(|target| record_end(text.as_bytes(), self.layout.delimiter, target));
        let tail = near_end.unwrap_or(0);
        let mut cursor = Cursor::new(&text[tail..], self.layout.delimiter, 0);
        let rows: Result<Vec<Row>, _> =
            std::iter::from_fn(|| cursor.row(self.layout.plans.len() + 1).transpose()).collect();
        // A fault is left for the parser, which knows its line.
        let Ok(rows) = rows else { return text.len() };
        let footer = margins::find_footer(&rows, &self.layout.plans);
        self.gathered
            .notes
            .extend(footer.iter().rev().map(|what| format!("{what} below the table was left out")));
        self.gathered.notes.dedup();
        // Empty rows after the last row of data shift nothing, so they are cut off unreported.
        let Some(last) = rows[..rows.len() - footer.len()].last() else { return tail };
        cursor.at = last.start;
        cursor.row(0).map_or(text.len(), |_| tail + cursor.at)
    }
}

impl Source for Reader<'_> {
    fn advance(&mut self) -> Result<bool> {
        let ends = self.cut()?;
        let more = !self.text.ended;
        self.text.take(ends[ends.len() - 1], &mut self.block);
        if self.layout.least_cells < self.layout.plans.len() {
            // Rows may then leave cells out, and so hold far more than their text.
            let rows = lines(&self.block).filter(|line| !line.is_empty()).count();
            check_cells(self.block.len() as u64, rows, self.layout.plans.len())?;
        }
        let parse = |at: usize| {
            self.layout
                .parse(&self.block[at.checked_sub(1).map_or(0, |before| ends[before])..ends[at]])
        };
        let (read, gathered) = rayon::join(
            || self.text.read_block(),
            || self.gathered.add((0..ends.len()).into_par_iter().map(parse).collect()),
        );
        gathered.and(read).map(|()| more)
    }

    fn size(&self) -> (usize, usize) {
        (self.gathered.rows, self.layout.plans.len())
    }

    fn expect(&mut self, rows: usize) {
        self.gathered.reserve(rows);
    }

    fn take(&mut self) -> Result<Table<'static>> {
        self.gathered.take(self.layout.options)
    }
}

fn other_format(text: &str) -> Option<&'static str> {
    let start: String = text.chars().filter(|letter| !letter.is_whitespace()).take(9).collect();
    let starts =
        |prefixes: &[&str]| prefixes.iter().any(|prefix| start.to_lowercase().starts_with(prefix));
    let kinds = [
        ("JSON", &["{\"", "[{", "[["][..]),
        ("HTML or XML", &["<?xml", "<!doctype", "<html"]),
        ("a PDF", &["%pdf-"]),
    ];
    kinds.into_iter().find(|(_, prefixes)| starts(prefixes)).map(|(kind, _)| kind)
}

fn names_of(header: &Row, data: &[Row], text: &str) -> Vec<String> {
    let mut names: Vec<String> = header.cells.iter().map(|name| name.to_string()).collect();
    // NumPy writes its header as a comment.
    if let Some(name) = names[0].strip_prefix("# ").filter(|name| !name.contains(' ')) {
        names[0] = name.to_owned();
    }
    // R quotes its row names, and gives their column no header.
    let has_row_name =
        |row: &Row| row.reach() == names.len() + 1 && text[row.start..].starts_with('"');
    if !data.is_empty() && data.iter().all(has_row_name) {
        names.insert(0, String::new());
    }
    names
}
