//! The commands `rank`, `compare` and `steps`.

use std::fs;
use std::path::{Path, PathBuf};

use assert_cmd::Command;
use serde_json::Value;

const WORKED_EXAMPLE: &str =
    concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/worked-example.csv");

fn centromap(folder: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_centromap"));
    command.current_dir(folder).args(arguments);
    command
}

fn printed(folder: &Path, arguments: &[&str]) -> String {
    String::from_utf8(centromap(folder, arguments).assert().success().get_output().stdout.clone())
        .unwrap()
}

fn printed_json(folder: &Path, arguments: &[&str]) -> Value {
    serde_json::from_str(&printed(folder, &[arguments, &["--json"]].concat())).unwrap()
}

/// The folder of the paper's datasets, if it is there.
fn uci() -> Option<PathBuf> {
    let folder = std::env::var_os("CENTROMAP_DATASETS").map(|all| Path::new(&all).join("uci"));
    if folder.is_none() {
        eprintln!("skipped: CENTROMAP_DATASETS is not set");
    }
    folder
}

/// A folder with one table of three classes, whose first column has a hostile name.
fn folder_with(name: &str) -> tempfile::TempDir {
    let rows = (0..45).map(|row| {
        let (class, jitter) = (row % 3, f64::from(row * 7 % 11) / 10.0);
        format!(
            "{},{jitter},{},{}\n",
            f64::from(class * class * 3) + jitter,
            row * 5 % 13,
            ["a", "b", "c"][class as usize]
        )
    });
    let folder = tempfile::tempdir().unwrap();
    fs::write(
        folder.path().join(name),
        format!("</script>\u{1b}[2J,width,depth,kind\n{}", rows.collect::<String>()),
    )
    .unwrap();
    folder
}

#[test]
fn rank_matches_weka() {
    let Some(uci) = uci() else { return };
    let expected = fs::read_to_string(uci.join("weka_feature_scores.csv")).unwrap();
    let mut rows: Vec<Vec<&str>> = expected.lines().map(|line| line.split(',').collect()).collect();
    let header = rows.remove(0);
    assert_eq!(rows.len(), 137);
    for dataset in rows.chunk_by(|a, b| a[0] == b[0]) {
        let found = printed_json(&uci, &["rank", &format!("{}.arff", dataset[0][0])]);
        assert_eq!(found.as_object().unwrap().len(), dataset.len());
        for (row, score) in dataset.iter().flat_map(|row| (2..6).map(move |score| (row, score))) {
            let found = found[row[1]][header[score]].as_f64().unwrap();
            let error = (found - row[score].parse::<f64>().unwrap()).abs();
            assert!(error < 1e-9, "{} is {found} for {row:?}", header[score]);
        }
    }
}

#[test]
fn rank_lists_the_most_telling_column_first_and_needs_a_class() {
    let folder = folder_with("table.csv");
    let text = printed(folder.path(), &["rank", "table.csv", "--class", "kind"]);
    let first = text.lines().nth(2).unwrap();
    assert!(
        first.contains("</script>") && first.contains("1.5850") && !text.contains('\u{1b}'),
        "{text}"
    );
    centromap(folder.path(), &["rank", "table.csv"]).assert().code(2);
}

#[test]
fn steps_works_the_example_as_a_student_would() {
    let folder = tempfile::tempdir().unwrap();
    let text = printed(
        folder.path(),
        &["steps", WORKED_EXAMPLE, "--start", "A1,A4,A2", "--out", "lesson"],
    );
    let words = text.split_whitespace().collect::<Vec<_>>().join(" ");
    for expected in [
        "A5 (10, 5) 7.616 8.544 1.414 c2",
        "c0 has A1, A3, A7, A9",
        "new c0 = ((3 + 4 + 6 + 4) / 4, (8 + 9 + 8 + 7) / 4) = (4.25, 8)",
        "No row changed cluster in round 2",
        "c1 = (2.667, 3) with A4, A6, A8",
        "SSE = 12.417",
    ] {
        assert!(words.contains(expected), "{expected:?} is not in\n{text}");
    }
    assert!(fs::read_to_string(folder.path().join("lesson/report.html")).unwrap().contains("A9"));
}

#[test]
fn steps_shows_medians_under_the_manhattan_distance() {
    let text = printed(
        Path::new("."),
        &["steps", WORKED_EXAMPLE, "--start", "A1,A4,A2", "--distance", "manhattan"],
    );
    assert!(text.contains("new c1 = (median(2, 2, 4), median(2, 4, 3)) = (2, 3)"), "{text}");
}

#[test]
fn compare_gives_the_tables_the_figures_and_the_json() {
    let folder = folder_with("a&b.csv");
    let call = ["compare", "a&b.csv", "--class", "kind", "--runs", "2", "--generations", "10"];
    let text = printed(folder.path(), &[&call[..], &["--out", "found"]].concat());
    assert!(
        ["Table 2", "Table 4", "Figure 2", "Figure 3", "neighbours"]
            .iter()
            .all(|part| text.contains(part)),
        "{text}"
    );
    for file in ["report.html", "dbm2.svg", "sse.svg"] {
        let content = fs::read_to_string(folder.path().join("found").join(file)).unwrap();
        assert!(content.contains("a&#38;b") && !content.contains("a&b"), "{file}");
    }

    let found = printed_json(folder.path(), &[&call[..], &["--paper"]].concat());
    let paper = ["ks", "kp", "b2fm", "kq", "wmc", "wmg", "wmi", "wmr"];
    assert!(found["compatibility"].as_object().unwrap().keys().eq(paper));
    assert_eq!(found["datasets"][0]["name"], "a&b");
    let weighted = &found["datasets"][0]["methods"]["wmi"];
    for key in [
        "/sse",
        "/weighted_sse",
        "/sse_by_distance/chebyshev",
        "/dbm2",
        "/stress",
        "/classes/matched",
    ] {
        assert!(weighted.pointer(key).is_some_and(Value::is_f64), "{key}");
    }
}

#[test]
fn compare_measures_what_fit_does() {
    let folder = folder_with("table.csv");
    let shared = [
        "table.csv",
        "--class",
        "kind",
        "-k",
        "4",
        "--effort",
        "plain",
        "--method",
        "wmc",
        "--seed",
        "3",
    ];
    let fitted = printed_json(folder.path(), &[&["fit"], &shared[..]].concat());
    let compared =
        printed_json(folder.path(), &[&["compare", "--runs", "1"], &shared[..]].concat());
    let compared = &compared["datasets"][0]["methods"]["wmc"];
    for (of_fit, of_compare) in
        [("/sse", "/sse"), ("/classes/recall", "/classes/recall"), ("/map/stress", "/stress")]
    {
        let [a, b] = [fitted.pointer(of_fit), compared.pointer(of_compare)]
            .map(|value| value.unwrap().as_f64().unwrap());
        assert!((a - b).abs() < 1e-9, "{of_fit}: {a} and {b}");
    }
}

#[test]
fn compare_refuses_a_call_that_leaves_k_open() {
    let folder = folder_with("table.csv");
    centromap(folder.path(), &["compare", "table.csv"]).assert().code(2);
    centromap(folder.path(), &["compare", "table.csv", "-k", "2..5"]).assert().code(2);
    centromap(folder.path(), &["compare", "table.csv", "absent.csv", "-k", "3"]).assert().code(1);
}
