use centromap::ndarray::{Array2, s};
use centromap::options::Options;
use centromap::prepare::Scale;

use crate::made_up::{THREE, analysis, blobs, normal, with_k};

#[track_caller]
fn assert_warns(values: &Array2<f64>, options: &Options, words: &str) {
    let warnings = analysis(values, options).warnings;
    assert!(warnings.iter().any(|warning| warning.contains(words)), "{warnings:?}");
}

#[test]
fn sound_clusters_raise_no_warning() {
    let mut values = blobs(&THREE, 300, 0);
    values.iter_mut().step_by(41).for_each(|cell| *cell = f64::NAN);
    assert_eq!(analysis(&values, &with_k(3)).warnings, [""; 0]);
}

#[test]
fn a_column_in_large_units_is_named() {
    let mut values = normal(200, 4, 0);
    values.column_mut(2).mapv_inplace(|value| value * 1000.0);
    assert_warns(
        &values,
        &Options { scale: Some(Scale::None), ..with_k(3) },
        "one column decides the clusters: \"c\"",
    );
}

#[test]
fn an_extreme_row_is_named_with_the_column_it_squeezes() {
    let mut values = blobs(&THREE, 300, 0);
    values[[41, 0]] = 99_999.0;
    assert_warns(&values, &with_k(3), "extreme values in \"a\" squeeze");
    assert_warns(
        &values,
        &Options { scale: Some(Scale::Zscore), ..with_k(3) },
        "check data row 42",
    );
}

#[test]
fn a_cluster_of_filled_cells_is_pointed_out() {
    let mut values = blobs(&[[0.0, 0.0, 0.0], [12.0, 12.0, 0.0]], 300, 0);
    values.slice_mut(s![..90, ..2]).fill(f64::NAN);
    assert_warns(&values, &with_k(3), "which cells were missing in \"a\" and \"b\"");
}

#[test]
fn an_empty_row_is_counted_and_left_unlabelled() {
    let mut values = blobs(&THREE, 60, 0);
    values.row_mut(5).fill(f64::NAN);
    let found = crate::made_up::outcome(&crate::made_up::table(&values), &with_k(3));
    assert_eq!((found.analysis.rows, found.analysis.rows_used, found.labels[5]), (60, 59, None));
    assert_eq!(found.analysis.warnings, ["left out 1 row with no value in any feature"]);
}
