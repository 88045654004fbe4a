//! Fast, exact k-means, with cluster maps that keep true distances.

pub mod analysis;
pub mod classes;
pub mod compare;
mod distance;
mod error;
pub mod explain;
pub mod kmeans;
pub mod layout;
pub mod model;
mod monitor;
pub mod options;
mod points;
pub mod prepare;
mod random;
pub mod steps;
pub mod stream;
pub mod table;
pub mod threads;
pub mod weights;

pub use distance::Distance;
pub use error::{Error, Result};
pub use kmeans::{Clustering, Effort, KMeans};
pub use monitor::{Monitor, Progress, Quietly};
pub use ndarray;
pub use points::{Matrix, MatrixView, Points};
