//! How a file is read.

use std::path::Path;

use centromap::model::Model;
use centromap::options::Options;
use centromap::table::Table;
use centromap::{Monitor, Result, threads};
use centromap_io::{BadCells, Decimal, Header, ReadOptions};

use super::choice;

#[derive(clap::Args)]
#[command(next_help_heading = "Reading the file")]
pub struct Reading {
    /// The sheet of a workbook
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
    /// The character between cells, or "tab" [default: detected]
    #[arg(long, value_name = "CHAR", value_parser = delimiter)]
    delimiter: Option<char>,
    /// The decimal mark [default: detected]
    #[arg(long, value_name = "MARK", value_parser = choice::<Decimal>())]
    decimal: Option<Decimal>,
    /// Whether the first row names the columns [default: detected]
    #[arg(long, value_name = "YES|NO", value_parser = choice::<Header>(), hide_possible_values = true)]
    header: Option<Header>,
    /// Further spellings of a missing cell, separated by commas
    #[arg(long, value_name = "WORDS", value_delimiter = ',', allow_hyphen_values = true)]
    missing: Vec<String>,
    /// Read these columns as numbers, whatever they look like
    #[arg(long, value_name = "COLS", value_delimiter = ',')]
    numbers: Vec<String>,
    /// What to do with text in a column of numbers [default: refuse]
    #[arg(long, value_name = "HOW", value_parser = choice::<BadCells>())]
    bad_cells: Option<BadCells>,
}

fn delimiter(text: &str) -> Result<char, &'static str> {
    match text {
        "tab" | "\\t" => Ok('\t'),
        other => other.parse().map_err(|_| "it is one character, or \"tab\""),
    }
}

impl Reading {
    pub fn options(&self) -> ReadOptions {
        ReadOptions {
            sheet: self.sheet.clone(),
            delimiter: self.delimiter,
            decimal: self.decimal,
            header: self.header,
            missing: self.missing.clone(),
            bad_cells: self.bad_cells.unwrap_or_default(),
            numbers: self.numbers.clone(),
            ..ReadOptions::default()
        }
    }

    /// Reads a file, with the columns that `model` knows read as they were then. Also mends the
    /// column names in `options` that hold a comma.
    pub fn read(
        &self,
        file: &Path,
        model: Option<&Model>,
        options: &mut Options,
        monitor: &dyn Monitor,
    ) -> Result<Table<'static>> {
        let how = model.map_or_else(|| self.options(), |model| self.options().for_model(model));
        let table =
            threads::run(options.threads, || centromap_io::read_path(file, &how, monitor))??;
        for names in [&mut options.use_columns, &mut options.ignore] {
            *names = rejoin(names, &table);
        }
        Ok(table)
    }
}

/// Puts together again the names that were split at a comma of their own.
fn rejoin(mut parts: &[String], table: &Table) -> Vec<String> {
    let mut names = Vec::new();
    while let Some(first) = parts.first() {
        let is_name = |&length: &usize| table.names().contains(&parts[..length].join(","));
        let longest = table.names().iter().filter(|name| name.starts_with(first.as_str()));
        let most = longest.map(|name| name.split(',').count()).max().unwrap_or(1).min(parts.len());
        let (name, rest) = parts.split_at((2..=most).rev().find(is_name).unwrap_or(1));
        names.push(name.join(","));
        parts = rest;
    }
    names
}
