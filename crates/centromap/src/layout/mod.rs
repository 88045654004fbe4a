//! Maps: a grid cell for each centroid.
//!
//! ```
//! use centromap::layout::{Request, place};
//! use centromap::ndarray::array;
//!
//! let corners = array![[0.0, 0.0], [3.0, 0.0], [0.0, 4.0], [3.0, 4.0]];
//! let map = place(&Request::new(corners.view()), &())?;
//! assert_eq!(map.stress, Some(0.0));
//! # Ok::<(), centromap::Error>(())
//! ```

mod grid;
mod lanes;
mod method;
mod paper;
mod placement;
mod principal;
mod request;
mod review;
mod scores;
mod search;
mod separations;
mod snap;
mod spacing;

pub use grid::{Cell, Grid};
pub use method::Method;
pub use placement::{Axes, Axis, Distortion, Fidelity, Nearby, Placement};
pub use request::{DEFAULT_GENERATIONS, Earlier, MAX_CLUSTERS, Members, Request};

use crate::{Monitor, Quietly, Result};
use separations::Separations;

/// What progress reports call the making of a map.
const STAGE: &str = "mapping";

/// Gives each centroid a cell of its own, and scores the map.
pub fn place(request: &Request, monitor: &dyn Monitor) -> Result<Placement> {
    let grid = request.checked_grid()?;
    // An earlier layout that knows none of the clusters asks for nothing.
    let earlier = request.earlier.filter(|earlier| earlier.cells().iter().any(Option::is_some));
    let request = &Request { earlier, ..*request };
    let truth = Separations::new(request.centroids, request.distance, monitor)?;
    let search = || search::search(request, &truth, grid, monitor);
    let (cells, axes) = match request.method {
        _ if earlier.is_some() => (search()?, None),
        Method::Distances | Method::Neighbours | Method::Dbm2 => (search()?, None),
        Method::Ks => (paper::self_organising::place(request, grid, monitor)?, None),
        Method::Kq => (paper::genetic::place(request, &truth, grid, monitor)?, None),
        Method::Kp => paper::components::project(request, monitor)?.place(grid, monitor)?,
        Method::B2fm => {
            paper::best_features::project(request, &Quietly(monitor))?.place(grid, monitor)?
        }
        Method::Wmc | Method::Wmg | Method::Wmi | Method::Wmr => {
            paper::weighted::project(request)?.place(grid, monitor)?
        }
    };
    Ok(review::review(&truth, request.method, grid, cells, axes))
}
