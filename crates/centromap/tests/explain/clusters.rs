use std::collections::HashSet;

use centromap::analysis::analyze;
use centromap::explain::{Condition, Operator, Spread, Value};
use centromap::ndarray::{Array2, array};
use centromap::options::Options;
use centromap::prepare::Scale;
use centromap::table::{Column, Table};
use centromap::weights::Weighting;
use centromap::{Distance, Error, Monitor};

use crate::made_up::{
    THREE, analysis, blobs, columns, normal, outcome, table, text, uniform, with_k,
};

#[test]
fn a_cluster_is_named_and_described_by_what_sets_it_apart() {
    let mut all = columns(&blobs(&THREE, 300, 0));
    all.push(text("plan", 300, |row| if row % 3 == 1 { "gold" } else { "basic" }));
    let found = outcome(&Table::new(all).unwrap(), &with_k(3));
    let right = &found.analysis.clusters[found.labels[1].unwrap() as usize];
    assert_eq!(right.name, "high a, low b");
    assert!(
        (right.traits[0].value - 12.0).abs() < 0.3 && (right.traits[0].overall - 4.0).abs() < 0.3
    );
    assert_eq!((right.make_up[0].category.as_deref(), right.make_up[0].value), (Some("gold"), 1.0));
    let rule = right.rule.as_ref().unwrap();
    assert_eq!((rule.text.as_str(), rule.precision, rule.coverage), ("a > 6", 1.0, 1.0));
    let plan = &found.analysis.profiles[2];
    assert!(!plan.feature && (plan.separation - 1.0).abs() < 1e-12);
}

#[test]
fn names_are_distinct_however_many_clusters_there_are() {
    for (columns, k) in [(1, 12), (2, 60), (6, 30)] {
        let found = analysis(&uniform(400, columns, 0), &with_k(k));
        assert_eq!(
            found.clusters.iter().map(|cluster| &cluster.name).collect::<HashSet<_>>().len(),
            k
        );
    }
}

#[test]
fn rules_and_centroids_can_be_recomputed_from_the_labels() {
    let mut values = normal(500, 4, 1) * 100.0;
    values.iter_mut().step_by(37).for_each(|cell| *cell = f64::NAN);
    let found =
        outcome(&table(&values), &Options { weights: Some(Weighting::Correlation), ..with_k(5) });
    let holds = |row: usize, condition: &Condition| {
        let cell = values[[row, usize::from(condition.column.as_bytes()[0] - b'a')]];
        let Value::Number(limit) = condition.value else { panic!("a numeric column") };
        if condition.operator == Operator::Above { cell > limit } else { cell <= limit }
    };
    for cluster in &found.analysis.clusters {
        let members: Vec<usize> =
            (0..500).filter(|&row| found.labels[row] == Some(cluster.id as u32)).collect();
        let rule = cluster.rule.as_ref().unwrap();
        let meets = |row: &usize| rule.conditions.iter().all(|condition| holds(*row, condition));
        let hits = members.iter().copied().filter(meets).count() as f64;
        assert_eq!(rule.precision, hits / (0..500).filter(meets).count() as f64);
        assert_eq!(rule.coverage, hits / cluster.size as f64);
        assert!(
            rule.conditions.len() <= 3 && rule.precision > 0.6 && rule.coverage > 0.6,
            "{rule:?}"
        );
        for (at, value) in cluster.centroid.values.iter().enumerate() {
            let cells: Vec<f64> = members
                .iter()
                .map(|&row| values[[row, at]])
                .filter(|cell| !cell.is_nan())
                .collect();
            let mean = cells.iter().sum::<f64>() / cells.len() as f64;
            assert!(matches!(value, Value::Number(value) if (value - mean).abs() < 1e-9));
        }
    }
}

#[test]
fn manhattan_shows_medians_and_weights_count_as_repeats() {
    let weighted = table(&array![[0.5], [1.5], [10.5]]).with_weights(vec![1.0, 1.0, 3.0]).unwrap();
    let repeated = table(&array![[0.5], [1.5], [10.5], [10.5], [10.5]]);
    for (distance, middle) in [(Distance::Manhattan, 10.5), (Distance::Euclidean, 6.7)] {
        for table in [&weighted, &repeated] {
            let found = outcome(table, &Options { distance: Some(distance), ..with_k(1) }).analysis;
            assert_eq!(found.clusters[0].centroid.values, [Value::Number(middle)]);
        }
    }
}

