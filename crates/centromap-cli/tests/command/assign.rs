use std::fs;

use crate::support::{Folder, shoppers};

/// A folder with `table.csv`, its results in `run`, and `next` as `next.csv`.
fn fitted(table: &str, arguments: &str, next: &str) -> Folder {
    let folder = Folder::with(table);
    folder.text(&format!("fit table.csv -k 3 --out run {arguments}"));
    fs::write(folder.path("next.csv"), next).unwrap();
    folder
}

fn column(csv: &str, at: usize) -> Vec<&str> {
    csv.lines().map(|line| line.split(',').nth(at).unwrap()).collect()
}

#[test]
fn the_training_file_gets_the_fits_labels() {
    let folder =
        fitted(&(shoppers(60) + "C9998,-999,4,gold\nC9999,,,\n"), "--missing -999,tbd", "");
    let (assigned, labels) =
        (folder.text("assign run/model.json table.csv --strict"), folder.read("run/labels.csv"));
    assert!(assigned.starts_with("customer,cluster,cluster_name,distance,runner_up,outlier\n"));
    assert!(assigned.ends_with("\nC9999,,,,,\n"));
    assert_eq!(
        [column(&assigned, 0), column(&assigned, 1)],
        [column(&labels, 0), column(&labels, 1)]
    );
}

#[test]
fn one_row_in_another_dialect_and_order_is_labelled_from_standard_input() {
    let folder = fitted(&shoppers(60), "", "Visits;extra;income;customer\n5,5;x;93,25;007\n");
    let mut command = folder.command("assign run/model.json - --strict");
    let output = command.stdin(fs::File::open(folder.path("next.csv")).unwrap()).output().unwrap();
    assert!(output.status.success());
    let (assigned, labels) =
        (String::from_utf8(output.stdout).unwrap(), folder.read("run/labels.csv"));
    assert_eq!(column(&assigned, 0)[1..], ["007"]);
    assert_eq!(column(&assigned, 1)[1], column(&labels, 1)[2]);
}

#[test]
fn drift_is_a_warning_and_under_strict_a_failure() {
    let folder = fitted(&shoppers(60), "", "income,visits\n0.021,4\n0.093,5\n0.027,31\n");
    for (flag, status) in [("", 0), ("--strict", 1)] {
        let output =
            folder.command(&format!("assign run/model.json next.csv {flag}")).output().unwrap();
        assert_eq!(output.status.code(), Some(status));
        assert_eq!(column(&String::from_utf8(output.stdout).unwrap(), 0), ["row", "1", "2", "3"]);
        assert!(
            String::from_utf8(output.stderr)
                .unwrap()
                .contains("\"income\" is about 1,000 times smaller")
        );
    }
}

#[test]
fn a_missing_column_a_bad_cell_and_a_wrong_model_print_no_labels() {
    let folder = fitted(&shoppers(60), "", "income\n20\n");
    fs::write(folder.path("bad.csv"), "income,visits\n20,3\n21,many\n").unwrap();
    for (arguments, cause) in [
        ("run/model.json next.csv", "missing: \"visits\""),
        ("run/model.json bad.csv", "bad.csv: line 3, column \"visits\""),
        ("table.csv run/model.json", "table.csv: this is not a model"),
    ] {
        let (status, message) = folder.failure(&format!("assign {arguments}"));
        assert!(status == 1 && message.contains(cause), "{message}");
    }
}
