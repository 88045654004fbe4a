//! XLSX: each line is one part of a sound archive, since changed bytes would fail its checksums.
#![no_main]

use std::io::{Cursor, Write};

use zip::write::{SimpleFileOptions, ZipWriter};

const PARTS: [&str; 6] = [
    "_rels/.rels",
    "xl/_rels/workbook.xml.rels",
    "xl/workbook.xml",
    "xl/styles.xml",
    "xl/sharedStrings.xml",
    "xl/worksheets/1.xml",
];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    let stored = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for (name, part) in PARTS.iter().zip(bytes.splitn(PARTS.len(), |&byte| byte == b'\n')) {
        archive.start_file(name, stored).unwrap();
        archive.write_all(part).unwrap();
    }
    centromap_fuzz::read("file", archive.finish().unwrap().get_ref(), &Default::default());
});
