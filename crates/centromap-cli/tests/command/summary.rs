//! The summary on the terminal.

use crate::support::{Folder, shoppers};

/// Made-up numbers with no groups in them, under long names.
fn noise(rows: usize, columns: usize) -> String {
    let line = |cell: &dyn Fn(usize) -> String| {
        (0..columns).map(cell).collect::<Vec<_>>().join(",") + "\n"
    };
    let value = |at: usize| ((at as f64 * 12.9898).sin() * 43758.5453).fract().abs().to_string();
    let body: String =
        (0..rows).map(|row| line(&|column| value(1 + row * columns + column))).collect();
    line(&|column| format!("a rather long name for measure {column}")) + &body
}

#[test]
fn it_says_what_was_used_and_what_each_cluster_is() {
    let summary = Folder::with(&shoppers(90)).text("fit table.csv");
    let expected = [
        "table.csv · 3 clusters in 90 rows · structure: clear",
        "Features   income and visits",
        "Skipped    customer (",
        "Chose k    3 (",
        "high income, low visits",
        "plan = gold (100%)",
        "income > 60 (precision 100%, coverage 100%)",
        "distances on 20x20",
    ];
    for words in expected {
        assert!(summary.contains(words), "{words} is not in\n{summary}");
    }
    let on_map = |number| {
        summary.lines().any(|line| line.split('│').nth(1).is_some_and(|map| map.contains(number)))
    };
    assert!(['0', '1', '2'].into_iter().all(on_map) && !summary.contains('\x1b'));
}

#[test]
fn noise_is_called_cuts_through_one_cloud() {
    assert!(
        Folder::with(&noise(200, 3)).text("fit table.csv -k 4").contains("cuts through one cloud")
    );
}

#[test]
fn it_stays_near_one_screen_at_any_size() {
    let folder = Folder::with(&noise(260, 30));
    for k in [1, 6, 15, 40, 130] {
        let summary = folder.text(&format!("fit table.csv -k {k} --effort fast"));
        assert!(summary.lines().count() <= 62, "{summary}");
        assert!(summary.lines().all(|line| line.chars().count() <= 100), "{summary}");
    }
}

#[test]
fn control_characters_in_a_file_never_reach_the_terminal() {
    let table = shoppers(90).replace("income", "\x1b[2Jincome\u{202e}").replace("gold", "go\x07ld");
    let folder = Folder::with(&table);
    let shown = [folder.text("fit table.csv -k 3"), folder.failure("fit table.csv --use absent").1]
        .concat();
    assert!(
        shown.contains("go\\u{7}ld") && !shown.contains(['\x1b', '\x07', '\u{202e}']),
        "{shown}"
    );
}
