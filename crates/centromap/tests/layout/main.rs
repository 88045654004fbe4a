//! Maps, through the public interface.

mod earlier;
mod hard_cases;
mod paper;
mod reference;
mod review;
mod search;

use std::collections::HashSet;

use centromap::layout::{Grid, Method, Placement, Request, place};
use ndarray::Array2;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

const SEARCHES: [Method; 3] = [Method::Distances, Method::Neighbours, Method::Dbm2];

/// k points in the unit cube.
fn scattered(k: usize, features: usize, seed: u64) -> Array2<f64> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    Array2::from_shape_simple_fn((k, features), || random.random())
}

fn grid(rows: usize, columns: usize) -> Option<Grid> {
    Some(Grid::new(rows, columns).unwrap())
}

fn by(method: Method, centroids: &Array2<f64>) -> Request<'_> {
    Request { method, ..Request::new(centroids.view()) }
}

/// The map, checked for a distinct cell on the grid for each centroid.
#[track_caller]
fn map(request: Request) -> Placement {
    let map = place(&request, &()).unwrap();
    let cells: HashSet<_> = map.cells.iter().filter(|&&cell| map.grid.contains(cell)).collect();
    assert_eq!([cells.len(), map.cells.len()], [request.centroids.nrows(); 2], "{:?}", map.cells);
    map
}

#[track_caller]
fn refusal(request: Request) -> String {
    place(&request, &()).unwrap_err().to_string()
}
