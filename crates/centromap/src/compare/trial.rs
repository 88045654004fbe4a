//! One seed and one distance: a clustering for each weighting, and a map for each method.

use indexmap::IndexMap;
use rayon::prelude::*;

use super::dataset::Dataset;
use super::weighting_of;
use crate::classes::{self, Agreement};
use crate::layout::{Members, Method, Placement, Request, place};
use crate::prepare::Prepared;
use crate::weights::{Weighted, Weighting, recluster};
use crate::{Distance, Effort, Error, KMeans, Quietly, Result, labelled};

/// What one clustering measured.
pub(super) struct Trial {
    pub sse: f64,
    pub weighted_sse: Option<f64>,
    pub sampled_rows: Option<usize>,
    pub sizes: Vec<usize>,
    pub classes: Option<Agreement>,
    /// Empty under the distances that serve only for their SSE.
    pub maps: IndexMap<Method, Placement>,
}

/// A trial for each weighting, or the reason why that weighting cannot cluster this table.
pub(super) fn run(
    dataset: &Dataset,
    prepared: &Prepared,
    distance: Distance,
    seed: u64,
) -> Result<Vec<Result<Trial, String>>> {
    let experiment = dataset.experiment;
    let quiet = Quietly(experiment.monitor);
    let effort = experiment.options.effort.unwrap_or(Effort::Plain);
    let kmeans = KMeans { distance, effort, seed, ..KMeans::new(dataset.k) };
    let first = kmeans.fit_watched(&prepared.points, &quiet)?;
    let sources = prepared.recipe.feature_of_dimensions();
    let trial = |&weighting: &Weighting| {
        let outcome = match recluster(
            &prepared.points,
            &sources,
            &kmeans,
            weighting,
            first.clone(),
            &quiet,
        ) {
            Ok(weighted) => Ok(measure(dataset, prepared, &kmeans, weighting, &weighted)?),
            Err(Error::Input(reason)) => Err(reason),
            Err(error) => return Err(error),
        };
        experiment.advance()?;
        Ok(outcome)
    };
    experiment.weightings.iter().map(trial).collect()
}

fn measure(
    dataset: &Dataset,
    prepared: &Prepared,
    kmeans: &KMeans,
    weighting: Weighting,
    weighted: &Weighted,
) -> Result<Trial> {
    let experiment = dataset.experiment;
    let labels = &weighted.clustering.labels;
    let sizes = labelled::sizes(labels, dataset.k);
    let mut trial = Trial {
        sse: weighted.sse,
        weighted_sse: weighted.weights.as_ref().map(|_| weighted.clustering.sse),
        sampled_rows: weighted.weights.as_ref().and_then(|weights| weights.scores.sampled_rows),
        sizes,
        classes: None,
        maps: IndexMap::new(),
    };
    if kmeans.distance != experiment.distance {
        return Ok(trial);
    }
    if let Some(known) = &dataset.classes {
        let scores = classes::score_rows(known, prepared.rows.iter(), labels, dataset.k)?;
        trial.classes = scores.map(|scores| scores.agreement);
    }
    let names = prepared.recipe.dimension_names();
    let request = |method| Request {
        method,
        grid: Some(dataset.grid),
        seed: kmeans.seed,
        members: Some(Members { points: weighted.points(&prepared.points), labels }),
        weights: weighted.weights.as_ref().map(|weights| &weights.values[..]),
        names: Some(&names),
        ..experiment.options.map_request(weighted.clustering.centroids.view())
    };
    let mut methods: Vec<Method> = experiment.methods.iter().copied().collect();
    methods.retain(|&method| weighting_of(method, experiment.options) == weighting);
    let map = |method| Ok((method, place(&request(method), &Quietly(experiment.monitor))?));
    trial.maps.extend(methods.into_par_iter().map(map).collect::<Result<Vec<_>>>()?);
    Ok(trial)
}
