//! The run in which k-means makes the clusters.

use super::assemble::Clustered;
use super::{Analysis, Origin, Outcome, like};
use crate::explain::{self, Pipeline, Structure};
use crate::layout::{Cell, Earlier};
use crate::model::{Fit, Model};
use crate::options::{ClusterCount, Options};
use crate::prepare::prepare;
use crate::table::Table;
use crate::{KMeans, Monitor, Result, weights};

pub(super) fn fit(
    table: &Table,
    given: &Options,
    like: Option<&Model>,
    monitor: &dyn Monitor,
) -> Result<Outcome> {
    let options = &like.map_or_else(|| given.clone(), |model| like::inherit(given, model));
    let (distance, weighting) = (options.distance.unwrap_or_default(), options.weighting());
    let prepared = prepare(table, &options.selection(), options.scale, distance, monitor)?;
    let sources = prepared.recipe.feature_of_dimensions();

    let effort = options.effort.unwrap_or_default();
    let mut kmeans = KMeans { distance, effort, seed: options.seed, ..KMeans::new(0) };
    if table.is_mapped() {
        kmeans.cache_bytes = KMeans::MAPPED_CACHE_BYTES;
    }
    let count = options.k.unwrap_or_else(|| {
        ClusterCount::for_rows(prepared.points.rows(), options.grid.unwrap_or_default().area())
    });
    let choice;
    (kmeans.k, choice) = explain::choose(&prepared.points, count, &kmeans, monitor)?;
    let fit = weights::cluster(&prepared.points, &sources, &kmeans, weighting, monitor)?;
    let points = fit.points(&prepared.points);

    let matching = like
        .map(|model| {
            model.match_clusters(table, &prepared.rows, &fit.clustering.labels, kmeans.k, monitor)
        })
        .transpose()?;
    let renumbered = (matching.as_ref())
        .map(|matching| like::renumber(&fit.clustering, matching, points, distance, monitor))
        .transpose()?;
    let clustering = renumbered.as_ref().unwrap_or(&fit.clustering);
    let earlier: Option<Vec<Option<Cell>>> = (matching.as_ref()).map(|matching| {
        matching.clusters.iter().map(|old| old.as_ref().map(|old| old.cell)).collect()
    });

    let clustered = Clustered {
        origin: Origin::Fit,
        table,
        prepared: &prepared,
        points,
        rows: prepared.rows.iter().collect(),
        labels: &clustering.labels,
        centroids: &clustering.centroids,
        weights: fit.weights.as_ref(),
        class: prepared.class,
        kmeans: Some(&kmeans),
        earlier: earlier.as_deref().map(Earlier::Keep),
    };
    let analysis = clustered.assemble(options, monitor)?;
    let pipeline = Pipeline { kmeans: &kmeans, weighting, sources: &sources };
    let (structure, evidence) = explain::judge(&prepared.points, &pipeline, monitor)?;
    let mut analysis = Analysis {
        sse: Some(fit.sse),
        weighted_sse: fit.weights.is_some().then_some(clustering.sse),
        converged: Some(clustering.converged),
        structure: Some(structure),
        evidence,
        choice,
        options: given.clone(),
        ..analysis
    };
    if !clustering.converged && clustering.rounds == kmeans.max_rounds {
        let rounds = clustering.rounds;
        analysis.warnings.push(format!("rows were still changing cluster after {rounds} rounds"));
    }
    analysis.warnings.extend(range_warning(&analysis, count));
    if let Some((model, matching)) = like.zip(matching) {
        like::carry_over(&mut analysis, &matching, model);
    }

    let model = Model::new(&Fit {
        recipe: &prepared.recipe,
        distance,
        weighting,
        weights: fit.weights.as_ref().map(|weights| &weights.values[..]),
        points,
        centroids: clustering.centroids.view(),
        labels: &clustering.labels,
        names: &analysis.names(),
        grid: analysis.map.grid,
        cells: &analysis.map.cells,
    });
    Ok(Outcome { labels: prepared.rows.spread(&clustering.labels), model: Some(model), analysis })
}

/// A best k at the top of its range may be no more than the limit of the search.
fn range_warning(analysis: &Analysis, count: ClusterCount) -> Option<String> {
    let (k, tried) = (analysis.k, analysis.choice.as_ref()?.candidates.len());
    let further = (2 * k).min(ClusterCount::MAX_SEARCHED).min(analysis.rows_used / 5);
    (tried > 1 && k == count.most() && further > k && analysis.structure != Some(Structure::None))
        .then(|| {
            format!(
                "{k} was the largest k tried, and a larger one may be better; try -k 2..{further}"
            )
        })
}
