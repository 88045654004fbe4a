use centromap::layout::Grid;
use centromap::ndarray::{Array2, array};
use centromap::options::Options;
use centromap::prepare::Scale;

use crate::made_up::{THREE, analysis, blobs, uniform};

fn between(range: &str) -> Options {
    Options { k: Some(range.parse().unwrap()), ..Options::default() }
}

fn tried(values: &Array2<f64>, options: &Options) -> Vec<usize> {
    analysis(values, options)
        .choice
        .unwrap()
        .candidates
        .iter()
        .map(|candidate| candidate.k)
        .collect()
}

#[test]
fn the_true_number_wins_on_every_index() {
    let centres: Vec<[f64; 2]> =
        (0..7).map(|at| [f64::from(at % 3) * 12.0, f64::from(at / 3) * 12.0]).collect();
    let found = analysis(&blobs(&centres, 420, 0), &Options::default());
    let choice = found.choice.unwrap();
    let best = &choice.candidates[5];
    assert_eq!((found.k, best.k, choice.sample), (7, 7, None));
    assert!((best.silhouette - found.silhouette.unwrap()).abs() < 1e-9);
    for other in &choice.candidates {
        assert!(
            other.calinski_harabasz <= best.calinski_harabasz
                && other.davies_bouldin >= best.davies_bouldin
        );
    }
    assert!(choice.candidates.is_sorted_by(|a, b| a.sse > b.sse));
    assert!(choice.runners_up.len() == 2 && !choice.runners_up.contains(&7));
}

#[test]
fn the_indices_of_two_pairs_are_those_worked_by_hand() {
    let options = Options { scale: Some(Scale::None), ..Options::default() };
    let found = analysis(&array![[0.5], [2.5], [10.5], [12.5]], &options);
    let two = &found.choice.unwrap().candidates[0];
    assert_eq!((two.sse, two.calinski_harabasz, two.davies_bouldin), (4.0, Some(50.0), 0.2));
}

#[test]
fn the_range_stops_at_what_the_rows_and_the_grid_allow() {
    assert_eq!(tried(&uniform(16, 2, 0), &Options::default()), [2, 3, 4]);
    assert_eq!(tried(&uniform(5, 2, 0), &between("2..40")), [2, 3, 4]);
    let three_values = Array2::from_shape_fn((90, 1), |(row, _)| (row % 3) as f64 + 0.5);
    assert_eq!(tried(&three_values, &Options::default()), [2, 3]);
    let small = Options { grid: Some(Grid::new(2, 2).unwrap()), ..Options::default() };
    assert_eq!(tried(&uniform(100, 2, 0), &small), [2, 3, 4]);
}

#[test]
fn a_large_table_is_sampled_and_says_so() {
    let found = analysis(&blobs(&THREE, 15_000, 1), &between("2..5"));
    assert_eq!(found.k, 3);
    assert!(found.choice.unwrap().sample.is_some_and(|rows| rows < 15_000));
    assert!(found.sample.is_some_and(|rows| rows < 15_000));
}

#[test]
fn one_wild_row_does_not_make_k_two() {
    let mut values = blobs(&THREE, 300, 2);
    values.row_mut(0).fill(300.0);
    assert_eq!(analysis(&values, &Options::default()).k, 4);
}

#[test]
fn a_winner_at_the_end_of_the_range_is_pointed_out() {
    let found = analysis(&blobs(&THREE, 150, 3), &between("2..3"));
    assert_eq!(
        found.warnings,
        ["3 was the largest k tried, and a larger one may be better; try -k 2..6"]
    );
}
