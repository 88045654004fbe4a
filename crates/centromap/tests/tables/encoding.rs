use centromap::ndarray::Array2;
use centromap::prepare::{Prepared, Scale, Selection, prepare};
use centromap::table::Table;
use centromap::{Distance, Result, threads};
use strum::VariantArray;

use crate::{numbers, scattered, table, text};

fn using_all<'t>(table: &'t Table, scale: Scale, distance: Distance) -> Result<Prepared<'t>> {
    let selection = Selection { use_columns: table.names().to_vec(), ..Selection::default() };
    prepare(table, &selection, Some(scale), distance, &())
}

fn rows(table: &Table, scale: Scale, distance: Distance) -> Vec<Vec<f64>> {
    let points = using_all(table, scale, distance).unwrap().points;
    (0..points.rows()).map(|row| points.row(row)).collect()
}

fn scaled(values: &[f64], scale: Scale) -> Vec<f64> {
    rows(&table([numbers("x", values.to_vec())]), scale, Distance::Euclidean).concat()
}

#[test]
fn the_six_scalings_follow_their_formulas() {
    let values = [-4.0, 0.0, 2.0, 4.0, 8.0];
    assert_eq!(scaled(&values, Scale::Minmax), [0.0, 1.0 / 3.0, 0.5, 2.0 / 3.0, 1.0]);
    assert_eq!(scaled(&values, Scale::Zscore), [-1.5, -0.5, 0.0, 0.5, 1.5]);
    assert_eq!(scaled(&values, Scale::Decimal), [-0.4, 0.0, 0.2, 0.4, 0.8]);
    assert_eq!(scaled(&values, Scale::Max), [-0.5, 0.0, 0.25, 0.5, 1.0]);
    assert_eq!(scaled(&values, Scale::Robust), [-1.5, -0.5, 0.0, 0.5, 1.5]);
    assert_eq!(scaled(&values, Scale::None), values);
}

#[test]
fn tiny_and_huge_columns_scale_as_any_other() {
    assert_eq!(scaled(&[0.0, 1e-20, 2e-20], Scale::Minmax), [0.0, 0.5, 1.0]);
    for size in [1e-200, 1e200] {
        assert!(scaled(&[0.0, size], Scale::Zscore).iter().all(|z| (z.abs() - 1.0).abs() < 1e-12));
    }
}

#[test]
fn a_constant_column_becomes_zero() {
    for &scale in Scale::VARIANTS.iter().filter(|&&scale| scale != Scale::None) {
        assert_eq!(scaled(&[0.1; 3], scale), [0.0; 3], "{scale}");
    }
}

#[test]
fn decimal_scaling_stays_below_one() {
    assert_eq!(scaled(&[1000.0, 5.0], Scale::Decimal), [0.1, 0.0005]);
    assert_eq!(scaled(&[-999.0, 5.0], Scale::Decimal), [-0.999, 0.005]);
    assert_eq!(scaled(&[0.05, 0.0], Scale::Decimal), [0.5, 0.0]);
}

#[test]
fn robust_scaling_survives_an_empty_quartile_range() {
    assert_eq!(scaled(&[0.0, 0.0, 0.0, 0.0, 10.0], Scale::Robust), [0.0, 0.0, 0.0, 0.0, 2.5]);
}

#[test]
fn values_out_of_range_are_refused_by_column() {
    let refusal = |values: [f64; 2]| {
        using_all(&table([numbers("x", values)]), Scale::Minmax, Distance::Euclidean)
            .unwrap_err()
            .to_string()
    };
    assert_eq!(refusal([1.0, f64::INFINITY]), r#"column "x" holds infinity in data row 2"#);
    assert!(refusal([-1e308, 1e308]).contains("from -1e308 to 1e308"));
}

#[test]
fn missing_cells_take_the_mean_and_empty_rows_get_no_point() {
    let nan = f64::NAN;
    let table = table([numbers("x", [1.0, nan, nan, 5.0]), text("c", ["a", "", "b", ""])]);
    let table = table.with_weights(vec![1.0, 2.0, 3.0, 4.0]).unwrap();
    assert_eq!(
        rows(&table, Scale::None, Distance::Euclidean),
        [[1.0, 0.0], [3.0, 1.0], [5.0, 0.5]]
    );
    let prepared = using_all(&table, Scale::None, Distance::Euclidean).unwrap();
    assert_eq!(prepared.filled(), 2);
    assert_eq!(prepared.rows.spread(&[7, 8, 9]), [Some(7), None, Some(8), Some(9)]);
    assert_eq!(prepared.points.weights(), Some(&[1.0, 3.0, 4.0][..]));
}

#[test]
fn a_category_counts_as_one_numeric_column() {
    for levels in [2, 3, 40] {
        let table = table([text("c", (0..120).map(|row| format!("level {}", row % levels)))]);
        for distance in [Distance::Euclidean, Distance::Manhattan, Distance::Chebyshev] {
            let rows = rows(&table, Scale::Minmax, distance);
            assert!((distance.between(&rows[0], &rows[1]) - 1.0).abs() < 1e-12);
            assert_eq!(rows[0], rows[levels]);
        }
        let rows = rows(&table, Scale::Zscore, Distance::Euclidean);
        let points = Array2::from_shape_vec((120, rows[0].len()), rows.concat()).unwrap();
        let variance: f64 = points.columns().into_iter().map(|column| column.var(0.0)).sum();
        assert!((variance - 1.0).abs() < 1e-12);
    }
}

#[test]
fn too_many_categories_are_refused_before_they_are_spread() {
    for (rows, levels) in [(20_000, 10_001), (60_000, 5_000)] {
        let table = table([text("shop", (0..rows).map(|row| format!("s{}", row % levels)))]);
        let refusal =
            using_all(&table, Scale::Minmax, Distance::Euclidean).unwrap_err().to_string();
        assert!(refusal.contains("\"shop\"") && refusal.contains("limit"), "{refusal}");
    }
}

#[test]
fn neither_storage_nor_threads_change_a_bit() {
    let columns = [2, 3].map(|step| scattered(10_000, step).map(|x| 1e9 + x).collect::<Vec<_>>());
    let by_column = table([numbers("x0", columns[0].clone()), numbers("x1", columns[1].clone())]);
    let dense =
        Table::from_matrix(Array2::from_shape_fn((10_000, 2), |(row, at)| columns[at][row]))
            .unwrap();
    let on = |count, table| {
        threads::run(Some(count), || rows(table, Scale::Zscore, Distance::Euclidean)).unwrap()
    };
    let points = on(1, &by_column);
    assert_eq!(points, on(3, &dense));
    let variance = points.iter().map(|row| row[0] * row[0]).sum::<f64>() / 10_000.0;
    assert!((variance - 1.0).abs() < 1e-6);
}
