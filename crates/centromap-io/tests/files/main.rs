//! Reading and writing files.

mod arff;
mod binary;
mod csv;
mod datasets;
mod properties;
mod writing;

use std::io::Write;

use centromap::prepare::{Role, Selection, decide};
use centromap::table::Table;
use centromap_io::{ReadOptions, read_bytes};

fn read_with(bytes: impl AsRef<[u8]>, options: &ReadOptions) -> Table<'static> {
    read_bytes("file", bytes.as_ref(), options, &()).unwrap()
}

fn read(bytes: impl AsRef<[u8]>) -> Table<'static> {
    read_with(bytes, &ReadOptions::default())
}

/// The message with which a file is refused, when it is read or when its columns are picked.
fn refusal(bytes: impl AsRef<[u8]>) -> String {
    let table = read_bytes("file", bytes.as_ref(), &ReadOptions::default(), &());
    table.and_then(|table| decide(&table, &Selection::default())).unwrap_err().to_string()
}

/// A table as `names / row / row`, with text in quotes and `_` for a missing cell.
fn shown(table: &Table) -> String {
    let row = |row| {
        let cells =
            table.columns().map(|column| match (column.cells.text(row), column.cells.numbers()) {
                (None, _) => "_".to_owned(),
                (Some(number), Some(_)) => number.into_owned(),
                (Some(text), None) => format!("'{text}'"),
            });
        cells.collect::<Vec<_>>().join(" ")
    };
    [table.names().join(" ")]
        .into_iter()
        .chain((0..table.rows()).map(row))
        .collect::<Vec<_>>()
        .join(" / ")
}

fn with_role(table: &Table, role: Role) -> Vec<String> {
    let columns = decide(table, &Selection::default()).unwrap();
    columns.into_iter().filter(|column| column.role == role).map(|column| column.name).collect()
}

fn gzip(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    encoder.write_all(bytes.as_ref()).unwrap();
    encoder.finish().unwrap()
}

#[track_caller]
fn assert_mentions(message: &str, parts: &[&str]) {
    assert!(parts.iter().all(|part| message.contains(part)), "{message:?} lacks one of {parts:?}");
}
