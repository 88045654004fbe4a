//! Telling a file's format, and reading it whole or in batches.

use std::path::Path;

use centromap::model::Model;
use centromap::table::{Table, limits};
use centromap::{Error, Monitor, Result};

use crate::expansion::check_cells;
use crate::input::{Gauge, Input};
use crate::text::TextReader;
use crate::{ReadOptions, arff, csv, npy, parquet, xlsx};

/// One format's reader. It gathers rows until they are taken.
pub(crate) trait Source {
    /// Gathers some more rows, and says whether any may be left.
    fn advance(&mut self) -> Result<bool>;
    /// The rows and columns gathered.
    fn size(&self) -> (usize, usize);
    /// The rows and columns of the whole file, if it says so itself.
    fn promised(&self) -> Option<(usize, usize)> {
        None
    }
    /// Makes room for `rows` rows in all. It is only a hint.
    fn expect(&mut self, _rows: usize) {}
    /// Hands over the rows gathered.
    fn take(&mut self) -> Result<Table<'static>>;
}

/// Reads a whole file, or standard input for `-`. An NPY file of floats is memory-mapped.
pub fn read_path(
    path: &Path,
    options: &ReadOptions,
    monitor: &dyn Monitor,
) -> Result<Table<'static>> {
    let name = name_of(path);
    let read = || {
        let input = Input::open(path)?;
        match npy::map(&input, options)? {
            Some(table) => finished(&name, options, table),
            None => Batches::new(&name, input, options, monitor)?.read_all(monitor),
        }
    };
    read().map_err(|error| in_file(&name, error))
}

/// Reads a file that is already in memory. Messages call it `name`.
pub fn read_bytes(
    name: &str,
    bytes: &[u8],
    options: &ReadOptions,
    monitor: &dyn Monitor,
) -> Result<Table<'static>> {
    let read = || Batches::new(name, Input::of_bytes(bytes)?, options, monitor)?.read_all(monitor);
    read().map_err(|error| in_file(name, error))
}

/// Reads a `model.json`, and refuses a newer or damaged one.
pub fn read_model(path: &Path) -> Result<Model> {
    Input::open(path).and_then(model_of).map_err(|error| in_file(&name_of(path), error))
}

/// As [`read_model`], for a file that is already in memory. Messages call it `name`.
pub fn read_model_bytes(name: &str, bytes: &[u8]) -> Result<Model> {
    Input::of_bytes(bytes).and_then(model_of).map_err(|error| in_file(name, error))
}

fn model_of(input: Input) -> Result<Model> {
    let mut reader = TextReader::new(input.stream)?;
    // A large table given by mistake is refused from its first block.
    while !reader.ended && reader.text.trim_start().starts_with('{') {
        reader.read_block()?;
    }
    Model::from_json(&reader.text)
}

/// A file as a series of tables with the same columns, for reading it in bounded memory.
///
/// There is always a first table, though it may have no rows.
pub struct Batches<'a> {
    name: String,
    options: &'a ReadOptions,
    source: Box<dyn Source + 'a>,
    gauge: Gauge,
    rows_taken: usize,
    ended: bool,
}

impl<'a> Batches<'a> {
    /// Opens a file, or standard input for `-`.
    pub fn open(path: &Path, options: &'a ReadOptions) -> Result<Self> {
        let name = name_of(path);
        let open = || Self::new(&name, Input::open(path)?, options, &());
        open().map_err(|error| in_file(&name, error))
    }

    fn new(
        name: &str,
        input: Input<'a>,
        options: &'a ReadOptions,
        monitor: &dyn Monitor,
    ) -> Result<Self> {
        let gauge = input.gauge.clone();
        let source = source(name, input, options, monitor)?;
        Ok(Self { name: name.to_owned(), options, source, gauge, rows_taken: 0, ended: false })
    }

    /// Tells `monitor` how much of the file has been read, and fails if the job is cancelled.
    pub fn report(&self, stage: &'static str, monitor: &dyn Monitor) -> Result<()> {
        let kibibytes = |bytes: u64| (bytes >> 10) as usize;
        let (done, total) = match self.source.promised() {
            Some((rows, _)) => (self.rows_taken + self.source.size().0, rows),
            None => (kibibytes(self.gauge.read()), self.gauge.size.map_or(0, kibibytes)),
        };
        monitor.step(stage, done, total)
    }

