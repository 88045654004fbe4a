use centromap::explain::Structure;
use centromap::ndarray::{Array2, Axis, s};
use centromap::options::Options;
use centromap::table::Table;
use centromap::weights::Weighting;

use crate::made_up::{THREE, analysis, blobs, correlated, normal, outcome, text, uniform, with_k};

fn verdict(values: &Array2<f64>, options: &Options) -> Structure {
    analysis(values, options).structure.unwrap()
}

#[test]
fn single_clouds_have_none_in_19_seeds_of_20() {
    for (name, draw) in [("uniform", uniform as fn(_, _, _) -> _), ("gaussian", correlated)] {
        for columns in [2, 20] {
            for weights in [None, Some(Weighting::InfoGain)] {
                let options = |seed| Options { weights, seed, ..with_k(2 + seed as usize % 4) };
                let none = |&seed: &u64| {
                    verdict(&draw(200, columns, seed), &options(seed)) == Structure::None
                };
                let count = (0..20).filter(none).count();
                assert!(count >= 19, "{name}, {columns} columns, {weights:?}: {count}");
            }
        }
    }
}

#[test]
fn a_skewed_cloud_is_never_clear() {
    for seed in 0..12 {
        let values = normal(300, [2, 8][seed as usize % 2], seed).exp();
        assert_ne!(verdict(&values, &with_k(2 + seed as usize % 3)), Structure::Clear);
    }
}

#[test]
fn rows_that_are_extreme_in_all_columns_at_once_are_still_one_cloud() {
    for freedom in [2, 3] {
        let student = |seed: u64| {
            let squeezes = normal(300, freedom, !seed).pow2().sum_axis(Axis(1)).sqrt();
            let values = normal(300, 20, seed) / squeezes.insert_axis(Axis(1));
            verdict(&values, &with_k(2 + seed as usize % 4))
        };
        let verdicts: Vec<Structure> = (0..20).map(student).collect();
        let none = verdicts.iter().filter(|&&verdict| verdict == Structure::None).count();
        assert!(none >= 19 && !verdicts.contains(&Structure::Clear), "{verdicts:?}");
    }
}

#[test]
fn a_small_far_group_is_clear() {
    let mut values = normal(1000, 4, 0);
    values.slice_mut(s![..15, ..]).mapv_inplace(|value| value + 30.0);
    assert_eq!(verdict(&values, &with_k(2)), Structure::Clear);
}

#[test]
fn ratings_and_unrelated_categories_are_one_cloud() {
    let ratings =
        (normal(400, 6, 0) + normal(400, 1, 1)).mapv(|x| (x + 3.0).round().clamp(1.0, 5.0));
    assert_eq!(verdict(&ratings, &with_k(3)), Structure::None);

    let draws = uniform(400, 3, 0);
    let column =
        |(at, name)| text(name, 400, |row| ["x", "y", "z"][(draws[[row, at]] * 3.0) as usize]);
    let table = Table::new((0..).zip(["a", "b", "c"]).map(column).collect()).unwrap();
    assert_eq!(outcome(&table, &with_k(3)).analysis.structure, Some(Structure::None));
}

#[test]
fn the_verdict_rises_with_the_gap() {
    let apart = |gap| verdict(&blobs(&[[0.0, 0.0], [gap, gap]], 1000, 0), &with_k(2));
    assert_eq!([0.7, 2.3, 6.0].map(apart), [Structure::None, Structure::Weak, Structure::Clear]);
}

#[test]
fn real_groups_cut_too_finely_are_still_not_one_cloud() {
    assert_ne!(verdict(&blobs(&THREE, 600, 0), &with_k(7)), Structure::None);
}

#[test]
fn real_groups_are_stable_and_cuts_through_a_ball_are_not() {
    let stabilities = |values: &Array2<f64>| -> Vec<f64> {
        analysis(values, &with_k(3))
            .clusters
            .iter()
            .map(|cluster| cluster.stability.unwrap())
            .collect()
    };
    assert!(stabilities(&blobs(&THREE, 300, 0)).iter().all(|&score| score > 0.95));
    assert!(stabilities(&normal(300, 8, 0)).iter().all(|&score| score < 0.6));
}

#[test]
fn one_far_row_is_no_group() {
    let mut values = normal(300, 20, 0);
    values.row_mut(0).mapv_inplace(|value| value + 300.0);
    assert_eq!(verdict(&values, &with_k(2)), Structure::None);
}

#[test]
fn a_minor_group_among_many_noisy_columns_is_found() {
    let mut values = normal(1000, 30, 0);
    values.slice_mut(s![..60, ..12]).mapv_inplace(|value| value + 3.0);
    assert_ne!(verdict(&values, &with_k(2)), Structure::None);
}
