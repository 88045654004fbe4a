//! Saved models, and scoring new rows with them.

mod drift;
mod file;
mod matching;
mod outliers;
mod scoring;

use ndarray::{Array2, ArrayView2};
use serde::{Deserialize, Serialize};

pub use drift::{Drift, Finding};
pub use matching::{Continued, Matching};
pub use scoring::{Assignment, Scored, Scorer};

use crate::layout::{Cell, Grid};
use crate::prepare::Recipe;
use crate::weights::Weighting;
use crate::{Distance, Matrix};

/// All that is needed to label new rows as the first were. It holds none of those rows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Model {
    /// The clusters, by number.
    pub clusters: Vec<SavedCluster>,
    /// The grid of the map.
    pub grid: Grid,
    /// How rows are compared.
    pub distance: Distance,
    /// How the weights were found.
    pub weighting: Weighting,
    /// What each dimension is multiplied by after scaling.
    pub weights: Option<Vec<f64>>,
    /// The share of the fitted rows that were outliers.
    pub outlier_share: f64,
    /// How rows become points.
    pub recipe: Recipe,
}

/// One cluster of a [`Model`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SavedCluster {
    /// Its name, which users may edit.
    pub name: String,
    /// Its place on the map.
    pub cell: Cell,
    /// Its share of the fitted rows.
    pub share: f64,
    /// A row farther than this from the centroid is an outlier.
    pub outlier_limit: f64,
    /// Its centroid, scaled and weighted.
    pub centroid: Vec<f64>,
}

/// A finished fit, from which [`Model::new`] keeps what scoring needs.
#[derive(Clone, Copy, Debug)]
pub struct Fit<'a, 'p> {
    /// How the rows became points.
    pub recipe: &'a Recipe,
    /// How they were compared.
    pub distance: Distance,
    /// How the weights were found.
    pub weighting: Weighting,
    /// The weight of each dimension.
    pub weights: Option<&'a [f64]>,
    /// The points as they were clustered: scaled and weighted.
    pub points: &'a Matrix<'p>,
    /// k × dimensions, in the same space.
    pub centroids: ArrayView2<'a, f64>,
    /// The cluster of each point.
    pub labels: &'a [u32],
    /// The name of each cluster.
    pub names: &'a [String],
    /// The grid of the map.
    pub grid: Grid,
    /// The cell of each cluster.
    pub cells: &'a [Cell],
}

impl Model {
    /// Keeps a fit, and learns from its rows how far away an outlier is.
    pub fn new(fit: &Fit) -> Self {
        let reach = outliers::learn(fit);
        let cluster = |at: usize| SavedCluster {
            name: fit.names[at].clone(),
            cell: fit.cells[at],
            share: reach.sizes[at] as f64 / fit.labels.len() as f64,
            outlier_limit: reach.limits[at],
            centroid: fit.centroids.row(at).to_vec(),
        };
        Self {
            clusters: (0..fit.centroids.nrows()).map(cluster).collect(),
            grid: fit.grid,
            distance: fit.distance,
            weighting: fit.weighting,
            weights: fit.weights.map(<[f64]>::to_vec),
            outlier_share: reach.outlier_share,
            recipe: fit.recipe.clone(),
        }
    }

    /// The k × dimensions centroids, scaled and weighted.
    pub fn centroids(&self) -> Array2<f64> {
        let shape = (self.clusters.len(), self.recipe.width());
        Array2::from_shape_fn(shape, |(cluster, at)| self.clusters[cluster].centroid[at])
    }
}
