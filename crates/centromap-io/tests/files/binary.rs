//! XLSX, Parquet, NPY and gzip.

use std::io::{Cursor, Write};

use centromap::prepare::{Role, Selection, prepare};
use centromap::{Distance, MatrixView};
use centromap_io::{Batches, ReadOptions, read_path};

use crate::{assert_mentions, gzip, read, read_with, refusal, shown, with_role};

/// A workbook from each sheet's name and its cells, given as `A1=value` and row by row.
fn workbook(sheets: &[(&str, &[&str])]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let mut add = |name: &str, text: String| {
        archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    };
    let kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let (mut listed, mut links) = (String::new(), String::new());
    for (at, (name, cells)) in sheets.iter().enumerate() {
        listed += &format!(r#"<sheet name="{name}" sheetId="{at}" r:id="r{at}"/>"#);
        links += &format!(
            r#"<Relationship Id="r{at}" Type="{kind}/worksheet" Target="worksheets/{at}.xml"/>"#
        );
        let cell = |cell: &&str| match cell.split_once('=').unwrap() {
            (place, value) if value.parse::<f64>().is_ok() => {
                format!(r#"<c r="{place}"><v>{value}</v></c>"#)
            }
            (place, text) => format!(r#"<c r="{place}" t="inlineStr"><is><t>{text}</t></is></c>"#),
        };
        let cells: String = cells.iter().map(cell).collect();
        add(
            &format!("xl/worksheets/{at}.xml"),
            format!("<worksheet><sheetData><row>{cells}</row></sheetData></worksheet>"),
        );
    }
    add(
        "xl/workbook.xml",
        format!(r#"<workbook xmlns:r="{kind}"><sheets>{listed}</sheets></workbook>"#),
    );
    add("xl/_rels/workbook.xml.rels", format!("<Relationships>{links}</Relationships>"));
    let root =
        format!(r#"<Relationship Id="r" Type="{kind}/officeDocument" Target="xl/workbook.xml"/>"#);
    add("_rels/.rels", format!("<Relationships>{root}</Relationships>"));
    archive.finish().unwrap().into_inner()
}

fn npy(kind: &str, fortran: &str, shape: &str, values: impl IntoIterator<Item = u8>) -> Vec<u8> {
    let header = format!("{{'descr': '{kind}', 'fortran_order': {fortran}, 'shape': ({shape}), }}");
    b"\x93NUMPY\x01\x00\x76\x00"
        .iter()
        .copied()
        .chain(format!("{header:117}\n").bytes())
        .chain(values)
        .collect()
}

fn saved(bytes: &[u8]) -> tempfile::TempPath {
    let path = tempfile::NamedTempFile::new().unwrap().into_temp_path();
    std::fs::write(&path, bytes).unwrap();
    path
}

#[test]
fn a_workbook_is_read_past_its_cover_and_title() {
    let data = [
        "B1=Results",
        "B3=town",
        "C3=x",
        "D3=y",
        "B4=Köln",
        "C4=1.234",
        "D4=2,5",
        "B5=\"Bonn\"",
        "C5=7",
        "D5=4",
    ];
    let file =
        workbook(&[("Cover", &["A1=Our report"]), ("Data", &data), ("Old", &["A1=z", "A2=9"])]);
    let table = read(&file);
    assert_eq!(shown(&table), "town x y / 'Köln' 1.234 2.5 / '\"Bonn\"' 7 4");
    assert_mentions(&table.notes.join(" "), &["\"Data\"", "--sheet"]);
    let sheet = |name: &str| ReadOptions { sheet: Some(name.into()), ..ReadOptions::default() };
    assert_eq!(shown(&read_with(&file, &sheet("old"))), "z / 9");
    assert_eq!(shown(&read_with(&file, &sheet("3"))), "z / 9");
    let absent = centromap_io::read_bytes("file", &file, &sheet("New"), &()).unwrap_err();
    assert_mentions(&absent.to_string(), &["\"New\"", "\"Cover\", \"Data\", \"Old\""]);
}

#[test]
fn a_cell_in_the_far_corner_costs_one_row_and_column() {
    let cells = ["A1=x", "B1=y", "A2=1", "B2=2", "A3=3", "B3=5", "XFD1048576=9"];
    assert_eq!(shown(&read(workbook(&[("Data", &cells)]))), "x y column_3 / 1 2 _ / 3 5 _ / _ _ 9");
}

#[test]
fn a_bad_cell_in_a_sheet_is_refused_with_its_row() {
    let file = workbook(&[("Data", &["A2=x", "A3=1", "A4=2", "A9=12x"])]);
    assert_mentions(&refusal(file), &["line 9", "\"12x\""]);
}

#[test]
fn the_index_that_pandas_saves_is_no_feature() {
    let table = read(include_bytes!("fixtures/pandas.parquet"));
    assert_eq!(
        shown(&table),
        "x y kind __index_level_0__ / 1.5 10 'a' 7 / _ 40 'b' 3 / 3.25 20 _ 12 / 8 70 'a' 40"
    );
    assert_eq!(with_role(&table, Role::Feature), ["x", "y"]);
}

#[test]
fn parquet_types_keep_their_values() {
    let path = saved(include_bytes!("fixtures/types.parquet"));
    let table = read_path(&path, &ReadOptions::default(), &()).unwrap();
    let expected = [
        "price day moment flag unsigned key vector[0] vector[1] point.x",
        "-12.34 '2024-01-31' '1970-01-02 00:00:00.000000' 'true' 4000000000 '5' 1 2 1",
        "_ _ '1970-01-01 00:00:00.000000' 'false' 1 '4611686018427387905' _ _ _",
        "0.1 '1969-12-31' _ _ 2 _ 3 _ 3",
    ];
    assert_eq!(shown(&table), expected.join(" / "));
    assert_mentions(&table.notes[0], &["\"ragged\"", "left out"]);
    let options = ReadOptions::default();
    let rows: Vec<_> =
        Batches::open(&path, &options).unwrap().map(|batch| batch.unwrap().rows()).collect();
    assert_eq!(rows, [2, 1]);
}

#[test]
fn nested_and_wide_parquet_types_keep_their_meaning() {
    let table = read(include_bytes!("fixtures/nested.parquet"));
    let expected = [
        "wide probe.vector[0] probe.vector[1] path.x[0] path.y[0]",
        "-1234.5 1 2 5 6",
        "0.25 3 4 7 8",
    ];
    assert_eq!(shown(&table), expected.join(" / "));
    assert_mentions(&table.notes.concat(), &["\"counts\"", "left out"]);
}

#[test]
fn other_archives_are_refused_by_kind() {
    for (part, kind) in [("arr_0.npy", "NPZ"), ("content.xml", "OpenDocument"), ("a.csv", "ZIP")] {
        let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
        archive.start_file(part, zip::write::SimpleFileOptions::default()).unwrap();
        assert_mentions(&refusal(archive.finish().unwrap().into_inner()), &[kind]);
    }
}

#[test]
fn npy_arrays_of_any_type_and_order_give_one_table() {
    let (rows, columns) =
        ([1.0, -2.0, 3.0, 4.0, 5.0, 6.0_f64], [1.0, 4.0, -2.0, 5.0, 3.0, 6.0_f64]);
    for file in [
        npy("<f8", "False", "2, 3", rows.iter().flat_map(|x| x.to_le_bytes())),
        npy("<f8", "True", "2, 3", columns.iter().flat_map(|x| x.to_le_bytes())),
        npy(">f4", "False", "2, 3", rows.iter().flat_map(|&x| (x as f32).to_be_bytes())),
        npy(
            "<f2",
            "False",
            "2, 3",
            rows.iter().flat_map(|&x| half::f16::from_f64(x).to_le_bytes()),
        ),
        npy("<i4", "False", "2, 3", rows.iter().flat_map(|&x| (x as i32).to_le_bytes())),
        npy("i2", "False", "2, 3", rows.iter().flat_map(|&x| (x as i16).to_ne_bytes())),
        gzip(npy("|i1", "False", "2, 3", rows.map(|x| x as i8 as u8))),
    ] {
        for table in [read(&file), read_path(&saved(&file), &ReadOptions::default(), &()).unwrap()]
        {
            assert_eq!(shown(&table), "x0 x1 x2 / 1 -2 3 / 4 5 6");
        }
    }
    assert_eq!(shown(&read(npy("|u1", "False", "2,", [200, 1]))), "x0 / 200 / 1");
}

#[test]
fn a_mapped_array_is_clustered_where_it_lies() {
    let path = saved(&npy(
        "<f4",
        "False",
        "3, 2",
        [0, 7, 1, 7, 2, 7].into_iter().flat_map(|x| (x as f32).to_le_bytes()),
    ));
    let table = read_path(&path, &ReadOptions::default(), &()).unwrap();
    assert!(table.is_mapped());
    let prepared = prepare(&table, &Selection::default(), None, Distance::Euclidean, &()).unwrap();
    let matrix = table.matrix().unwrap();
    let (MatrixView::F32(points), MatrixView::F32(file)) = (prepared.points.view(), matrix.view())
    else {
        panic!("single precision was lost");
    };
    assert_eq!((points.as_ptr(), points.dim()), (file.as_ptr(), (3, 2)));
}

#[test]
fn an_npy_header_is_not_taken_at_its_word() {
    let file = npy("<f8", "False", "65536, 65537", []);
    assert_mentions(&refusal(&file), &["65536 × 65537", "ends before"]);
    let from_disk = read_path(&saved(&file), &ReadOptions::default(), &()).unwrap_err();
    assert_mentions(&from_disk.to_string(), &["ends before"]);
    assert_mentions(&refusal(npy("<f8", "False", "2, 2, 2", [0; 64])), &["(2,2,2)"]);
    assert_mentions(&refusal(npy("|O", "False", "2, 2", [])), &["\"|O\""]);
    assert_mentions(&refusal(npy("<f8", "False", "1, 2000000", [])), &["limit"]);
    assert_mentions(&refusal(npy("|u1", "1", "1, 1", [0])), &["damaged"]);
    assert_mentions(&refusal(gzip(npy("|u1", "False", "3000000000,", []))), &["limit"]);
}

#[test]
fn small_files_cannot_expand_hugely() {
    assert_mentions(&refusal(include_bytes!("fixtures/expanding.parquet")), &["expands"]);
    // Few bytes, but eight times as many in memory.
    let bytes = [gzip(npy("|u1", "False", "10000, 2000", [])), gzip([0; 100_000]).repeat(200)];
    assert_mentions(&refusal(bytes.concat()), &["expands"]);
    let omitting = format!("x{}\n{}", ",".repeat(5000), "1\n".repeat(5000));
    assert_mentions(&refusal(omitting), &["expands"]);
    let zeros = gzip(vec![0; 1 << 20]).repeat(4096);
    assert_mentions(
        &refusal([gzip(npy("<f8", "False", "10000000, 4", [])), zeros].concat()),
        &["expands"],
    );
}
