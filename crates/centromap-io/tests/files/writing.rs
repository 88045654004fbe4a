use std::fs;
use std::path::Path;

use centromap_io::{OutputFolder, labels_csv};

use crate::{assert_mentions, read};

fn labels(file: &str, ids: &[&str], labels: &[Option<u32>], names: &[&str]) -> String {
    let owned = |texts: &[&str]| texts.iter().map(|&text| text.to_owned()).collect::<Vec<_>>();
    String::from_utf8(labels_csv(&read(file), &owned(ids), labels, &owned(names))).unwrap()
}

#[test]
fn labels_have_a_line_for_each_row() {
    let written = labels("x\n1\nNA\n3\n", &[], &[Some(1), None, Some(0)], &["high, old", "low"]);
    assert_eq!(written, "row,cluster,cluster_name\n1,1,low\n2,,\n3,0,\"high, old\"\n");
}

#[test]
fn users_text_stays_text() {
    let file = "</script><b>,cluster,x\n=1+1,-5,1\n\"a;@b \"\"c\"\"\",7,2\n\u{1b}[2J,8,3\n";
    let written = labels(file, &["</script><b>", "cluster"], &[Some(0); 3], &["+cmd"]);
    let expected = "</script><b>,cluster_2,cluster,cluster_name\n'=1+1,-5,0,'+cmd\n\"a;@b \"\"c\"\"\",7,0,'+cmd\n\u{fffd}[2J,8,0,'+cmd\n";
    assert_eq!(written, expected);
}

fn open(folder: &Path) -> OutputFolder {
    OutputFolder::new(folder, &["one", "two"], &[]).unwrap()
}

/// Each file's name and text.
fn contents(folder: &Path) -> Vec<String> {
    let mut files = Vec::new();
    for file in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let text = fs::read_to_string(file.path()).unwrap();
        files.push(format!("{}: {text}", file.file_name().display()));
    }
    files.sort();
    files
}

#[test]
fn an_earlier_file_is_replaced_or_else_set_aside() {
    let root = tempfile::tempdir().unwrap();
    let folder = root.path().join("a/b");
    open(&folder).write(&[("one", "old"), ("two", "old")]).unwrap();
    fs::write(folder.join("mine"), "kept").unwrap();
    assert_mentions(&open(&folder).write(&[("one", "new")]).unwrap()[0], &["two.old"]);
    assert_eq!(contents(&folder), ["mine: kept", "one: new", "two.old: old"]);
}

#[test]
fn an_input_is_never_overwritten() {
    let root = tempfile::tempdir().unwrap();
    let input = root.path().join("labels.csv");
    fs::write(&input, "mine").unwrap();
    let refusal =
        |folder: &Path| OutputFolder::new(folder, &["labels.csv"], &[&input]).unwrap_err();
    assert_mentions(&refusal(root.path()).to_string(), &["labels.csv", "input"]);
    assert_mentions(&refusal(&root.path().join("new/..")).to_string(), &["cannot write"]);
    assert_mentions(&refusal(&input.join("run")).to_string(), &["not a folder"]);
    assert_eq!(contents(root.path()), ["labels.csv: mine"]);
}

#[test]
fn one_failure_leaves_everything_as_it_was() {
    let root = tempfile::tempdir().unwrap();
    fs::write(root.path().join("one"), "old").unwrap();
    for folder in [root.path(), &root.path().join("a/b")] {
        assert!(open(folder).write(&[("one", "new"), ("absent/two", "")]).is_err());
        assert_eq!(contents(root.path()), ["one: old"]);
    }
}

#[cfg(unix)]
#[test]
fn of_runs_that_overlap_one_is_saved_whole_and_the_others_are_told() {
    let root = tempfile::tempdir().unwrap();
    let folder = root.path().join("run");
    let runs = ["a", "b", "c", "d"].map(|text| (text, open(&folder)));
    let outcomes = std::thread::scope(|scope| {
        runs.map(|(text, run)| {
            scope.spawn(move || run.write(&[("one", text), ("two", text)]).map(|_| text))
        })
        .map(|run| run.join().unwrap())
    });
    let [saved] = outcomes.iter().flatten().collect::<Vec<_>>()[..] else { panic!("{outcomes:?}") };
    assert_eq!(contents(&folder), [format!("one: {saved}"), format!("two: {saved}")]);
    for refusal in outcomes.iter().filter_map(|outcome| outcome.as_ref().err()) {
        assert_mentions(&refusal.to_string(), &["another run"]);
    }
}
