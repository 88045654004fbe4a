//! Fast, exact k-means, with cluster maps that keep true distances.
//!
//! Cluster some rows, then give each centroid a cell on a grid:
//!
//! ```
//! use centromap::layout::{Request, place};
//! use centromap::ndarray::array;
//! use centromap::{KMeans, Points};
//!
//! let points = Points::new(array![
//!     [3.0, 8.0], [9.0, 4.0], [4.0, 9.0], [2.0, 2.0], [10.0, 5.0],
//!     [2.0, 4.0], [6.0, 8.0], [4.0, 3.0], [4.0, 7.0],
//! ])?;
//! let clustering = KMeans::new(3).fit(&points)?;
//! assert!((clustering.sse - 12.41667).abs() < 1e-5);
//! assert_eq!(clustering.labels[1], clustering.labels[4]);
//!
//! let map = place(&Request::new(clustering.centroids.view()), &())?;
//! assert!(map.stress.unwrap() < 0.01);
//! # Ok::<(), centromap::Error>(())
//! ```
//!
//! | To | Use |
//! | --- | --- |
//! | Do the whole job on a table, as the command does | [`analysis::analyze`] |
//! | Cluster an array | [`KMeans`] |
//! | Label new rows | [`kmeans::Assigner`], or a saved [`model::Model`] |
//! | Map centroids | [`layout::place`] |
//! | Learn from batches or shards | [`stream`] |
//! | Show progress, or cancel | [`Monitor`] |
//!
//! This crate reads no file and prints nothing: see `centromap-io` and `centromap-report`.

pub mod analysis;
pub mod classes;
pub mod compare;
mod distance;
mod error;
pub mod explain;
pub mod kmeans;
mod labelled;
pub mod layout;
pub mod model;
mod monitor;
mod notes;
pub mod options;
mod points;
pub mod prepare;
mod random;
mod shortlist;
pub mod steps;
pub mod stream;
pub mod table;
mod tasks;
pub mod threads;
mod vectors;
pub mod weights;

pub use distance::Distance;
pub use error::{Error, Result};
pub use kmeans::{Clustering, Effort, KMeans};
pub use monitor::{Monitor, Progress, Quietly};
pub use ndarray;
pub use points::{Matrix, MatrixView, Points};
