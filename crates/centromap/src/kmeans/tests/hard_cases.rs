//! Small inputs on which other k-means tools go wrong.

use ndarray::Array2;
use strum::VariantArray;

use crate::kmeans::{Assigner, Start};
use crate::{Clustering, Distance, Effort, Error, KMeans, Points};

const B: [f64; 4] = [0.0, 1.0, 10.0, 11.0];

fn column<T>(values: impl IntoIterator<Item = T>) -> Array2<T> {
    let values: Vec<T> = values.into_iter().collect();
    Array2::from_shape_vec((values.len(), 1), values).unwrap()
}

fn points(values: &[f64]) -> Points<'static> {
    Points::new(column(values.iter().copied())).unwrap()
}

fn starting_at(start: &[f64]) -> KMeans {
    KMeans { start: Start::Given(column(start.iter().copied())), ..KMeans::new(start.len()) }
}

/// Fits, and checks that predicting gives the same labels.
fn fit(settings: &KMeans, points: &Points) -> Clustering {
    let clustering = settings.fit(points).unwrap();
    let assigner = Assigner::new(clustering.centroids.view(), settings.distance).unwrap();
    assert_eq!(assigner.labels(points, &()).unwrap(), clustering.labels);
    clustering
}

fn sorted_centroids(clustering: &Clustering) -> Vec<f64> {
    let mut centroids: Vec<f64> = clustering.centroids.iter().copied().collect();
    centroids.sort_by(f64::total_cmp);
    centroids
}

#[test]
fn a_large_offset_does_not_hide_the_pairs() {
    for copies in [1, 1000] {
        let values = || B.into_iter().cycle().take(4 * copies);
        let narrow = Points::new(column(values().map(|value| value as f32 + 1e6))).unwrap();
        let wide = Points::new(column(values().map(|value| value + 1.7e12))).unwrap();
        for (points, offset) in [(narrow, 1e6), (wide, 1.7e12)] {
            let clustering = fit(&KMeans::new(2), &points);
            assert_eq!(sorted_centroids(&clustering), [offset + 0.5, offset + 10.5]);
            assert_eq!(clustering.sse, copies as f64);
        }
    }
}

#[test]
fn two_scales_at_once_stay_put() {
    let values = B.into_iter().chain(B.map(|value| value + 1e6)).map(|value| value as f32);
    let start = [0.5, 10.5, 1e6 + 0.5, 1e6 + 10.5];
    let clustering = fit(&starting_at(&start), &Points::new(column(values)).unwrap());
    assert_eq!((sorted_centroids(&clustering), clustering.sse), (start.to_vec(), 2.0));
}

#[test]
fn a_million_equal_rows_sum_without_error() {
    let values = [0.1_f32, 1000.1];
    let points = Points::new(column(values.into_iter().cycle().take(1_000_000))).unwrap();
    let clustering = fit(&KMeans::new(2), &points);
    assert_eq!(
        (sorted_centroids(&clustering), clustering.sse),
        (values.map(f64::from).to_vec(), 0.0)
    );
}

#[test]
fn extreme_magnitudes_are_refused_by_range() {
    for scale in [1e200, 1e-200] {
        let result = Points::new(column(B.map(|value| value * scale)))
            .and_then(|points| KMeans::new(2).fit(&points));
        assert!(result.unwrap_err().to_string().contains("range"));
    }
    for scale in [1e110, 1e-110] {
        let plain = points(&B.map(|value| value * scale));
        for points in [plain.clone().with_weights(vec![0.1; 4]).unwrap(), plain] {
            let centroids = sorted_centroids(&fit(&KMeans::new(2), &points));
            assert!(
                (centroids[0] / scale - 0.5).abs() + (centroids[1] / scale - 10.5).abs() < 1e-12
            );
        }
    }
}

