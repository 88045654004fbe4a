use centromap::analysis::{Outcome, analyze};
use centromap::model::{Drift, Model};
use centromap::options::Options;
use centromap::prepare::{Categories, Selection, prepare};
use centromap::table::{Column, Table};
use centromap::weights::Weighting;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

use crate::{numbers, scattered, table, text};

const VERSION_1: &str = include_str!("model-v1.json");
const ROWS: u32 = 300;

/// Groups of equal size around the given values of `x`.
fn grouped(centres: &[f64]) -> Vec<Column> {
    let centre = |row: usize| centres[row % centres.len()];
    vec![
        numbers("x", scattered(ROWS, 2).enumerate().map(|(row, noise)| centre(row) + noise)),
        numbers(
            "y",
            scattered(ROWS, 3)
                .enumerate()
                .map(|(row, noise)| 500.0 + centre(row).powi(2) + 20.0 * noise),
        ),
        text("kind", (0..ROWS as usize).map(|row| if centre(row) < 15.0 { "a" } else { "b" })),
    ]
}

fn fit(columns: Vec<Column>, weights: Weighting) -> Outcome {
    let options = Options {
        k: Some(3.into()),
        weights: Some(weights),
        categories: Some(Categories::Use),
        ..Options::default()
    };
    analyze(&table(columns), &options, None, &()).unwrap()
}

fn model() -> Model {
    fit(grouped(&[10.0, 20.0, 30.0]), Weighting::None).model.unwrap()
}

/// What is found when one column of the fitted table is replaced.
fn findings(at: usize, column: Column) -> Vec<(Drift, String)> {
    let mut columns = grouped(&[10.0, 20.0, 30.0]);
    columns[at] = column;
    let findings = model().assign(&table(columns), &()).unwrap().findings;
    findings.into_iter().map(|finding| (finding.drift, finding.message)).collect()
}

fn clusters(model: &Model, table: &Table) -> Vec<Option<u32>> {
    model.assign(table, &()).unwrap().rows.iter().map(|row| row.map(|row| row.cluster)).collect()
}

#[test]
fn a_saved_model_is_exact_and_repeats_the_fits_labels() {
    for weights in [Weighting::None, Weighting::Correlation] {
        let mut columns = grouped(&[10.0, 11.0, 30.0]);
        let outcome = fit(columns.clone(), weights);
        let model = outcome.model.unwrap();
        let loaded = Model::from_json(&model.to_json()).unwrap();
        assert_eq!(loaded, model);
        columns.reverse();
        columns.push(numbers("extra", 0..ROWS));
        assert_eq!(clusters(&loaded, &table(columns.clone())), outcome.labels);
        assert_eq!(loaded.assign(&table(columns), &()).unwrap().findings, []);
    }
}

#[test]
fn a_version_1_model_still_labels_rows() {
    let model = Model::from_json(VERSION_1).unwrap();
    let nan = f64::NAN;
    let rows =
        table([numbers("x", [2.0, 10.0, 50.0, nan, nan]), text("kind", ["a", "b", "b", "b", "c"])]);
    let scored = model.assign(&rows, &()).unwrap().rows;
    let found: Vec<_> = scored
        .iter()
        .map(|row| row.map(|row| (row.cluster, row.distance, row.runner_up, row.outlier)))
        .collect();
    let expected = [
        (0, 0.0, Some(1), false),
        (1, 0.25, Some(0), false),
        (1, 5.25, Some(0), true),
        (1, 0.5, Some(0), true),
    ];
    assert_eq!(found, [expected.map(Some).as_slice(), &[None]].concat());
}

#[test]
fn newer_and_damaged_models_are_refused() {
    for (json, cause) in [
        (VERSION_1.replace("\"version\": 1", "\"version\": 2"), "newer"),
        (VERSION_1[..200].to_owned(), "damaged"),
        (VERSION_1.replace("[0.75, 1.0]", "[0.75]"), "cluster 1 has a centroid of 1 numbers"),
        (VERSION_1.replace("[19, 19]", "[20, 19]"), "cell"),
        (VERSION_1.replace("\"divisor\": 8.0", "\"divisor\": 0"), "feature \"x\""),
        ("{\"rows\": 5}".into(), "not a model"),
        ("x,y\n1,2\n".into(), "not a model"),
    ] {
        let refusal = Model::from_json(&json).unwrap_err().to_string();
        assert!(refusal.contains(cause), "{refusal}");
    }
}

