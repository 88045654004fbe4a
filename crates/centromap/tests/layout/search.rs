use std::sync::atomic::{AtomicUsize, Ordering};

use centromap::layout::{Cell, Grid, MAX_CLUSTERS, Method, Request, place};
use centromap::{Distance, Error, Monitor, threads};
use ndarray::Array2;

use crate::reference::{Scorer, exhaustive, gap};
use crate::{SEARCHES, by, grid, map, refusal, scattered};

#[test]
fn each_objective_matches_exhaustive_placement_on_tiny_grids() {
    let sizes =
        [(3, 2, 2), (4, 2, 2), (3, 5, 5), (4, 3, 4), (5, 3, 3), (6, 2, 3), (6, 4, 2), (7, 2, 4)];
    for (seed, (k, rows, columns)) in (0..).zip(sizes) {
        let centroids = scattered(k, 2 + seed as usize % 4, seed);
        let scorer = Scorer::new(&centroids, Distance::Euclidean);
        let scores = [Scorer::stress, Scorer::neighbours_lost, Scorer::dbm2];
        for (method, score) in SEARCHES.into_iter().zip(scores) {
            let found = map(Request { grid: grid(rows, columns), ..by(method, &centroids) });
            let best = exhaustive(k, found.grid, |cells| score(&scorer, cells));
            let found = score(&scorer, &found.cells);
            assert!(found < best + 1e-9, "{method}, k={k}, {rows}x{columns}: {found} > {best}");
        }
    }
}

#[test]
fn each_objective_wins_by_its_own_score() {
    let centroids = scattered(14, 6, 1);
    let [distances, neighbours, dbm2] = SEARCHES.map(|method| map(by(method, &centroids)));
    assert!(distances.stress < neighbours.stress && distances.stress < dbm2.stress);
    assert!(dbm2.dbm2 < distances.dbm2 && dbm2.dbm2 < neighbours.dbm2);
    assert!(neighbours.neighbours_kept > distances.neighbours_kept);
    assert!(neighbours.neighbours_kept > dbm2.neighbours_kept);
}

#[test]
fn a_shuffled_lattice_is_rebuilt_on_a_full_grid() {
    let lattice = Array2::from_shape_fn((35, 2), |(at, axis)| {
        let shuffled = at * 11 % 35;
        [shuffled / 7, shuffled % 7][axis] as f64
    });
    let found = map(Request { grid: grid(5, 7), ..by(Method::Distances, &lattice) });
    assert_eq!((found.stress, found.dbm2), (Some(0.0), Some(0.0)));
}

#[test]
fn a_line_is_laid_along_a_narrow_grid() {
    let line = Array2::from_shape_fn((12, 1), |(at, _)| at as f64);
    let found = map(Request { grid: grid(40, 2), ..by(Method::Distances, &line) });
    assert_eq!(found.stress, Some(0.0));
}

#[test]
fn equally_distant_centroids_are_packed_in_hexagons_for_dbm2() {
    // Nineteen points in a perfect hexagon score 194.7. Packed in squares they score 226.7.
    let found = map(by(Method::Dbm2, &Array2::eye(19)));
    assert!(found.dbm2.unwrap() < 200.0, "{:?}", found.dbm2);
}

#[test]
fn a_seed_gives_one_map_on_any_number_of_threads() {
    let centroids = scattered(9, 5, 2);
    for method in SEARCHES {
        let on = |count| threads::run(Some(count), || map(by(method, &centroids))).unwrap();
        assert_eq!(on(1), on(3));
    }
}

#[test]
fn maps_are_centred_and_face_one_way_whatever_the_seed_and_numbering() {
    let centroids = scattered(5, 3, 3);
    let first = map(by(Method::Distances, &centroids)).cells;
    for axis in 0..2 {
        let values = || first.iter().map(|cell| cell[axis]);
        assert!(values().min().unwrap().abs_diff(19 - values().max().unwrap()) <= 1);
    }
    let reversed = centroids.slice(ndarray::s![..;-1, ..]);
    for seed in 1..4 {
        let mut cells = map(Request { seed, ..Request::new(reversed) }).cells;
        cells.reverse();
        let moved = |(&a, &b): (&Cell, &Cell)| gap(a, b);
        assert_eq!(cells.iter().zip(&first).map(moved).sum::<f64>(), 0.0, "seed {seed}");
    }
}

#[test]
fn the_default_grid_grows_with_k() {
    let sides = [1, 200, 201, 4096].map(|k| Grid::for_clusters(k).to_string());
    assert_eq!(sides, ["20x20", "20x20", "21x21", "91x91"]);
}

#[test]
fn grids_are_read_from_text_and_json_within_their_limits() {
    assert_eq!("3x40".parse().ok(), grid(3, 40));
    assert_eq!(serde_json::from_str::<Grid>("[3, 40]").ok(), grid(3, 40));
    for text in ["1x5", "5x1001", "20", "x", "-3x4", "3x4x5"] {
        assert!(matches!(text.parse::<Grid>(), Err(Error::Usage(_))), "{text}");
    }
    assert!(serde_json::from_str::<Grid>("[0, 40]").is_err());
}

#[test]
fn bad_requests_are_refused_with_their_cause() {
    let mut centroids = scattered(10, 2, 4);
    let request = Request::new(centroids.view());
    assert!(refusal(Request { grid: grid(3, 3), ..request }).contains("4x4 fits"));
    assert!(refusal(Request { weights: Some(&[1.0]), ..request }).contains("2 feature weights"));
    centroids[[7, 1]] = f64::NAN;
    assert!(refusal(Request::new(centroids.view())).contains("row 7, column 1"));
    assert!(refusal(Request::new(Array2::zeros((0, 2)).view())).contains("at least one"));
    let too_many = Array2::zeros((MAX_CLUSTERS + 1, 1));
    assert!(refusal(Request::new(too_many.view())).contains("at most 10000"));
}

#[test]
fn long_methods_stop_when_cancelled() {
    struct Impatient(AtomicUsize);
    impl Monitor for Impatient {
        fn cancelled(&self) -> bool {
            self.0.fetch_add(1, Ordering::Relaxed) > 150
        }
    }
    let centroids = scattered(20, 4, 5);
    for method in SEARCHES.into_iter().chain([Method::Ks, Method::Kq]) {
        let outcome = place(&by(method, &centroids), &Impatient(AtomicUsize::new(0)));
        assert_eq!(outcome, Err(Error::Cancelled), "{method}");
    }
}