#[test]
fn examples_are_the_nearest_and_farthest_rows_and_can_be_left_out() {
    let ids = text("id", 7, |row| ["p", "q", "r", "s", "t", "u", "v"][row]);
    let table =
        Table::new(vec![ids, Column::numbers("x", vec![-9.5, -2.0, -0.5, 0.0, 1.0, 3.0, 8.0])])
            .unwrap();
    let cluster = &outcome(&table, &with_k(1)).analysis.clusters[0];
    assert_eq!(cluster.typical.iter().map(|example| example.row).collect::<Vec<_>>(), [4, 3, 5]);
    assert_eq!(
        cluster.unusual.iter().map(|example| example.id.as_deref().unwrap()).collect::<String>(),
        "pvu"
    );
    let private =
        &outcome(&table, &Options { no_examples: true, ..with_k(1) }).analysis.clusters[0];
    assert!(private.typical.is_empty() && private.unusual.is_empty());
}

#[test]
fn shares_of_a_distance_follow_the_distance() {
    let values = array![[0.5, 0.5], [0.5, 0.5], [3.5, 4.5], [3.5, 4.5]];
    let cases = [
        (Distance::Euclidean, 5.0, 0.64),
        (Distance::Manhattan, 7.0, 4.0 / 7.0),
        (Distance::Chebyshev, 4.0, 1.0),
    ];
    for (distance, length, share) in cases {
        let found = analysis(
            &values,
            &Options { scale: Some(Scale::None), distance: Some(distance), ..with_k(2) },
        );
        let difference = &found.differences[0];
        assert_eq!((difference.distance, difference.shares[0].column.as_str()), (length, "b"));
        assert!((difference.shares[0].share - share).abs() < 1e-12);
    }
}

#[test]
fn a_bare_array_is_profiled_like_the_same_columns() {
    let values = normal(700, 20, 0);
    let options = Options { scale: Some(Scale::None), ..with_k(3) };
    let spreads = |table: &Table| -> Vec<Spread> {
        outcome(table, &options)
            .analysis
            .profiles
            .into_iter()
            .map(|profile| profile.spread)
            .collect()
    };
    assert_eq!(spreads(&Table::from_matrix(values.view()).unwrap()), spreads(&table(&values)));
}

#[test]
fn the_result_is_the_same_on_any_number_of_threads() {
    let values = normal(600, 5, 4);
    let json = |threads| {
        serde_json::to_string(&analysis(&values, &Options { threads, ..Options::default() }))
            .unwrap()
    };
    assert_eq!(json(Some(1)), json(Some(3)));
}

#[test]
fn the_analysis_does_not_grow_with_the_rows() {
    let size =
        |rows| serde_json::to_string(&analysis(&blobs(&THREE, rows, 0), &with_k(3))).unwrap().len();
    assert!(size(12_000) < size(120) * 11 / 10);
}

#[test]
fn tiny_and_tied_tables_give_a_result_or_a_refusal() {
    for seed in 0..60 {
        let (rows, width) = (1 + seed as usize % 7, 1 + seed as usize % 3);
        let values: Array2<f64> = uniform(rows, width, seed)
            .mapv(|x| [f64::NAN, 0.0, 0.0, 0.5, -2.5][(x * 5.0) as usize]);
        let distance =
            [Distance::Euclidean, Distance::Cosine, Distance::Manhattan, Distance::Chebyshev]
                [seed as usize % 4];
        let k = (seed % 5 > 0).then_some((seed as usize % 5).into());
        match analyze(
            &table(&values),
            &Options { k, distance: Some(distance), ..Options::default() },
            None,
            &(),
        ) {
            Ok(found) => assert!(found.analysis.clusters.iter().all(|cluster| cluster.size > 0)),
            Err(error) => assert!(
                matches!(error, Error::Input(_) | Error::TooFewDistinctRows { .. }),
                "{error}"
            ),
        }
    }
}

#[test]
fn a_monitor_can_cancel() {
    struct Stop;
    impl Monitor for Stop {
        fn cancelled(&self) -> bool {
            true
        }
    }
    assert_eq!(
        analyze(&table(&normal(50, 2, 0)), &with_k(2), None, &Stop).unwrap_err(),
        Error::Cancelled
    );
}

#[test]
fn renaming_reaches_the_model_and_keeps_names_distinct() {
    let mut found = outcome(&table(&blobs(&THREE, 60, 0)), &with_k(3));
    found.rename(1, " regulars ").unwrap();
    assert!(
        found.rename(0, "regulars").is_err()
            && found.rename(0, "").is_err()
            && found.rename(3, "x").is_err()
    );
    assert_eq!(found.analysis.clusters[1].name, "regulars");
    assert_eq!(found.model.unwrap().clusters[1].name, "regulars");
}
