//! Exit statuses and messages.

use crate::support::{Folder, shoppers};

#[test]
fn a_wrong_call_exits_2() {
    let folder = Folder::with(&shoppers(30));
    let calls = [
        ("", "Usage"),
        ("fit table.csv -k 0", "at least 1"),
        ("fit table.csv -k -3", "whole number"),
        ("fit table.csv -k 9..3", "did you mean 3..9"),
        ("fit table.csv --scale zcore", "zscore"),
        ("fit absent.csv -k 5 --grid 2x2", "3x3 fits"),
        ("fit table.csv --threads 0", "threads"),
        ("map table.csv --weights relief", "--labels"),
    ];
    for (arguments, words) in calls {
        let (status, message) = folder.failure(arguments);
        assert!(status == 2 && message.contains(words), "{arguments}: {status}, {message}");
    }
}

#[test]
fn refused_input_exits_1_and_writes_nothing() {
    let cases = [
        ("x\n3\n3\n3\n8\n8\n", "fit table.csv -k 3", ["table.csv", "2 distinct rows"]),
        (
            "x,y\n1.5,2\n2.5,3\n12x,4\n4.5,9\n5.5,1\n6.5,7\n",
            "fit table.csv -k 2",
            ["line 4", "12x"],
        ),
        ("x,y\n", "fit table.csv --json", ["table.csv", "no rows"]),
        ("", "fit absent.csv", ["absent.csv", "error"]),
    ];
    for (content, arguments, words) in cases {
        let folder = Folder::with(content);
        let (status, message) = folder.failure(&format!("{arguments} --out run"));
        assert!(
            status == 1 && words.iter().all(|word| message.contains(word)),
            "{status}, {message}"
        );
        assert!(!folder.path("run").exists());
    }
}

#[test]
fn the_input_is_never_written_over() {
    let folder = Folder::with("");
    std::fs::write(folder.path("labels.csv"), shoppers(30)).unwrap();
    assert_ne!(folder.failure("fit labels.csv -k 3 --out .").0, 0);
    assert_eq!(folder.read("labels.csv"), shoppers(30));
}
