use centromap::ndarray::{Array2, Axis, array};
use centromap::options::Options;
use centromap::table::{Categorical, Column, Table};
use centromap::weights::{Weighting, rank, score};
use centromap::{Error, Monitor, Points, threads};
use rand::RngExt;

use crate::oracle::{self, Plain};
use crate::{assert_close, grouped, random, text};

const SCORES: [Weighting; 4] =
    [Weighting::Correlation, Weighting::GainRatio, Weighting::InfoGain, Weighting::Relief];

fn scores(values: &Array2<f64>, labels: &[u32], weighting: Weighting) -> Vec<f64> {
    score(&Points::new(values.view()).unwrap(), labels, weighting, 0, &()).unwrap().values
}

fn by_class() -> Options {
    Options { class: Some("class".into()), ..Options::default() }
}

fn column(name: String, plain: &Plain) -> Column {
    if plain.categories == 0 {
        return Column::numbers(name, plain.cells.clone());
    }
    let code = |cell: &f64| if cell.is_nan() { Categorical::MISSING } else { *cell as u32 };
    let levels = (0..plain.categories).map(|level| format!("level {level}")).collect();
    Column::categories(name, Categorical { levels, codes: plain.cells.iter().map(code).collect() })
        .unwrap()
}

#[test]
fn every_score_equals_its_definition_on_untidy_tables() {
    for seed in 0..60 {
        let mut random = random(seed);
        let (rows, classes) = (random.random_range(8..90), random.random_range(2..6));
        let mut label = |row| if row < classes { row } else { random.random_range(0..classes) };
        let labels: Vec<usize> = (0..rows).map(&mut label).collect();
        let width = random.random_range(1..12);
        let mut plain = |_| {
            let categories = [0, 0, 0, 2, 5][random.random_range(0..5)];
            let (noise, holes) =
                ([2, 4, 50][random.random_range(0..3)], [0.0, 0.15][seed as usize % 2]);
            let mut cell = |(row, &label): (usize, &usize)| {
                let value = label + random.random_range(0..noise);
                let value = value.checked_rem(categories).unwrap_or(value) as f64;
                if row > 0 && random.random_bool(holes) { f64::NAN } else { value }
            };
            Plain { cells: labels.iter().enumerate().map(&mut cell).collect(), categories }
        };
        let plains: Vec<Plain> = (0..width).map(&mut plain).collect();
        let named = plains.iter().enumerate().map(|(at, plain)| column(format!("x{at}"), plain));
        let class = text("class", labels.iter().map(|label| format!("c{label}")));
        let table = Table::new(named.chain([class]).collect()).unwrap();

        let ranking = rank(&table, &by_class(), &()).unwrap();
        assert_eq!(ranking.columns.len(), width);
        let reliefs = oracle::relief(&plains, &labels, classes);
        for ((found, plain), relief) in ranking.columns.values().zip(&plains).zip(reliefs) {
            let (gain, ratio) = oracle::gains(plain, &labels, classes);
            assert_close(found.correlation, oracle::correlation(plain, &labels, classes));
            assert_close(found.info_gain, gain);
            assert_close(found.gain_ratio, ratio);
            assert_close(found.relief, relief);
        }
    }
}

#[test]
fn renumbering_the_clusters_changes_no_score() {
    let (values, labels) = grouped(200, 4, 4);
    let renumbered: Vec<u32> =
        labels.iter().map(|&label| [7, 0, u32::MAX, 2][label as usize]).collect();
    for weighting in SCORES {
        assert_eq!(scores(&values, &labels, weighting), scores(&values, &renumbered, weighting));
    }
}

#[test]
fn a_constant_column_or_a_single_cluster_scores_zero() {
    let (mut values, labels) = grouped(60, 3, 3);
    values.column_mut(2).fill(0.1);
    for weighting in SCORES {
        let found = scores(&values, &labels, weighting);
        assert!(found[0] > found[1] - 1e-12 && found[1] > 0.0, "{weighting}: {found:?}");
        assert_eq!(found[2], 0.0);
        scores(&values, &[5; 60], weighting).into_iter().for_each(|score| assert_close(score, 0.0));
    }
}

