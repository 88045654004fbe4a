//! All that a renderer sees. It is also the JSON output.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::classes::ClassScores;
use crate::explain::{Choice, Cluster, Difference, Evidence, Profile, Space, Structure};
use crate::layout::Placement;
use crate::options::Options;
use crate::prepare::{Decision, Role, Scale};
use crate::weights::Weighting;
use crate::{Distance, Effort};

/// Clusters, their map and their explanation. Its size does not grow with the rows.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Analysis {
    /// The table's name, such as that of its file. It may be empty.
    pub source: String,
    /// Where the clusters came from.
    pub origin: Origin,
    /// The data rows that were read.
    pub rows: usize,
    /// Those that were given a cluster.
    pub rows_used: usize,
    /// The missing cells that were filled in those rows.
    pub filled: usize,
    /// The number of clusters.
    pub k: usize,
    /// The sum of squared distances from rows to centroids, in the scaled, unweighted space.
    /// Given centroids have none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sse: Option<f64>,
    /// The same in the weighted space, when features were weighted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub weighted_sse: Option<f64>,
    /// Whether k-means came to a standstill, when it was run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub converged: Option<bool>,
    /// The mean silhouette, from −1 to 1. It needs two clusters.
    pub silhouette: Option<f64>,
    /// The size of the seeded sample behind the silhouettes, unless it was all rows.
    pub sample: Option<usize>,
    /// The columns that were clustered on.
    pub features: Vec<String>,
    /// What was done with each column, and why.
    pub columns: Vec<Decision>,
    /// The clusters, by number.
    pub clusters: Vec<Cluster>,
    /// The map and its scores.
    pub map: Placement,
    /// Each feature's weight, when features were weighted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub weights: Option<IndexMap<String, f64>>,
    /// The scores against known classes, when there are any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub classes: Option<ClassScores>,
    /// Whether the clusters are real groups. It is judged only when k-means made them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub structure: Option<Structure>,
    /// The test behind that verdict, where there were enough rows for one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub evidence: Option<Evidence>,
    /// How k was chosen, when it was.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub choice: Option<Choice>,
    /// The features, in the order of `features`, and then the columns that only describe.
    pub profiles: Vec<Profile>,
    /// The ten leading features between clusters: for all pairs up to k = 20, and above that for
    /// each cluster and its nearest. [`Space::difference`] gives any pair in full.
    pub differences: Vec<Difference>,
    /// What moved since the model that the run was told to be like, in sentences.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub changes: Vec<String>,
    /// What to distrust, in sentences.
    pub warnings: Vec<String>,
    /// The options as they were given.
    pub options: Options,
    /// What the open options came to.
    pub settings: Settings,
    /// The centroids as k-means saw them. The JSON leaves them out.
    #[serde(skip)]
    pub space: Space,
}

impl Analysis {
    /// Each cluster's name.
    pub fn names(&self) -> Vec<String> {
        self.clusters.iter().map(|cluster| cluster.name.clone()).collect()
    }

    /// The names of the columns that identify rows.
    pub fn ids(&self) -> Vec<String> {
        let ids = self.columns.iter().filter(|column| column.role == Role::Id);
        ids.map(|column| column.name.clone()).collect()
    }
}

/// Where the clusters of an [`Analysis`] came from.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Origin {
    /// K-means made them.
    Fit,
    /// This column held them.
    Labels(String),
    /// Each row was a centroid.
    Centroids,
}

/// The choices that a run was made with, defaults included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Settings {
    /// How features were brought to one scale.
    pub scale: Scale,
    /// How rows were compared.
    pub distance: Distance,
    /// How features were weighted.
    pub weights: Weighting,
    /// How hard k-means looked.
    pub effort: Effort,
}
