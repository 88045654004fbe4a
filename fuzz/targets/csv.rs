//! Delimited text. The first byte picks the options.
#![no_main]

use centromap_io::{BadCells, Decimal, Header, ReadOptions};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&choice, file)) = bytes.split_first() else { return };
    let choice = usize::from(choice);
    let options = ReadOptions {
        delimiter: [None, Some(','), Some(' '), Some('\t')][choice % 4],
        decimal: [None, Some(Decimal::Point), Some(Decimal::Comma)][choice / 4 % 3],
        header: [None, Some(Header::Yes), Some(Header::No)][choice / 12 % 3],
        bad_cells: [BadCells::Refuse, BadCells::Missing][choice / 36 % 2],
        missing: vec!["0".into(); choice / 72 % 2],
        ..ReadOptions::default()
    };
    centromap_fuzz::read("file", file, &options);
});
