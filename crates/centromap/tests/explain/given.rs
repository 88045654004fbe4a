use centromap::analysis::map;
use centromap::ndarray::array;
use centromap::options::Options;
use centromap::table::{Column, Table};

use crate::made_up::{THREE, blobs, columns, outcome, table, text, with_k};

#[test]
fn centroids_are_mapped_unscaled_under_their_own_names() {
    let mut all = columns(&array![[0.0, 0.0], [3.0, 0.0], [0.0, 4.0], [3.0, 4.0]]);
    all.push(text("place", 4, |row| ["mill", "quay", "fort", "farm"][row]));
    let found = map(&Table::new(all).unwrap(), None, &Options::default(), &()).unwrap().analysis;
    assert_eq!(
        (found.k, found.clusters[2].name.as_str(), found.space.between(0, 3)),
        (4, "fort", 5.0)
    );
    assert!(found.map.stress.unwrap() < 1e-6 && found.sse.is_none() && found.structure.is_none());
}

#[test]
fn the_labels_of_a_fit_give_its_map_and_its_sse() {
    let values = blobs(&THREE, 90, 0);
    let fitted = outcome(&table(&values), &with_k(3));
    let mut all = columns(&values);
    all.push(Column::numbers(
        "cluster",
        fitted.labels.iter().map(|label| label.unwrap().into()).collect(),
    ));
    let mapped = map(&Table::new(all).unwrap(), Some("cluster"), &Options::default(), &()).unwrap();
    assert_eq!(
        (&mapped.labels, &mapped.analysis.map.cells),
        (&fitted.labels, &fitted.analysis.map.cells)
    );
    assert_eq!(mapped.analysis.clusters[1].name, fitted.analysis.clusters[1].name);
    assert!((mapped.analysis.sse.unwrap() - fitted.analysis.sse.unwrap()).abs() < 1e-12);
}

#[test]
fn rows_without_a_label_are_left_out_and_classes_are_scored() {
    let mut all = columns(&blobs(&THREE, 90, 0));
    all.push(text(
        "segment",
        90,
        |row| if row == 0 { "" } else { ["west", "east", "north"][row % 3] },
    ));
    all.push(text("truth", 90, |row| ["p", "q", "r"][row % 3]));
    let options = Options { class: Some("truth".into()), ..Options::default() };
    let found = map(&Table::new(all).unwrap(), Some("segment"), &options, &()).unwrap();
    assert_eq!(found.labels[..4], [None, Some(0), Some(1), Some(2)]);
    assert_eq!(
        (found.analysis.clusters[2].name.as_str(), found.analysis.clusters[2].size),
        ("west", 29)
    );
    assert_eq!(found.analysis.classes.unwrap().matched, 1.0);
    assert_eq!(found.analysis.warnings, ["left out 1 row with no label"]);
}
