//! What a comparison found. It is also the JSON output.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::Distance;
use crate::classes::Agreement;
use crate::layout::{Axes, Cell, Grid, Method};
use crate::weights::Weighting;

/// Every method on every dataset. Each figure is a mean over the seeds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Comparison {
    /// How many seeds were run.
    pub runs: usize,
    /// The distance behind the maps and the class scores.
    pub distance: Distance,
    /// The datasets, in the order given.
    pub datasets: Vec<DatasetResult>,
    /// Each weighting's class scores, averaged over the datasets with classes: the paper's Table 3.
    pub mean_classes: IndexMap<Weighting, Agreement>,
    /// Each method's DBM2 from 0 (the worst of those run) to 100 (the best), averaged over the
    /// datasets of three or more clusters: the paper's Table 4. Empty without such a dataset.
    pub compatibility: IndexMap<Method, f64>,
}

impl Comparison {
    /// Every dataset's warnings, each led by the dataset's name.
    pub fn warnings(&self) -> impl Iterator<Item = String> {
        self.datasets.iter().flat_map(|DatasetResult { name, warnings, .. }| {
            warnings.iter().map(move |warning| format!("{name}: {warning}"))
        })
    }
}

/// Every method on one dataset.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DatasetResult {
    /// What the caller named it.
    pub name: String,
    /// The rows that were clustered.
    pub rows: usize,
    /// The names of the columns clustered on.
    pub features: Vec<String>,
    /// The number of clusters.
    pub k: usize,
    /// The size of every map.
    pub grid: Grid,
    /// The methods, in the order asked for. One that could not run is named in `warnings` instead.
    pub methods: IndexMap<Method, MethodResult>,
    /// What the reader should know about this dataset's figures.
    pub warnings: Vec<String>,
}

impl DatasetResult {
    /// Each distinct clustering: methods with one weighting share their SSE and class scores.
    pub fn clusterings(&self) -> IndexMap<Weighting, &MethodResult> {
        let mut all: IndexMap<_, _> =
            self.methods.values().map(|result| (result.weighting, result)).collect();
        all.sort_by_key(|&weighting, _| weighting as usize);
        all
    }
}

/// One method on one dataset.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MethodResult {
    /// How its features were weighted.
    pub weighting: Weighting,
    /// The SSE in the scaled, unweighted space, which compares across methods.
    pub sse: f64,
    /// The SSE in the weighted space, if there are weights. Weights below 1 shrink it by themselves.
    pub weighted_sse: Option<f64>,
    /// `sse` when clustering by each of the paper's three distances.
    pub sse_by_distance: IndexMap<Distance, f64>,
    /// `weighted_sse` likewise. Empty without weights.
    pub weighted_sse_by_distance: IndexMap<Distance, f64>,
    /// The paper's map score. Lower is better.
    pub dbm2: Option<f64>,
    /// The relative error of the map's distances. Lower is better.
    pub stress: Option<f64>,
    /// The share of nearest neighbours that the map keeps.
    pub neighbours_kept: Option<f64>,
    /// The scores against the known classes, if there are any.
    pub classes: Option<Agreement>,
    /// The first seed's map.
    pub map: SampleMap,
}

/// One of the maps behind a method's means.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SampleMap {
    /// Each cluster's cell.
    pub cells: Vec<Cell>,
    /// Each cluster's number of rows.
    pub sizes: Vec<usize>,
    /// What the directions mean, if anything.
    pub axes: Option<Axes>,
    /// This map's own DBM2.
    pub dbm2: Option<f64>,
    /// This map's own stress.
    pub stress: Option<f64>,
}
