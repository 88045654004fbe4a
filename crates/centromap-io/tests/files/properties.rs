use centromap::Distance;
use centromap::prepare::{Selection, prepare};
use centromap_io::{ReadOptions, read_bytes};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::{read, shown};

const ARFF_WORDS: &[&str] = &[
    "@attribute ",
    "@data\n",
    "x ",
    "real\n",
    "string\n",
    "date ",
    "{",
    "}",
    "a",
    ",",
    "'",
    "\"",
    "\\",
    "?",
    "%",
    "\n",
    "\r",
    " ",
    "0",
    "1 ",
    "-2.5",
    "1e999",
    "é",
];
const CSV_WORDS: &[&str] = &[
    ",", ",", ";", "\t", "\n", "\n", "\r", "\"", "\"\"", " ", "1", "0", ".", "-", "e", "$", "(",
    ")", "NA", "x", "é", "#", "Total", "sep=", "a note", "\u{1a}",
];

/// Bytes must give points, or a refusal with a cause.
fn survives(name: &str, bytes: &[u8]) -> Result<(), TestCaseError> {
    let outcome = read_bytes(name, bytes, &ReadOptions::default(), &()).and_then(|table| {
        let prepared = prepare(&table, &Selection::default(), None, Distance::Euclidean, &())?;
        Ok(prepared.points.rows() + prepared.rows.left_out() == table.rows())
    });
    prop_assert!(outcome.unwrap_or_else(|refusal| !refusal.to_string().is_empty()));
    Ok(())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 500, rng_seed: RngSeed::Fixed(8), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_bytes_are_read_or_refused(
        magic in select(vec![&b""[..], b"@relation r\n", b"\x93NUMPY\x01\x00", b"PAR1\x15", b"PK\x03\x04", b"\x1f\x8b"]),
        bytes in vec(any::<u8>(), 0..80),
    ) {
        survives("file", &[magic, &bytes].concat())?;
        survives("file.arff", &bytes)?;
    }

    #[test]
    fn any_arff_words_are_read_or_refused(words in vec(select(ARFF_WORDS), 0..30)) {
        let header = "@attribute x real\n@attribute a {a,0}\n@attribute s string\n@data\n";
        survives("file.arff", words.concat().as_bytes())?;
        survives("file.arff", (header.to_owned() + &words.concat()).as_bytes())?;
    }

    #[test]
    fn any_csv_words_are_read_or_refused(words in vec(select(CSV_WORDS), 0..40)) {
        survives("file", words.concat().as_bytes())?;
    }

    #[test]
    fn a_damaged_parquet_file_is_read_or_refused(at in any::<Index>(), byte in any::<u8>()) {
        let mut file = include_bytes!("fixtures/types.parquet").to_vec();
        *at.get_mut(&mut file) = byte;
        survives("file", &file)?;
    }

    #[test]
    fn numbers_are_rounded_as_the_standard_library_rounds_them(
        cells in vec("-?[1-9][0-9]{0,9}(\\.[0-9]{0,10})?(e-?[0-9])?|-?0\\.[0-9]{1,9}", 8),
    ) {
        let file = format!("x;y\n{}", cells.iter().map(|cell| format!("{cell};0.5\n")).collect::<String>());
        for table in [read(&file), read(file.replace('.', ","))] {
            let found = table.column(0).cells.numbers().unwrap().iter().map(f64::to_bits);
            prop_assert!(found.eq(cells.iter().map(|cell| cell.parse::<f64>().unwrap().to_bits())));
        }
    }

    #[test]
    fn one_table_is_the_same_in_every_text_format(rows in vec(vec(-1e9..1e9_f64, 3), 1..8)) {
        let lines = |mark: &str| rows.iter().map(|row| format!("{:?}{mark}{:e}{mark}{}\n", row[0], row[1], row[2])).collect::<String>();
        let expected = format!("a b c / {}", rows.iter().map(|row| format!("{} {} {}", row[0], row[1], row[2])).collect::<Vec<_>>().join(" / "));
        for file in [
            format!("a,b,c\n{}", lines(",")),
            format!("a;b;c\n{}", lines(";").replace('.', ",")),
            format!("a b c\n{}", lines("  ")),
            format!("@relation r\n@attribute a real\n@attribute b real\n@attribute c real\n@data\n{}", lines(",")),
        ] {
            prop_assert_eq!(&shown(&read(file)), &expected);
        }
    }
}
