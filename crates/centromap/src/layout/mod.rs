//! Maps: a grid cell for each centroid.
//!
//! ```
//! use centromap::layout::{Request, place};
//! use centromap::ndarray::array;
//!
//! let corners = array![[0.0, 0.0], [3.0, 0.0], [0.0, 4.0], [3.0, 4.0]];
//! let map = place(&Request::new(corners.view()), &())?;
//! assert_eq!(map.cells.len(), 4);
//! # Ok::<(), centromap::Error>(())
//! ```

mod grid;
mod method;
mod placement;
mod principal;
mod request;
mod review;
mod scores;
mod separations;

pub use grid::{Cell, Grid};
pub use method::Method;
pub use placement::{Axes, Axis, Distortion, Fidelity, Nearby, Placement};
pub use request::{DEFAULT_GENERATIONS, Earlier, MAX_CLUSTERS, Members, Request};

use crate::{Monitor, Result};
use separations::Separations;

/// Gives each centroid a cell of its own, and scores the map.
pub fn place(request: &Request, monitor: &dyn Monitor) -> Result<Placement> {
    let grid = request.checked_grid()?;
    let truth = Separations::new(request.centroids, request.distance, monitor)?;
    let k = truth.len();
    let centre = |vector: &[f64]| {
        let mean = vector.iter().sum::<f64>() / k as f64;
        vector.iter().map(|value| value - mean).collect::<Vec<_>>()
    };
    let directions = principal::leading_pair(k, |vector| {
        let (vector, mut image) = (centre(vector), vec![0.0; k]);
        for (a, b, s) in truth.pairs() {
            image[a] -= s * s * vector[b] / 2.0;
            image[b] -= s * s * vector[a] / 2.0;
        }
        Ok(centre(&image))
    })?;
    let mut free: Vec<Cell> = (0..grid.area()).map(|index| grid.cell(index)).collect();
    let mut cells = Vec::new();
    for cluster in 0..k {
        let wanted = [0, 1].map(|axis| {
            let direction = &directions[1 - axis];
            let along = 0.5 + 0.8 * direction.vector[cluster] * direction.value.sqrt();
            (along * grid.last()[axis] as f64).round() as usize
        });
        let nearest = (0..free.len()).min_by_key(|&at| grid::squared_gap(free[at], wanted));
        cells.push(free.swap_remove(nearest.unwrap_or_default()));
    }
    Ok(review::review(&truth, request.method, grid, cells, None))
}
