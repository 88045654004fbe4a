use centromap::classes::{ClassScores, score};

use crate::assert_close;

/// Scores the rows that a classes × clusters table counts.
fn of(table: &[&[usize]]) -> ClassScores {
    let names: Vec<String> = (0..table.len()).map(|class| format!("class {class}")).collect();
    let rows = (0..).zip(table).flat_map(|(class, counts)| {
        (0..).zip(*counts).flat_map(move |(cluster, &count)| vec![(cluster, class); count])
    });
    score(rows, table[0].len(), &names).unwrap()
}

#[test]
fn the_six_scores_of_a_known_table() {
    let found = of(&[&[0, 50, 0], &[3, 0, 47], &[36, 0, 14]]);
    let (precision, recall) = ((1.0 + 47.0 / 61.0 + 36.0 / 39.0) / 3.0, 133.0 / 150.0);
    assert_eq!(found.matches, [Some(1), Some(2), Some(0)]);
    assert_close(found.matched, 133.0 / 150.0);
    assert_close(found.accuracy, (150.0 + 133.0 + 133.0) / 450.0);
    assert_close(found.precision, precision);
    assert_close(found.recall, recall);
    assert_close(found.f_measure, 2.0 * precision * recall / (precision + recall));
    // From scikit-learn's adjusted_rand_score.
    assert_close(found.adjusted_rand, 0.7163421126838476);
}

#[test]
fn adjusted_rand_does_not_overflow_on_large_classes() {
    assert_close(of(&[&[100_000, 0], &[50_000, 50_000]]).adjusted_rand, 0.2499971875);
}

#[test]
fn the_matching_is_the_best_one_not_the_greedy_one() {
    assert_eq!(of(&[&[10, 9], &[9, 0]]).matches, [Some(1), Some(0)]);
}

#[test]
fn a_class_without_a_cluster_scores_zero_and_an_absent_class_does_not_count() {
    let found = of(&[&[6, 0], &[0, 0], &[0, 3], &[0, 1]]);
    assert_eq!(found.names, ["class 0", "class 2", "class 3"]);
    assert_eq!(found.matches, [Some(0), Some(1), None]);
    assert_close(found.recall, 2.0 / 3.0);
    assert_close(found.precision, 1.75 / 3.0);
}

#[test]
fn cluster_numbers_do_not_settle_a_tied_matching() {
    let (one, other) = (of(&[&[5, 5, 0], &[0, 4, 9]]), of(&[&[5, 5, 0], &[4, 0, 9]]));
    assert_eq!(one.agreement, other.agreement);
}

#[test]
fn one_class_in_one_cluster_agrees_fully() {
    let found = of(&[&[4]]);
    assert_eq!([found.accuracy, found.f_measure, found.adjusted_rand], [1.0; 3]);
}

#[test]
fn rows_that_cannot_be_scored_are_refused() {
    let names = ["only".to_string()];
    assert!(score([], 2, &names).unwrap_err().to_string().contains("no clustered row"));
    assert!(score([(2, 0)], 2, &names).unwrap_err().to_string().contains("no cluster 2"));
    assert!(score([], usize::MAX, &names).unwrap_err().to_string().contains("cannot match"));
}