#[test]
fn absent_and_textual_features_are_refused() {
    let refusal =
        |columns: Vec<Column>| model().assign(&table(columns), &()).unwrap_err().to_string();
    assert!(refusal(vec![numbers("x", [1])]).contains(r#"missing: "y", "kind""#));
    assert!(
        refusal(vec![numbers("x", [1]), text("y", ["high"]), text("kind", ["a"])])
            .contains("\"high\"")
    );
}

#[test]
fn drift_is_put_in_plain_words() {
    let y = grouped(&[10.0, 20.0, 30.0]).remove(1);
    let y = || y.cells().numbers().unwrap().iter();
    let smaller = findings(1, numbers("y", y().map(|y| y / 1000.0)));
    assert!(smaller[0].1.starts_with(r#"column "y" is about 1,000 times smaller"#), "{smaller:?}");
    assert_eq!(smaller[1].0, Drift::Outliers);
    assert_eq!(findings(1, numbers("y", y().map(|y| y + 500.0)))[0].0, Drift::Shift);
    assert_eq!(findings(1, numbers("y", y().map(|_| f64::NAN)))[0].0, Drift::Missing);
    let unseen = findings(
        2,
        text(
            "kind",
            (0..ROWS).map(|row| {
                if row == 7 {
                    "c"
                } else if row % 3 == 0 {
                    "a"
                } else {
                    "b"
                }
            }),
        ),
    );
    assert!(
        matches!(&unseen[..], [(Drift::UnseenCategories, message)] if message.contains(r#""c", in 1 of 300"#))
    );
}

#[test]
fn a_few_ordinary_rows_raise_no_alarm() {
    let (model, all) = (model(), table(grouped(&[10.0, 20.0, 30.0])));
    for count in [1, 2, 5, 12] {
        let first = |at: usize| {
            numbers(all.column(at).name, all.column(at).cells.numbers().unwrap().iter().take(count))
        };
        let kinds = text("kind", (0..count).map(|row| all.column(2).cells.text(row).unwrap()));
        assert_eq!(model.assign(&table([first(0), first(1), kinds]), &()).unwrap().findings, []);
    }
}

/// For each true group of a new table, the centre of the earlier cluster that it continues.
fn continued(centres: &[f64]) -> (Vec<Option<f64>>, usize) {
    let (model, table) = (model(), table(grouped(centres)));
    let before = clusters(&model, &crate::table(grouped(&[10.0, 20.0, 30.0])));
    let prepared = prepare(&table, &Selection::default(), None, model.distance, &()).unwrap();
    let labels: Vec<u32> = (0..ROWS).map(|row| row % centres.len() as u32).collect();
    let matching =
        model.match_clusters(&table, &prepared.rows, &labels, centres.len(), &()).unwrap();
    let mut numbers = matching.numbers.clone();
    numbers.sort_unstable();
    assert!(numbers.into_iter().eq(0..centres.len() as u32));
    let centre = |&number: &u32| {
        let was = matching.clusters[number as usize].as_ref()?.was;
        assert!(was == number as usize || was >= centres.len());
        before
            .iter()
            .position(|&label| label == Some(was as u32))
            .map(|group| [10.0, 20.0, 30.0][group])
    };
    (matching.numbers.iter().map(centre).collect(), matching.gone.len())
}

#[test]
fn matching_clusters_keep_their_numbers() {
    assert_eq!(continued(&[31.0, 9.0, 21.0]), (vec![Some(30.0), Some(10.0), Some(20.0)], 0));
    assert_eq!(
        continued(&[45.0, 30.0, 20.0, 10.0]),
        (vec![None, Some(30.0), Some(20.0), Some(10.0)], 0)
    );
    assert_eq!(continued(&[30.0, 10.0]), (vec![Some(30.0), Some(10.0)], 1));
    assert_eq!(continued(&[20.0, 30.0, 60.0]), (vec![Some(20.0), Some(30.0), None], 1));
}

#[test]
fn shares_count_the_rows_that_the_earlier_model_cannot_use() {
    let mut columns = grouped(&[10.0, 20.0, 30.0]);
    let options =
        Options { k: Some(3.into()), use_columns: vec!["x".into()], ..Options::default() };
    let model = analyze(&table(columns.clone()), &options, None, &()).unwrap().model.unwrap();
    let x = |row: u32| if row < ROWS / 2 { f64::from(10 + row % 3 * 10) } else { f64::NAN };
    columns[0] = numbers("x", (0..ROWS).map(x));
    let (table, labels): (_, Vec<u32>) = (table(columns), (0..ROWS).map(|row| row % 3).collect());
    let prepared = prepare(&table, &Selection::default(), None, model.distance, &()).unwrap();
    let matching = model.match_clusters(&table, &prepared.rows, &labels, 3, &()).unwrap();
    let shares = matching.clusters.into_iter().map(|cluster| cluster.unwrap().share_now);
    assert_eq!(shares.collect::<Vec<_>>(), [1.0 / 3.0; 3]);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(8), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn arbitrary_bytes_are_no_model(bytes in vec(any::<u8>(), 0..60)) {
        let text = String::from_utf8_lossy(&bytes);
        let braced = ["{", &text].concat();
        prop_assert!(Model::from_json(&text).is_err() && Model::from_json(&braced).is_err());
    }

    #[test]
    fn a_model_that_loads_can_be_used(at in any::<Index>(), cut in 0..6_usize, patch in "[-0-9e.,\\[\\]\" ]{0,4}") {
        let at = at.index(VERSION_1.len() - cut);
        if let Ok(model) = Model::from_json(&[&VERSION_1[..at], &patch, &VERSION_1[at + cut..]].concat()) {
            let scored = model.assign(&table([numbers("x", [3]), text("kind", ["a"])]), &());
            prop_assert!(scored.map_or_else(|refusal| !refusal.to_string().is_empty(), |scored| scored.rows.len() == 1));
        }
    }
}
