use centromap::ndarray::{Array1, Array2, Axis};
use centromap::weights::{Scores, Weighting, Weights, cluster, score};
use centromap::{Effort, KMeans, Points};

use crate::{assert_close, grouped};

fn plain(k: usize) -> KMeans {
    KMeans { effort: Effort::Plain, ..KMeans::new(k) }
}

fn rescaled(scores: &[f64]) -> Vec<f64> {
    Weights::new(Scores { values: scores.to_vec(), sampled_rows: None }).values
}

#[test]
fn weights_run_from_zero_to_one_and_equal_scores_all_give_one() {
    assert_eq!(rescaled(&[-0.25, 0.75, 0.0]), [0.0, 1.0, 0.25]);
    assert_eq!(rescaled(&[0.0, 0.0]), [1.0, 1.0]);
    assert_eq!(rescaled(&[0.1 + 0.2, 0.3]), [1.0, 1.0]);
}

#[test]
fn a_weighted_run_is_a_plain_run_on_features_scored_against_the_first_clusters() {
    let (values, _) = grouped(120, 4, 3);
    let points = Points::new(values.view()).unwrap();
    let first = plain(5).fit(&points).unwrap();
    for weighting in
        [Weighting::Correlation, Weighting::GainRatio, Weighting::InfoGain, Weighting::Relief]
    {
        let weights = rescaled(&score(&points, &first.labels, weighting, 0, &()).unwrap().values);
        let again = plain(5).fit(&Points::new(&values * &Array1::from(weights.clone())).unwrap());
        let found = cluster(&points, &[], &plain(5), weighting, &()).unwrap();
        assert_eq!(found.weights.as_ref().unwrap().values, weights);
        assert_eq!(found.clustering, again.unwrap());

        let spread = |label| {
            let rows: Vec<usize> =
                (0..120).filter(|&row| found.clustering.labels[row] == label).collect();
            values.select(Axis(0), &rows).var_axis(Axis(0), 0.0).sum() * rows.len() as f64
        };
        assert_close(found.sse, (0..5).map(spread).sum());
        assert!(found.clustering.sse < found.sse);
    }
}

#[test]
fn no_weighting_is_the_plain_run() {
    let points = Points::new(grouped(50, 3, 2).0).unwrap();
    let found = cluster(&points, &[], &plain(2), Weighting::None, &()).unwrap();
    assert_eq!(found.clustering, plain(2).fit(&points).unwrap());
    assert_eq!((found.weights, found.sse), (None, found.clustering.sse));
}

#[test]
fn the_indicators_of_a_category_are_scored_as_one_column() {
    let (numbers, _) = grouped(90, 3, 3);
    let values = Array2::from_shape_fn((90, 5), |(row, column)| match column {
        0..3 => f64::from(row % 3 == column),
        3 => numbers[[row, 0]] * 100.0,
        _ => numbers[[row, 2]],
    });
    let points = Points::new(values).unwrap();
    let found =
        cluster(&points, &[0, 0, 0, 1, 2], &KMeans::new(3), Weighting::InfoGain, &()).unwrap();
    let scores = found.weights.unwrap().scores.values;
    scores[..4].iter().for_each(|&score| assert_close(score, 3f64.log2()));
    assert_eq!(scores[4], 0.0);
}

#[test]
fn weights_that_leave_too_few_distinct_rows_are_named_as_the_cause() {
    let values =
        Array2::from_shape_fn((60, 2), |(row, column)| [row % 2 * 1000, row / 2][column] as f64);
    let points = Points::new(values).unwrap();
    let refusal =
        cluster(&points, &[], &plain(3), Weighting::Correlation, &()).unwrap_err().to_string();
    assert!(refusal.contains("correlation weights") && refusal.contains("3 clusters"), "{refusal}");
}
