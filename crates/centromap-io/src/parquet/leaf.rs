//! Gathering the values of one Parquet column.

use std::mem::take;

use centromap::Result;
use centromap::table::{Column, Texts, limits};
use parquet::column::reader::ColumnReader;
use parquet::schema::types::ColumnDescPtr;

use super::schema::Label;
use super::values::{self, Value};
use crate::ReadOptions;
use crate::cells::{blank_missing, text_column};
use crate::expansion::check_cells;
use crate::text::quoted;

pub(super) struct Leaf {
    column: ColumnDescPtr,
    label: Label,
    /// The values, while all are numbers or null.
    numbers: Vec<f64>,
    /// The values, from the first that is text.
    texts: Option<Texts>,
    dated: bool,
    /// For a list column, how many values each row has. A null list has one.
    lengths: Vec<usize>,
}

impl Leaf {
    pub fn new((column, label): (ColumnDescPtr, Label)) -> Self {
        Self { column, label, numbers: Vec::new(), texts: None, dated: false, lengths: Vec::new() }
    }

    fn is_list(&self) -> bool {
        self.column.max_rep_level() > 0
    }

    /// How many cells it holds for an average row.
    pub fn width(&self) -> usize {
        self.numbers.len().checked_div(self.lengths.len()).unwrap_or(1)
    }

    /// Reads `rows` more rows. `admit` is asked about the length of each text.
    pub fn read(
        &mut self,
        reader: &mut ColumnReader,
        rows: usize,
        mut admit: impl FnMut(usize) -> Result<()>,
    ) -> Result<()> {
        if self.label.in_map {
            return Ok(());
        }
        let (column, is_list) = (self.column.clone(), self.is_list());
        values::read(reader, &column, rows, &mut |value, starts_row| {
            match self.lengths.last_mut() {
                Some(length) if !starts_row => *length += 1,
                _ if is_list => self.lengths.push(1),
                _ => {}
            }
            self.dated |= matches!(value, Value::Date(_));
            match (value, &mut self.texts) {
                (Value::Null, None) => self.numbers.push(f64::NAN),
                (Value::Number(number), None) => self.numbers.push(number),
                (Value::Null, Some(texts)) => texts.push(""),
                (Value::Number(number), Some(texts)) => texts.push(&number.to_string()),
                (Value::Text(text) | Value::Date(text), texts) => {
                    admit(text.len())?;
                    let written = |number: f64| (!number.is_nan()).then(|| number.to_string());
                    texts
                        .get_or_insert_with(|| {
                            take(&mut self.numbers).into_iter().map(written).collect()
                        })
                        .push(text);
                }
            }
            Ok(())
        })
    }

    /// Adds its columns to `columns`, or gives a note on why it has none.
    pub fn take(
        &mut self,
        columns: &mut Vec<Column>,
        stored: u64,
        options: &ReadOptions,
    ) -> Result<Option<String>> {
        let empty = Self::new((self.column.clone(), self.label.clone()));
        let mut leaf = std::mem::replace(self, empty);
        blank_missing(&mut leaf.numbers, options);
        if leaf.is_list() {
            return leaf.spread(columns, stored);
        }
        let name = leaf.label.name;
        columns.push(match leaf.texts {
            None => Column::numbers(name, leaf.numbers),
            Some(texts) if leaf.dated => Column::dates(name, texts),
            Some(texts) => text_column(name, texts, options),
        });
        Ok(None)
    }

    fn spread(self, columns: &mut Vec<Column>, stored: u64) -> Result<Option<String>> {
        let name = &self.label.name;
        let width = self.lengths.iter().copied().max().unwrap_or(0);
        let starts =
            self.lengths.iter().scan(0, |end, &length| Some(std::mem::replace(end, *end + length)));
        let rows: Vec<(usize, usize)> = starts.zip(self.lengths.iter().copied()).collect();
        let is_even = |&(start, length): &(usize, usize)| {
            length == width || (length == 1 && self.numbers[start].is_nan())
        };
        if self.label.in_map || self.texts.is_some() || !rows.iter().all(is_even) {
            return Ok(Some(format!(
                "column {} was left out: it does not hold lists of numbers of one length",
                quoted(name)
            )));
        }
        // Null lists are spread too, so one long list among many of them would fill the memory.
        check_cells(stored, rows.len(), width)?;
        limits::check_size(rows.len(), columns.len() + width)?;
        for at in 0..width {
            let cell = |&(start, length): &(usize, usize)| {
                if at < length { self.numbers[start + at] } else { f64::NAN }
            };
            columns.push(Column::numbers(format!("{name}[{at}]"), rows.iter().map(cell).collect()));
        }
        Ok(None)
    }
}
