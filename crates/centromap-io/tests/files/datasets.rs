//! Real files, from the folder that `CENTROMAP_DATASETS` names.

use std::path::{Path, PathBuf};

use centromap::prepare::Role;
use centromap::table::Table;
use centromap_io::{ReadOptions, read_path};

use crate::{assert_mentions, with_role};

fn folder(name: &str) -> Option<PathBuf> {
    let root = std::env::var_os("CENTROMAP_DATASETS");
    if root.is_none() {
        eprintln!("skipped: CENTROMAP_DATASETS is not set");
    }
    Some(Path::new(&root?).join(name))
}

fn read(path: PathBuf) -> centromap::Result<Table<'static>> {
    read_path(&path, &ReadOptions::default(), &())
}

#[test]
fn everyday_files_get_the_features_that_an_analyst_would_pick() {
    let Some(folder) = folder("everyday") else { return };
    let roles = |file, role| with_role(&read(folder.join(file)).unwrap(), role).join(",");
    assert_eq!(
        roles("penguins_raw.csv", Role::Feature),
        "Culmen Length (mm),Culmen Depth (mm),Flipper Length (mm),Body Mass (g),Delta 15 N (o/oo),Delta 13 C (o/oo)"
    );
    assert_eq!(roles("penguins_raw.csv", Role::Id), "Sample Number,Individual ID");
    assert_eq!(
        roles("penguins_raw.csv", Role::Category),
        "studyName,Species,Island,Clutch Completion,Sex"
    );
    assert_eq!(
        roles("penguins.parquet", Role::Feature),
        "bill_length_mm,bill_depth_mm,flipper_length_mm,body_mass_g"
    );
    assert_eq!(
        roles("wholesale_customers.csv", Role::Feature),
        "Fresh,Milk,Grocery,Frozen,Detergents_Paper,Delicassen"
    );
    assert_eq!(roles("wholesale_customers.csv", Role::Category), "Channel,Region");
    assert_eq!(roles("winequality-red.csv", Role::Feature).split(',').count(), 12);
}

#[test]
fn arff_files_have_their_published_size() {
    let Some(folder) = folder("") else { return };
    for (file, rows, columns, missing) in [
        ("uci/arrhythmia", 452, 280, 408),
        ("uci/breast-w", 699, 10, 16),
        ("uci/vowel", 990, 14, 0),
        ("uci/yeast", 1484, 10, 0),
        ("formats/arff/liac-arff/issue69", 4, 4, 0),
        ("formats/arff/scipy/missing", 3, 2, 2),
        ("formats/arff/scipy/nodata", 0, 5, 0),
        ("formats/arff/scipy/quoted_nominal", 6, 2, 0),
        ("formats/arff/scipy/test1", 1, 5, 0),
        ("formats/arff/scipy/test4", 3, 5, 0),
        ("formats/arff/scipy/test6", 3, 5, 0),
        ("formats/arff/scipy/test7", 6, 5, 3),
        ("formats/arff/scipy/test8", 6, 2, 0),
        ("formats/arff/scipy/test11", 3, 5, 0),
        ("formats/arff/weka/InstancesTest", 21, 6, 8),
        ("formats/arff/weka/ReutersCorn-test", 604, 2, 0),
        ("formats/arff/weka/airline", 144, 2, 0),
        ("formats/arff/weka/cpu.with.vendor", 209, 8, 0),
        ("formats/arff/weka/labor", 57, 17, 326),
        ("formats/arff/weka/weather.nominal", 14, 5, 0),
        ("formats/arff/weka/weather.numeric", 14, 5, 0),
    ] {
        let table = read(folder.join(format!("{file}.arff"))).unwrap();
        let found = table.columns().map(|column| column.cells.missing()).sum();
        assert_eq!((table.rows(), table.width(), found), (rows, columns, missing), "{file}");
    }
}

#[test]
fn sparse_rows_hold_what_the_file_lists() {
    let Some(path) = folder("formats/arff/mulan/sparseDataSet-test.arff") else { return };
    let text = std::fs::read_to_string(&path).unwrap();
    let table = read(path).unwrap();
    let rows: Vec<_> = text.lines().filter(|line| line.starts_with('{')).collect();
    assert_eq!(table.rows(), rows.len());
    for (row, line) in rows.iter().enumerate() {
        let cells = table
            .columns()
            .enumerate()
            .map(|(at, column)| format!("{at} {}", column.cells.text(row).unwrap()));
        let listed: Vec<_> = cells.filter(|cell| !cell.ends_with(" 0")).collect();
        assert_eq!(format!("{{{}}}", listed.join(",")), *line);
    }
}

#[test]
fn invalid_arff_files_are_refused_with_line_and_cause() {
    let Some(folder) = folder("formats/arff/scipy") else { return };
    for (file, cause) in
        [("test2.arff", "twice"), ("test3.arff", "unknown type"), ("test9.arff", "relational")]
    {
        assert_mentions(&read(folder.join(file)).unwrap_err().to_string(), &[file, "line ", cause]);
    }
}

#[test]
fn the_csv_spectrum_gives_its_expected_cells() {
    let Some(folder) = folder("formats/csv-spectrum") else { return };
    for name in [
        "simple",
        "simple_crlf",
        "empty",
        "empty_crlf",
        "comma_in_quotes",
        "escaped_quotes",
        "newlines",
        "utf8",
    ] {
        let table = read(folder.join(format!("{name}.csv"))).unwrap();
        let row = |row| -> serde_json::Value {
            table
                .columns()
                .map(|column| (column.name, column.cells.text(row).unwrap_or_default()))
                .collect()
        };
        let expected = std::fs::read(folder.join(format!("{name}.json"))).unwrap();
        let expected: Vec<serde_json::Value> = serde_json::from_slice(&expected).unwrap();
        assert_eq!((0..table.rows()).map(row).collect::<Vec<_>>(), expected, "{name}");
    }
}