#[test]
fn empty_clusters_are_refilled() {
    let clustering = fit(&starting_at(&[-1.0, 7.0, 8.0]), &points(&[3.0, 3.0, 4.0, 5.0]));
    assert_eq!((sorted_centroids(&clustering), clustering.sse), (vec![3.0, 4.0, 5.0], 0.0));
}

#[test]
fn a_far_row_does_not_stop_the_run_early() {
    let clustering = fit(&starting_at(&[0.0, 1.0, 1e4]), &points(&[0.0, 1.0, 2.0, 3.0, 10.0, 1e4]));
    assert_eq!((clustering.sse, clustering.converged), (5.0, true));
}

#[test]
fn one_round_ends_on_an_assignment() {
    let settings = KMeans { max_rounds: 1, ..starting_at(&[0.0, 1.0]) };
    let clustering = fit(&settings, &points(&[0.0, 1.0, 2.0, 3.0, 10.0]));
    assert_eq!(clustering.centroids, column([0.0, 4.0]));
    assert_eq!(
        (clustering.labels, clustering.sse, clustering.converged),
        (vec![0, 0, 0, 1, 1], 42.0, false)
    );
}

#[test]
fn too_few_distinct_rows_are_refused_unless_allowed() {
    let points = points(&[3.0, 3.0, 3.0, 8.0, 8.0]);
    for &effort in Effort::VARIANTS {
        let settings = KMeans { effort, ..KMeans::new(3) };
        assert_eq!(settings.fit(&points), Err(Error::TooFewDistinctRows { distinct: 2, k: 3 }));
        assert_eq!(fit(&KMeans { allow_empty: true, ..settings }, &points).sse, 0.0);
    }
}

#[test]
fn a_tiny_group_is_found_at_any_seed_and_effort() {
    let points = points(&[vec![0.0; 200], vec![7.0; 3]].concat());
    for (&effort, seed) in
        Effort::VARIANTS.iter().flat_map(|effort| (0..20).map(move |seed| (effort, seed)))
    {
        assert_eq!(
            sorted_centroids(&fit(&KMeans { effort, seed, ..KMeans::new(2) }, &points)),
            [0.0, 7.0]
        );
    }
}

#[test]
fn manhattan_takes_the_median() {
    let settings = KMeans { distance: Distance::Manhattan, ..KMeans::new(1) };
    assert_eq!(fit(&settings, &points(&[0.0, 0.0, 0.0, 0.0, 10.0])).centroids, column([0.0]));
}

#[test]
fn a_row_without_weight_never_refills_a_cluster() {
    let points = points(&[0.0, 2.0, 10.0, 12.0, 1000.0])
        .with_weights(vec![1.0, 1.0, 1.0, 1.0, 0.0])
        .unwrap();
    let clustering = fit(&starting_at(&[6.0, -500.0]), &points);
    assert_eq!((sorted_centroids(&clustering), clustering.sse), (vec![1.0, 11.0], 4.0));
}

#[test]
fn values_that_are_not_finite_are_refused_with_their_place() {
    for (bad, columns, rows) in
        [(f64::NAN, 3, 4), (f64::NAN, 9, 50), (f64::INFINITY, 3, 50), (f64::NEG_INFINITY, 9, 50)]
    {
        let mut values =
            Array2::from_shape_fn((rows, columns), |(row, column)| (row * column) as f64 + 1.0);
        let centroids = values.select(ndarray::Axis(0), &[0, 1]);
        values[[3, 2]] = bad;
        let refused = |error: Error| {
            assert!(matches!(error, Error::NotFinite { row: 3, column: 2, .. }), "{error}")
        };
        refused(Points::new(values.view()).unwrap_err());
        for &distance in Distance::VARIANTS {
            let (assigner, rows) =
                (Assigner::new(centroids.view(), distance).unwrap(), values.view().into());
            refused(assigner.labels(&rows, &()).unwrap_err());
            refused(assigner.two_nearest(&rows, &()).unwrap_err());
            refused(assigner.distances(&rows, &()).unwrap_err());
        }
    }
}
