//! Parquet, a batch of rows at a time. A list column of even length, such as an embedding,
//! becomes a column for each position.

mod leaf;
mod schema;
mod values;

use std::collections::HashSet;

use centromap::table::{Table, limits};
use centromap::{Error, Result};
use parquet::column::reader::ColumnReader;
use parquet::file::reader::{FileReader, SerializedFileReader};

use self::leaf::Leaf;
use crate::ReadOptions;
use crate::expansion::{check_cells, check_expansion};
use crate::input::Input;
use crate::panics::contained;
use crate::read::Source;

const BATCH_CELLS: usize = 1 << 20;

pub(crate) struct Reader<'a> {
    file: Box<dyn FileReader>,
    stored: u64,
    /// The bytes of text gathered. A dictionary can repeat one long string in every row.
    text_bytes: u64,
    options: &'a ReadOptions,
    leaves: Vec<Leaf>,
    /// The row group being read: a reader for each leaf, and the rows that it has left.
    readers: Vec<ColumnReader>,
    rows_left: usize,
    next_group: usize,
    /// The values in an average row.
    row_values: usize,
    rows: usize,
    noted: HashSet<String>,
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::Input(format!("this is not a readable Parquet file: {cause}"))
}

fn guarded<T>(job: impl FnOnce() -> Result<T>) -> Result<T> {
    contained(job).ok_or_else(|| damaged("its data is damaged"))?
}

impl<'a> Reader<'a> {
    pub fn new(mut input: Input, options: &'a ReadOptions) -> Result<Self> {
        let gauge = input.gauge.clone();
        let file = guarded(|| -> Result<Box<dyn FileReader>> {
            Ok(match input.take_file()? {
                Some(file) => Box::new(SerializedFileReader::new(file).map_err(damaged)?),
                None => Box::new(
                    SerializedFileReader::new(bytes::Bytes::from(input.into_bytes()?))
                        .map_err(damaged)?,
                ),
            })
        })?;
        let stored = gauge.read();
        let chunks = || file.metadata().row_groups().iter().flat_map(|group| group.columns());
        let total = |sizes: &mut dyn Iterator<Item = i64>| {
            sizes.fold(0, |sum: u64, size| sum.saturating_add(size.unsigned_abs()))
        };
        let values = total(&mut chunks().map(|chunk| chunk.num_values()));
        let unpacked = total(&mut chunks().map(|chunk| chunk.uncompressed_size()));
        check_expansion(stored, unpacked)?;
        check_cells(stored, 1, values as usize)?;

        let metadata = file.metadata().file_metadata();
        let columns = metadata.schema_descr().columns();
        limits::check_columns(columns.len())?;
        let labels = guarded(|| Ok(schema::labels(metadata.schema())))?;
        let leaves = columns.iter().cloned().zip(labels).map(Leaf::new).collect();
        let row_values = (values / metadata.num_rows().unsigned_abs().max(1)).max(1) as usize;
        Ok(Self {
            file,
            stored,
            text_bytes: 0,
            options,
            leaves,
            readers: Vec::new(),
            rows_left: 0,
            next_group: 0,
            row_values,
            rows: 0,
            noted: HashSet::new(),
        })
    }

    fn read_batch(&mut self) -> Result<bool> {
        if self.rows_left == 0 && self.next_group < self.file.num_row_groups() {
            let group = self.file.get_row_group(self.next_group).map_err(damaged)?;
            let readers =
                (0..self.leaves.len()).map(|leaf| group.get_column_reader(leaf).map_err(damaged));
            self.readers = readers.collect::<Result<_>>()?;
            self.rows_left = group.metadata().num_rows().try_into().map_err(damaged)?;
            self.next_group += 1;
        }
        let rows = self.rows_left.min(BATCH_CELLS.div_ceil(self.row_values));
        for (leaf, reader) in self.leaves.iter_mut().zip(&mut self.readers) {
            leaf.read(reader, rows, |bytes| {
                self.text_bytes += bytes as u64;
                check_expansion(self.stored, self.text_bytes)
            })?;
        }
        self.rows += rows;
        self.rows_left -= rows;
        Ok(!self.leaves.is_empty()
            && (self.rows_left > 0 || self.next_group < self.file.num_row_groups()))
    }
}

impl Source for Reader<'_> {
    fn advance(&mut self) -> Result<bool> {
        guarded(|| self.read_batch())
    }

    fn size(&self) -> (usize, usize) {
        (self.rows, self.leaves.iter().map(Leaf::width).sum())
    }

    fn promised(&self) -> Option<(usize, usize)> {
        Some((self.file.metadata().file_metadata().num_rows().try_into().ok()?, self.row_values))
    }

    fn take(&mut self) -> Result<Table<'static>> {
        let (mut columns, mut notes) = (Vec::new(), Vec::new());
        for leaf in &mut self.leaves {
            notes.extend(leaf.take(&mut columns, self.stored, self.options)?);
        }
        // A map has several leaves, and every batch has the same ones.
        notes.retain(|note| self.noted.insert(note.clone()));
        (self.rows, self.text_bytes) = (0, 0);
        let mut table = Table::new(columns)?;
        table.notes = notes;
        Ok(table)
    }
}