    fn read_all(mut self, monitor: &dyn Monitor) -> Result<Table<'static>> {
        let promised = self.source.promised();
        promised.map_or(Ok(()), |(rows, columns)| limits::check_size(rows, columns))?;
        // Only in a plain file are the first rows a fair guide to the length of the others.
        let mut size = self.gauge.size.filter(|_| promised.is_none() && !self.gauge.gzipped);
        loop {
            self.report("reading", monitor)?;
            let read = self.gauge.read();
            let more = self.source.advance()?;
            let (rows, columns) = self.source.size();
            check_cells(self.gauge.read(), rows, columns)?;
            limits::check_size(rows, columns)?;
            if !more {
                return finished(&self.name, self.options, self.source.take()?);
            }
            if let Some(size) = size.take() {
                let likely = (rows as f64 * size as f64 / read.max(1) as f64) as usize;
                limits::check_size(likely, columns)
                    .map_err(|cause| Error::Input(format!("to judge by its start, {cause}")))?;
                self.source.expect(likely + likely / 10);
            }
        }
    }
}

/// The reader for whichever format the input is in.
fn source<'a>(
    name: &str,
    input: Input<'a>,
    options: &'a ReadOptions,
    monitor: &dyn Monitor,
) -> Result<Box<dyn Source + 'a>> {
    let refuse = |cause: &str| Err(Error::Input(cause.into()));
    match &input.magic[..] {
        [b'P', b'K', 3, 4, ..] => Ok(Box::new(xlsx::open(input, options, monitor)?)),
        [0xD0, 0xCF, 0x11, 0xE0, ..] => {
            refuse("this is an XLS or password-protected workbook; save it as plain XLSX or CSV")
        }
        _ if options.sheet.is_some() => {
            refuse("--sheet was given, but this is not an XLSX workbook")
        }
        magic if magic.starts_with(npy::MAGIC) => Ok(Box::new(npy::Reader::new(input, options)?)),
        // A CSV file's first column may be named PAR1, but no control byte would follow.
        [b'P', b'A', b'R', b'1', 0..9 | 14..32, ..] => {
            Ok(Box::new(parquet::Reader::new(input, options)?))
        }
        _ => {
            let text = TextReader::new(input.stream)?;
            // Exports from databases have the odd zero byte; other formats are full of them.
            let zeros = memchr::memchr_iter(0, text.text.as_bytes()).count();
            if zeros * 500 > text.text.len().max(500) {
                refuse(
                    "this is not a table in CSV, ARFF, XLSX, Parquet or NPY format; if it is \
                     text, save it as UTF-8",
                )
            } else if arff::recognises(name, &text.text) {
                Ok(Box::new(arff::Reader::new(text, options)))
            } else {
                Ok(Box::new(csv::Reader::new(text, options.delimiter, options)?))
            }
        }
    }
}

impl Iterator for Batches<'_> {
    type Item = Result<Table<'static>>;

    fn next(&mut self) -> Option<Self::Item> {
        if std::mem::replace(&mut self.ended, true) {
            return None;
        }
        let batch = self.source.advance().and_then(|more| {
            let table = self.source.take()?;
            let table = finished(&self.name, self.options, table)?;
            (self.rows_taken, self.ended) = (self.rows_taken + table.rows(), !more);
            Ok(table)
        });
        Some(batch.map_err(|error| in_file(&self.name, error)))
    }
}

fn name_of(path: &Path) -> String {
    if path == Path::new("-") { "standard input".into() } else { path.display().to_string() }
}

/// Names a table, and refuses options about columns that it lacks.
fn finished(
    name: &str,
    options: &ReadOptions,
    mut table: Table<'static>,
) -> Result<Table<'static>> {
    options.numbers.iter().try_for_each(|column| table.find(column).map(drop))?;
    // The folder is left out, since a table's name ends up in reports that are passed around.
    table.name = Path::new(name).file_name().unwrap_or_default().to_string_lossy().into_owned();
    table.missing_spellings.clone_from(&options.missing);
    Ok(table)
}

fn in_file(name: &str, error: Error) -> Error {
    match error {
        Error::Input(cause) => Error::Input(format!("{name}: {cause}")),
        other => other,
    }
}
