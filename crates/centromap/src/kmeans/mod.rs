//! Exact k-means.
//!
//! [`KMeans::fit`] finds a start (`search`) and hands it to the one Lloyd driver (`lloyd`). That
//! alternates between labelling rows (`assign`) and moving centroids (`update`), through a
//! [`Step`]: `resident` for rows in this process, or your own for rows held elsewhere.
//!
//! Every label is that of a plain f64 Lloyd, and every result has the same bits on any number of
//! threads and any instruction set.

mod assign;
mod fit;
mod lloyd;
mod resident;
mod search;
mod settings;
mod space;
#[cfg(test)]
mod tests;
mod update;

pub use crate::points::Extents;
pub use assign::{Assigner, Neighbour};
pub use lloyd::{FarRow, Outcome, Step};
pub use search::plus_plus;
pub(crate) use search::{improve, merge, sketch, split};
pub use settings::{Clustering, Effort, KMeans, Start};
pub use update::{PartialSums, centroids_of};
