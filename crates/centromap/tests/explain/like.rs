use centromap::analysis::analyze;
use centromap::options::Options;
use centromap::prepare::Scale;

use crate::made_up::{THREE, blobs, outcome, table, with_k};

#[test]
fn a_refit_keeps_numbers_names_cells_and_settings() {
    let mut first = outcome(
        &table(&blobs(&THREE, 150, 0)),
        &Options { scale: Some(Scale::Zscore), ..with_k(3) },
    );
    first.rename(0, "regulars").unwrap();
    for seed in 1..5 {
        let options = Options { seed, ..Options::default() };
        let next = analyze(&table(&blobs(&THREE, 150, seed)), &options, first.model.as_ref(), &())
            .unwrap();
        assert_eq!(
            (&next.labels, &next.analysis.map.cells),
            (&first.labels, &first.analysis.map.cells)
        );
        assert_eq!(
            (next.analysis.clusters[0].name.as_str(), next.analysis.settings.scale),
            ("regulars", Scale::Zscore)
        );
    }
}

#[test]
fn clusters_that_come_and_go_are_reported() {
    let three = table(&blobs(&THREE, 150, 0));
    let first = outcome(&three, &with_k(3));
    let changes =
        |table, k| analyze(table, &with_k(k), first.model.as_ref(), &()).unwrap().analysis.changes;
    assert_eq!(changes(&three, 3), ["no cluster moved"]);
    let four = table(&blobs(&[THREE[0], THREE[1], THREE[2], [14.0, 14.0]], 200, 1));
    assert!(
        changes(&four, 4)
            .iter()
            .any(|change| change.starts_with("cluster 3") && change.contains("is new"))
    );
    let two = table(&blobs(&THREE[..2], 100, 1));
    assert!(changes(&two, 2)[0].ends_with("is gone"));
}
