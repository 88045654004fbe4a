//! What to ask of k-means, and what it answers.

use ndarray::Array2;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantArray, VariantNames};

use crate::{Distance, Error, Points, Result};

/// How hard to look for a low SSE. Work is counted, never timed, so a seed gives one result.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Hash,
    Serialize,
    Deserialize,
    Display,
    EnumString,
    VariantArray,
    VariantNames,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Effort {
    /// A usable answer at once.
    Fast,
    /// What otherwise takes many restarts.
    #[default]
    Balanced,
    /// The lowest SSE that we can reach.
    Thorough,
    /// The textbook: k-means++, then Lloyd's rounds.
    Plain,
}

/// Where the first centroids come from.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Start {
    /// The search that [`Effort`] names.
    #[default]
    Search,
    /// k rows drawn by weight, followed by Lloyd's rounds alone.
    RandomRows,
    /// These k × columns centroids, followed by Lloyd's rounds alone. Their numbering is kept.
    Given(Array2<f64>),
}

/// The settings of a k-means run. Begin with [`KMeans::new`] and change the fields you need.
#[derive(Clone, Debug, PartialEq)]
pub struct KMeans {
    /// The number of clusters.
    pub k: usize,
    /// How rows are compared.
    pub distance: Distance,
    /// How hard to look.
    pub effort: Effort,
    /// Where the first centroids come from.
    pub start: Start,
    /// Decides every random choice.
    pub seed: u64,
    /// How often to repeat the whole effort, keeping the lowest SSE.
    pub restarts: usize,
    /// The most rounds over all rows.
    pub max_rounds: usize,
    /// A run on over 20,000 rows stops once a round lowers SSE by less than this share.
    pub tolerance: f64,
    /// With fewer distinct rows than k, leave clusters empty instead of refusing.
    pub allow_empty: bool,
    /// The most memory for the compact copy of the rows that speeds up each round. Rows beyond it
    /// are read again every round. Results do not depend on it.
    pub cache_bytes: usize,
}

impl KMeans {
    /// The most clusters.
    pub const MAX_K: usize = 1 << 23;

    /// A value for `cache_bytes` that suits a memory-mapped file.
    pub const MAPPED_CACHE_BYTES: usize = 256 << 20;

    /// The default settings for `k` clusters.
    pub fn new(k: usize) -> Self {
        Self {
            k,
            distance: Distance::default(),
            effort: Effort::default(),
            start: Start::default(),
            seed: 0,
            restarts: 1,
            max_rounds: 300,
            tolerance: 1e-4,
            allow_empty: false,
            cache_bytes: usize::MAX,
        }
    }

    /// Refuses settings that cannot work on `rows` × `columns` values.
    pub fn check(&self, rows: usize, columns: usize) -> Result<()> {
        let Self { k, tolerance, .. } = *self;
        if !(1..=Self::MAX_K).contains(&k) {
            return Err(Error::Usage(format!("k must be from 1 to {}, not {k}", Self::MAX_K)));
        }
        if self.restarts == 0 {
            return Err(Error::Usage("there must be at least 1 restart".into()));
        }
        if !(tolerance >= 0.0 && tolerance.is_finite()) {
            return Err(Error::Usage(format!("the tolerance must be 0 or more, not {tolerance}")));
        }
        if k > rows {
            let rows = if rows == 1 { "1 row".into() } else { format!("{rows} rows") };
            return Err(Error::Input(format!("cannot make {k} clusters from {rows}")));
        }
        match &self.start {
            Start::Given(start) if start.dim() != (k, columns) => Err(Error::Usage(format!(
                "the start must be {k} centroids of {columns} columns, not {} of {}",
                start.nrows(),
                start.ncols()
            ))),
            _ => Ok(()),
        }
    }
}

/// A finished run. Every label is the nearest centroid, the lowest number on ties.
#[derive(Clone, Debug, PartialEq)]
pub struct Clustering {
    /// k × columns.
    pub centroids: Array2<f64>,
    /// The cluster of each row.
    pub labels: Vec<u32>,
    /// The weighted sum of squared distances from rows to their centroids.
    pub sse: f64,
    /// The rounds made over all rows.
    pub rounds: usize,
    /// Whether the run came to a standstill.
    pub converged: bool,
}

impl Clustering {
    /// The weight of each cluster, given the rows that were clustered. Without weights it is the size.
    pub fn weights(&self, points: &Points) -> Vec<f64> {
        let (mut totals, weights) = (vec![0.0; self.centroids.nrows()], points.weights());
        for (row, &label) in self.labels.iter().enumerate() {
            totals[label as usize] += weights.map_or(1.0, |weights| weights[row]);
        }
        totals
    }
}
