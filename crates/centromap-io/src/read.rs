//! Telling a file's format, and reading it whole or in batches.

use std::path::Path;

use centromap::model::Model;
use centromap::table::{Table, limits};
use centromap::{Error, Monitor, Result};

use crate::input::{Gauge, Input};
use crate::text::TextReader;
use crate::{ReadOptions, arff, csv, npy, parquet, xlsx};

/// One format's reader. It gathers rows until they are taken.
pub(crate) trait Source {
    /// Gathers some more rows, and says whether any may be left.
    fn advance(&mut self) -> Result<bool>;
    /// The rows and columns gathered.
    fn size(&self) -> (usize, usize);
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
            Some(table) => Ok(named(&name, options, table)),
            None => Batches::new(&name, input, options)?.read_all(monitor),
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
    let read = || Batches::new(name, Input::of_bytes(bytes)?, options)?.read_all(monitor);
    read().map_err(|error| in_file(name, error))
}

/// Reads a `model.json`, and refuses a newer or damaged one.
pub fn read_model(path: &Path) -> Result<Model> {
    let read = || {
        let mut reader = TextReader::new(Input::open(path)?.stream)?;
        // A large table given by mistake is refused from its first block.
        while !reader.ended && reader.text.trim_start().starts_with('{') {
            reader.read_block()?;
        }
        Model::from_json(&reader.text)
    };
    read().map_err(|error| in_file(&name_of(path), error))
}

/// A file as a series of tables with the same columns, for reading it in bounded memory.
///
/// There is always a first table, though it may have no rows.
pub struct Batches<'a> {
    name: String,
    options: &'a ReadOptions,
    source: Box<dyn Source + 'a>,
    gauge: Gauge,
    ended: bool,
}

impl<'a> Batches<'a> {
    /// Opens a file, or standard input for `-`.
    pub fn open(path: &Path, options: &'a ReadOptions) -> Result<Self> {
        let name = name_of(path);
        let open = || Self::new(&name, Input::open(path)?, options);
        open().map_err(|error| in_file(&name, error))
    }

    fn new(name: &str, input: Input<'a>, options: &'a ReadOptions) -> Result<Self> {
        let gauge = input.gauge.clone();
        let source: Box<dyn Source> = match &input.magic[..] {
            [b'P', b'K', 3, 4, ..] => Box::new(xlsx::open(input, options)?),
            [0xD0, 0xCF, 0x11, 0xE0, ..] => {
                return Err(Error::Input(
                    "this is an XLS or password-protected workbook; save it as plain XLSX or CSV"
                        .into(),
                ));
            }
            _ if options.sheet.is_some() => {
                return Err(Error::Input(
                    "--sheet was given, but this is not an XLSX workbook".into(),
                ));
            }
            magic if magic.starts_with(npy::MAGIC) => Box::new(npy::Reader::new(input, options)?),
            // A CSV file's first column may be named PAR1, but no control byte would follow.
            [b'P', b'A', b'R', b'1', 0..9 | 14..32, ..] => {
                Box::new(parquet::Reader::new(input, options)?)
            }
            _ => {
                let text = TextReader::new(input.stream)?;
                // Exports from databases have the odd zero byte; other formats are full of them.
                if memchr::memchr_iter(0, text.text.as_bytes()).count() * 500
                    > text.text.len().max(500)
                {
                    return Err(Error::Input(
                        "this is not a table in CSV, ARFF, XLSX, Parquet or NPY format; if it is text, save it as UTF-8".into(),
                    ));
                } else if arff::recognises(name, &text.text) {
                    Box::new(arff::Reader::new(text, options))
                } else {
                    Box::new(csv::Reader::new(text, options.delimiter, options)?)
                }
            }
        };
        Ok(Self { name: name.to_owned(), options, source, gauge, ended: false })
    }

    /// Tells `monitor` how much of the file has been read, and fails if the job is cancelled.
    pub fn report(&self, stage: &'static str, monitor: &dyn Monitor) -> Result<()> {
        let kibibytes = |bytes: u64| (bytes >> 10) as usize;
        monitor.step(stage, kibibytes(self.gauge.read()), self.gauge.size.map_or(0, kibibytes))
    }

    fn read_all(mut self, monitor: &dyn Monitor) -> Result<Table<'static>> {
        let mut expected = false;
        loop {
            self.report("reading", monitor)?;
            let read = self.gauge.read();
            let more = self.source.advance()?;
            let (rows, columns) = self.source.size();
            limits::check_size(rows, columns)?;
            if !more {
                return Ok(named(&self.name, self.options, self.source.take()?));
            }
            if let Some(size) = self.gauge.size.filter(|_| !std::mem::replace(&mut expected, true))
            {
                let likely = (rows as f64 * size as f64 / read.max(1) as f64 * 1.1) as usize;
                self.source.expect(likely.min(limits::MAX_CELLS / columns.max(1)));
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
            self.ended = !more;
            Ok(named(&self.name, self.options, table))
        });
        Some(batch.map_err(|error| in_file(&self.name, error)))
    }
}

fn name_of(path: &Path) -> String {
    if path == Path::new("-") { "standard input".into() } else { path.display().to_string() }
}

/// The folder is left out, since a table's name ends up in reports that are passed around.
fn named(name: &str, options: &ReadOptions, mut table: Table<'static>) -> Table<'static> {
    table.name = Path::new(name).file_name().unwrap_or_default().to_string_lossy().into_owned();
    table.missing_spellings.clone_from(&options.missing);
    table
}

fn in_file(name: &str, error: Error) -> Error {
    match error {
        Error::Input(cause) => Error::Input(format!("{name}: {cause}")),
        other => other,
    }
}