#[test]
fn scores_do_not_depend_on_the_size_of_the_numbers() {
    let (values, labels) = grouped(90, 2, 3);
    let ranked = |factor: f64| {
        let scaled = |at| values.column(at).iter().map(|value| (value - 4.5) * factor).collect();
        let class = text("class", labels.iter().map(|label| format!("c{label}")));
        let table = Table::new(vec![
            Column::numbers("a", scaled(0)),
            Column::numbers("b", scaled(1)),
            class,
        ]);
        let columns = rank(&table.unwrap(), &by_class(), &()).unwrap().columns.into_values();
        columns.flat_map(|one| [one.correlation, one.gain_ratio, one.info_gain, one.relief])
    };
    for factor in [1e-300, 1e-20, 3e307] {
        ranked(factor).zip(ranked(1.0)).for_each(|(found, expected)| assert_close(found, expected));
    }
}

#[test]
fn whole_row_weights_equal_repeated_rows() {
    let (values, labels) = grouped(80, 3, 3);
    let repeats: Vec<usize> = (0..80).flat_map(|row| vec![row; row % 4]).collect();
    let repeated_labels: Vec<u32> = repeats.iter().map(|&row| labels[row]).collect();
    let weights = (0..80).map(|row| f64::from(row % 4)).collect();
    let points = Points::new(values.view()).unwrap().with_weights(weights).unwrap();
    for weighting in [Weighting::Correlation, Weighting::GainRatio, Weighting::InfoGain] {
        let expected = scores(&values.select(Axis(0), &repeats), &repeated_labels, weighting);
        let found = score(&points, &labels, weighting, 0, &()).unwrap().values;
        found.into_iter().zip(expected).for_each(|(found, expected)| assert_close(found, expected));
    }
}

#[test]
fn a_column_that_parts_a_thousand_classes_gains_all_their_bits() {
    let values = Array2::from_shape_fn((20_480, 1), |(row, _)| row as f64);
    let labels: Vec<u32> = (0..20_480).map(|row| row / 20).collect();
    assert_close(scores(&values, &labels, Weighting::InfoGain)[0], 10.0);
}

#[test]
fn scores_are_the_same_on_any_number_of_threads() {
    let (values, labels) = grouped(500, 11, 3);
    for weighting in SCORES {
        let on = |count| threads::run(Some(count), || scores(&values, &labels, weighting)).unwrap();
        assert_eq!(on(1), on(3));
    }
}

#[test]
fn relief_samples_a_large_table_and_says_so() {
    let (values, labels) = grouped(42_000, 1, 2);
    let found = score(&Points::new(values).unwrap(), &labels, Weighting::Relief, 0, &()).unwrap();
    assert!(found.sampled_rows.is_some_and(|rows| rows < 42_000));
    // The groups fill [0, 1] and [4, 5], so the nearest miss is 3.5 away on average, in a range of 5.
    assert!((found.values[0] - 0.7).abs() < 0.005, "{found:?}");
}

#[test]
fn scoring_refuses_too_few_labels_and_can_be_cancelled() {
    struct Cancelled;
    impl Monitor for Cancelled {
        fn cancelled(&self) -> bool {
            true
        }
    }
    let points = Points::new(array![[0.0], [1.0]]).unwrap();
    for weighting in SCORES {
        assert_eq!(
            score(&points, &[0], weighting, 0, &()),
            Err(Error::Input("2 rows have 1 labels".into()))
        );
        assert_eq!(score(&points, &[0, 1], weighting, 0, &Cancelled), Err(Error::Cancelled));
    }
}

#[test]
fn ranking_keeps_constant_columns_and_names_what_it_leaves_out() {
    let table = Table::new(vec![
        text("name", (0..40).map(|row| format!("person {row}"))),
        Column::numbers("size", (0..40).map(|row| f64::from(row % 2) + 0.5).collect()),
        Column::numbers("flat", vec![3.0; 40]),
        text("same", ["yes"; 40]),
        Column::numbers("unwanted", vec![1.0; 40]),
        text("class", (0..40).map(|row| if row < 38 { ["even", "odd"][row % 2] } else { "" })),
    ])
    .unwrap();
    let ranking =
        rank(&table, &Options { ignore: vec!["unwanted".into()], ..by_class() }, &()).unwrap();
    assert!(ranking.columns.keys().eq(["size", "flat", "same"]));
    assert_eq!((ranking.rows, ranking.classes), (38, 2));
    assert_close(ranking.columns["size"].info_gain, 1.0);
    let warnings = ranking.warnings.join("\n");
    assert!(
        warnings.contains("\"name\" is not scored") && warnings.contains("no class: 2"),
        "{warnings}"
    );

    let refusal = |options| rank(&table, &options, &()).unwrap_err().to_string();
    assert!(refusal(Options::default()).contains("--class"));
    assert!(refusal(Options { class: Some("same".into()), ..by_class() }).contains("two classes"));
}
