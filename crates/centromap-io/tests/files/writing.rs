use std::fs;

use centromap_io::{labels_csv, write_folder};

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

#[test]
fn a_folder_is_made_and_its_files_replaced() {
    let root = tempfile::tempdir().unwrap();
    let folder = root.path().join("a/b");
    write_folder(&folder, &[("one", "old"), ("two", "kept")], &[]).unwrap();
    write_folder(&folder, &[("one", "new")], &[]).unwrap();
    assert_eq!(fs::read_to_string(folder.join("one")).unwrap(), "new");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
}

#[test]
fn an_input_is_never_overwritten() {
    let root = tempfile::tempdir().unwrap();
    let input = root.path().join("labels.csv");
    fs::write(&input, "mine").unwrap();
    for folder in [root.path().to_owned(), root.path().join("new/..")] {
        let refusal =
            write_folder(&folder, &[("map.svg", ""), ("labels.csv", "")], &[&input]).unwrap_err();
        assert_mentions(&refusal.to_string(), &["labels.csv", "input"]);
    }
    assert_eq!(fs::read_to_string(&input).unwrap(), "mine");
    assert!(!root.path().join("map.svg").exists());
}

#[test]
fn one_failure_leaves_every_file_as_it_was() {
    let root = tempfile::tempdir().unwrap();
    fs::write(root.path().join("one"), "old").unwrap();
    assert!(write_folder(root.path(), &[("one", "new"), ("absent/two", "")], &[]).is_err());
    assert_eq!(fs::read_to_string(root.path().join("one")).unwrap(), "old");
    assert_eq!(fs::read_dir(root.path()).unwrap().count(), 1);
}
