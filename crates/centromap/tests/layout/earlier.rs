use centromap::layout::{Cell, Earlier, Method, Request};
use ndarray::{Array2, array};

use crate::reference::gap;
use crate::{SEARCHES, by, grid, map, refusal, scattered};

fn homes(cells: &[Cell]) -> Vec<Option<Cell>> {
    cells.iter().copied().map(Some).collect()
}

fn starting_from(cells: &[Cell], method: Method, centroids: &Array2<f64>, seed: u64) -> Vec<Cell> {
    let homes = homes(cells);
    let earlier = Some(Earlier::StartFrom(&homes));
    map(Request { earlier, seed, method, ..Request::new(centroids.view()) }).cells
}

#[test]
fn a_live_map_holds_still_while_its_centroids_tremble() {
    for (k, features) in [(3, 2), (8, 5)] {
        let centroids = scattered(k, features, 10);
        let trembled = &centroids + scattered(k, features, 11) * 0.01;
        for method in SEARCHES {
            let first = map(by(method, &centroids)).cells;
            assert_eq!(starting_from(&first, method, &trembled, 1), first, "{method}, k={k}");
        }
    }
}

#[test]
fn a_live_map_follows_the_one_centroid_that_travels() {
    let mut centroids = scattered(30, 2, 12);
    let first = map(by(Method::Distances, &centroids)).cells;
    let farthest = (0..30).max_by_key(|&at| gap(first[0], first[at]) as usize).unwrap();
    let target = &centroids.row(farthest) * 0.9 + &centroids.row(0) * 0.1;
    centroids.row_mut(0).assign(&target);
    let second = starting_from(&first, Method::Distances, &centroids, 0);
    assert!(gap(second[0], second[farthest]) < 4.0);
    assert_eq!(second[1..], first[1..]);
}

#[test]
fn kept_clusters_stay_and_a_new_one_finds_its_place() {
    let centroids = array![[0.0, 0.0], [0.0, 8.0], [6.0, 0.0], [3.0, 4.0], [6.0, 8.0]];
    let cells = [Some([2, 1]), Some([2, 17]), Some([14, 1]), None, None];
    for method in [Method::Distances, Method::Dbm2, Method::Kq, Method::Wmi] {
        let earlier = Some(Earlier::Keep(&cells));
        let found = map(Request { earlier, method, ..Request::new(centroids.view()) });
        assert_eq!(found.cells, [[2, 1], [2, 17], [14, 1], [8, 9], [14, 17]], "{method}");
        assert_eq!(found.axes, None);
    }
}

#[test]
fn new_clusters_fill_the_last_free_cells() {
    let centroids = scattered(6, 3, 13);
    let cells = [None, None, Some([1, 1]), None, None, None];
    for method in SEARCHES {
        let earlier = Some(Earlier::Keep(&cells));
        let request =
            Request { earlier, method, grid: grid(2, 3), ..Request::new(centroids.view()) };
        assert_eq!(map(request).cells[2], [1, 1]);
    }
}

#[test]
fn an_earlier_layout_must_fit() {
    let centroids = scattered(2, 2, 14);
    let (wide, shared) = (homes(&[[0, 0], [3, 30]]), homes(&[[1, 1], [1, 1]]));
    let from = |cells| Request {
        earlier: Some(Earlier::StartFrom(cells)),
        ..Request::new(centroids.view())
    };
    assert_eq!(Some(map(from(&wide)).grid), grid(20, 31));
    assert!(refusal(Request { grid: grid(20, 20), ..from(&wide) }).contains("off the 20x20 grid"));
    assert!(refusal(Request { method: Method::Ks, ..from(&wide) }).contains("ks cannot start"));
    assert!(refusal(from(&shared)).contains("share"));
    assert!(refusal(from(&wide[..1])).contains("2 earlier cells, not 1"));
}
