use centromap::layout::{Members, Method, Placement, Request};
use centromap::{Distance, Points};
use ndarray::{Array2, array};
use strum::VariantArray;

use crate::{by, grid, map, scattered};

/// The centroids under all eleven methods, as their own rows and with equal weights.
fn every_map(centroids: &Array2<f64>, request: impl Fn(Request) -> Request) -> Vec<Placement> {
    let points = Points::new(centroids.view()).unwrap();
    let labels: Vec<u32> = (0..centroids.nrows() as u32).collect();
    let weights = vec![1.0; centroids.ncols()];
    let with = |&method: &Method| {
        map(request(Request {
            method,
            generations: 20,
            members: Some(Members { points: &points, labels: &labels }),
            weights: Some(&weights),
            ..Request::new(centroids.view())
        }))
    };
    Method::VARIANTS.iter().map(with).collect()
}

#[test]
fn a_rectangle_has_no_stress_for_any_seed() {
    let corners = array![[0.0, 0.0], [3.0, 0.0], [0.0, 4.0], [3.0, 4.0]];
    for seed in 0..20 {
        let found = map(Request { seed, ..by(Method::Distances, &corners) });
        assert_eq!(found.stress, Some(0.0), "seed {seed}");
        assert!(found.clusters.iter().all(|cluster| cluster.error_share == 0.0));
    }
}

#[test]
fn one_centroid_or_equal_ones_get_a_map_with_no_scores() {
    for k in [1, 3] {
        for found in every_map(&Array2::from_elem((k, 3), 0.1), |request| request) {
            assert_eq!([found.stress, found.dbm2, found.neighbours_kept], [None; 3]);
            assert!(serde_json::to_value(&found).unwrap()["dbm2"].is_null());
        }
    }
}

#[test]
fn two_centroids_get_a_perfect_map() {
    let maps = every_map(&array![[0.0, 5.0], [1.0, 2.0]], |request| request);
    for found in &maps {
        assert_eq!([found.stress, found.dbm2, found.neighbours_kept], [0.0, 0.0, 1.0].map(Some));
    }
    assert_eq!(maps[0].cells, [[9, 5], [9, 14]]);
}

#[test]
fn two_equal_centroids_among_others_leave_only_dbm2_undefined() {
    for found in
        every_map(&array![[0.0, 1.0], [0.0, 1.0], [4.0, 2.0], [1.0, 7.0]], |request| request)
    {
        assert!(found.dbm2.is_none() && found.stress.is_some(), "{}", found.method);
    }
}

#[test]
fn one_feature_gets_a_map_with_no_second_axis() {
    for found in every_map(&array![[0.0], [1.0], [10.0], [11.0]], |request| request) {
        assert!(found.axes.is_none_or(|axes| axes.y.is_none()));
        assert!(found.method != Method::Distances || found.stress == Some(0.0));
    }
}

#[test]
fn the_unit_of_the_centroids_changes_nothing() {
    let centroids = scattered(4, 3, 6);
    let cells = |factor: f64| -> Vec<_> {
        let maps = every_map(&(&centroids * factor), |request| request);
        maps.into_iter().map(|found| (found.cells, found.stress)).collect()
    };
    let plain = cells(1.0);
    assert_eq!(cells(2f64.powi(390)), plain);
    assert_eq!(cells(2f64.powi(-390)), plain);
}

#[test]
fn a_pair_far_closer_than_all_others_does_no_harm() {
    let centroids = array![[0.0, 0.0], [1e-150, 0.0], [1.0, 0.0], [0.0, 1.0], [1e-9, 1e-9]];
    for found in every_map(&centroids, |request| request) {
        assert!(found.dbm2.unwrap() > 1e150 && found.stress.unwrap() < 1.0);
    }
}

#[test]
fn every_method_fills_a_full_grid_under_every_distance() {
    let centroids = scattered(6, 3, 7) - 0.5;
    for &distance in Distance::VARIANTS {
        let maps =
            every_map(&centroids, |request| Request { distance, grid: grid(3, 2), ..request });
        assert!(maps.iter().all(|found| found.stress >= maps[0].stress.map(|least| least - 1e-12)));
    }
}
