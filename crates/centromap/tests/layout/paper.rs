use centromap::layout::{Cell, Members, Method, Placement, Request};
use centromap::{Points, threads};
use ndarray::{Array2, array};

use crate::reference::{exhaustive, gap};
use crate::{by, grid, map, refusal, scattered};

fn labels_of(map: &Placement) -> [&str; 2] {
    let axes = map.axes.as_ref().unwrap();
    [&axes.x.label, &axes.y.as_ref().unwrap().label]
}

#[test]
fn kp_takes_its_axes_from_the_rows() {
    // The centroids differ most in the first feature, but the rows in the second.
    let centroids = array![[0.0, 0.0], [2.0, 0.5], [0.0, 1.0]];
    let rows = array![[0.0, -9.0], [0.0, 9.0], [2.0, -8.5], [2.0, 9.5], [0.0, -8.0], [0.0, 10.0]];
    let points = Points::new(rows + 1e9).unwrap();
    let members = Some(Members { points: &points, labels: &[0, 0, 1, 1, 2, 2] });
    let request =
        Request { method: Method::Kp, members, grid: grid(5, 5), ..Request::new(centroids.view()) };
    let found = map(request);
    assert_eq!(found.cells, [[4, 0], [0, 2], [4, 4]]);
    assert_eq!(
        labels_of(&found),
        ["principal component 1 (99% of variance)", "principal component 2 (1% of variance)"]
    );
}

#[test]
fn kp_gives_the_same_map_from_very_wide_rows() {
    let narrow = scattered(8, 3, 20);
    let wide = Array2::from_shape_fn((8, 1200), |(row, column)| narrow[[row, column % 3]]);
    let [narrow, wide] = [&narrow, &wide].map(|centroids| map(by(Method::Kp, centroids)));
    assert_eq!((narrow.cells, narrow.axes), (wide.cells, wide.axes));
}

#[test]
fn b2fm_shows_the_two_features_that_tell_the_clusters_apart() {
    let centroids = array![[0.5, 0.0, 0.0], [0.5, 0.0, 5.0], [0.5, 5.0, 10.0]];
    let labels: Vec<u32> = (0..60).map(|row| row % 3).collect();
    let noise = scattered(60, 3, 21) - 0.5;
    let rows = Array2::from_shape_fn((60, 3), |(row, column)| centroids[[row % 3, column]]) + noise;
    let points = Points::new(rows).unwrap();
    let names = ["noise", "half", "whole"].map(String::from);
    let found = map(Request {
        method: Method::B2fm,
        members: Some(Members { points: &points, labels: &labels }),
        names: Some(&names),
        grid: grid(3, 5),
        ..Request::new(centroids.view())
    });
    assert_eq!(labels_of(&found), ["whole", "half"]);
    assert_eq!(found.cells, [[2, 0], [2, 2], [0, 4]]);
}

#[test]
fn weighted_maps_set_the_top_feature_against_the_rest() {
    let centroids = array![[0.0, 0.0, 0.0], [0.1, 1.0, 0.1], [0.5, 0.25, 0.3]];
    let weights = Some(&[0.5, 1.0, 0.3][..]);
    for method in [Method::Wmc, Method::Wmg, Method::Wmi, Method::Wmr] {
        let found = map(Request { weights, grid: grid(5, 9), ..by(method, &centroids) });
        assert_eq!(found.cells, [[4, 0], [3, 8], [0, 2]]);
        assert_eq!(labels_of(&found), ["feature 1", "weighted mean of the other 2 features"]);
    }
}

#[test]
fn methods_name_what_they_lack() {
    let centroids = scattered(3, 2, 22);
    assert!(refusal(by(Method::B2fm, &centroids)).contains("clustered rows"));
    assert!(refusal(by(Method::Wmr, &centroids)).contains("feature weights"));
    assert!(
        refusal(Request { generations: 0, ..by(Method::Kq, &centroids) }).contains("generation")
    );
    let many = scattered(50, 2, 23);
    assert!(refusal(Request { grid: grid(1000, 1000), ..by(Method::Kq, &many) }).contains("qubit"));
}

/// The sum of squared distances from each point, as column and height, to its cell.
fn displacement(points: &Array2<f64>, cells: &[Cell], last_row: usize) -> f64 {
    let squared = |(point, cell): (ndarray::ArrayView1<f64>, &Cell)| {
        (point[0] - cell[1] as f64).powi(2) + (point[1] - (last_row - cell[0]) as f64).powi(2)
    };
    points.outer_iter().zip(cells).map(squared).sum()
}

#[test]
fn clusters_sent_to_one_cell_are_displaced_the_least() {
    let points = array![[0.0, 0.0], [2.0, 2.0], [0.9, 1.2], [1.1, 1.0], [0.3, 0.1], [1.2, 0.7]];
    let weights = Some(&[1.0, 0.5][..]);
    let found = map(Request { weights, grid: grid(3, 3), ..by(Method::Wmi, &points) });
    let least = exhaustive(6, found.grid, |cells| displacement(&points, cells, 2));
    assert!((displacement(&points, &found.cells, 2) - least).abs() < 1e-12);
}

#[test]
fn a_large_crowd_spreads_into_a_disc() {
    let mut points = scattered(600, 2, 24) * 0.01 + 20.0;
    points.row_mut(0).fill(0.0);
    points.row_mut(1).fill(40.0);
    let weights = Some(&[1.0, 0.5][..]);
    let found = map(Request { weights, grid: grid(41, 41), ..by(Method::Wmi, &points) });
    // A disc of 598 cells has a radius of 13.8.
    assert!(found.cells[2..].iter().all(|&cell| gap(cell, [20, 20]) < 14.5));
}

#[test]
fn ks_keeps_like_centroids_together() {
    // Three groups of three, with more features than centroids.
    let centres = scattered(3, 40, 25);
    let centroids = Array2::from_shape_fn((9, 40), |(at, column)| centres[[at / 3, column]])
        + scattered(9, 40, 26) * 0.1;
    let found = map(by(Method::Ks, &centroids));
    for at in 0..9 {
        let to = |other: &usize| gap(found.cells[at], found.cells[*other]);
        let mates: f64 = (0..9).filter(|other| other / 3 == at / 3).map(|other| to(&other)).sum();
        assert!(
            mates / 2.0 < (0..9).map(|other| to(&other)).sum::<f64>() / 8.0,
            "{:?}",
            found.cells
        );
    }
}

#[test]
fn kq_improves_with_generations() {
    let centroids = scattered(8, 4, 27);
    let after =
        |generations| map(Request { generations, ..by(Method::Kq, &centroids) }).dbm2.unwrap();
    assert!(after(600) < 0.7 * after(2));
}

#[test]
fn kq_gives_one_map_on_any_number_of_threads() {
    let centroids = scattered(70, 4, 28);
    let request = Request { generations: 10, ..by(Method::Kq, &centroids) };
    let on = |count| threads::run(Some(count), || map(request)).unwrap();
    assert_eq!(on(1), on(3));
}
