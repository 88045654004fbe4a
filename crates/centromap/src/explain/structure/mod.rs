//! Are the clusters real? K-means cuts any data into k parts, so the parts are compared with those
//! that the same pipeline cuts from data that is alike but has a single peak.

mod copula;
mod marginal;
mod reference;

use rayon::prelude::*;

use super::sample::{self, Purpose};
use super::{Evidence, Measure, Structure};
use crate::kmeans::Assigner;
use crate::weights::{self, Weighting};
use crate::{Distance, Error, KMeans, Monitor, Points, Quietly, Result, labelled};
use marginal::moments;
use reference::Reference;

/// With more clusters than this, the test makes this many.
const MOST_CLUSTERS: usize = 256;
const ROWS_PER_CLUSTER: usize = 20;
const CAREFUL_UP_TO: usize = 6;
/// How many standard deviations below the reference count as more than chance.
const SIGNIFICANT: f64 = 3.5;

/// The pipeline that made the clusters.
pub(crate) struct Pipeline<'a> {
    pub kmeans: &'a KMeans,
    pub weighting: Weighting,
    /// The table column behind each column of the points.
    pub sources: &'a [usize],
}

/// The verdict, and its evidence unless the table is too small or too uniform to give any.
pub(crate) fn judge(
    points: &Points,
    pipeline: &Pipeline,
    monitor: &dyn Monitor,
) -> Result<(Structure, Option<Evidence>)> {
    let (k, seed) = (pipeline.kmeans.k.min(MOST_CLUSTERS), pipeline.kmeans.seed);
    if k < 2 || points.rows() < 2 * k {
        return Ok((Structure::None, None));
    }
    monitor.step("testing the structure", 0, 0)?;
    let size = (100_000 / points.columns()).clamp(500, 2000).max(ROWS_PER_CLUSTER * k);
    let mut random = Purpose::Structure.stream(seed, 0);
    let some = sample::uniform(points, size, &mut random)?;
    let kmeans = super::inner(pipeline.kmeans, k, CAREFUL_UP_TO);
    let pipeline = Pipeline { kmeans: &kmeans, ..*pipeline };
    let quietly = Quietly(monitor);
    let Some(observed) = measure(&some, &pipeline, &quietly)? else {
        return Ok((Structure::None, None));
    };

    let reference = Reference::like(&some, pipeline.sources, &mut random);
    let draws = super::affordable_fits(&some, &kmeans).clamp(6, 24);
    let trial = |draw| {
        quietly.check()?;
        measure(&reference.draw(&mut Purpose::Reference.stream(seed, draw))?, &pipeline, &quietly)
    };
    let trials: Vec<_> = (0..draws).into_par_iter().map(trial).collect::<Result<_>>()?;
    let trials: Vec<Cut> = trials.into_iter().flatten().collect();
    if trials.len() < 2 {
        return Ok((Structure::None, None));
    }
    let draws = trials.len();
    let compare = |of: fn(&Cut) -> f64| {
        let (reference, spread) = moments(&trials.iter().map(of).collect::<Vec<_>>());
        let deviation = spread * (draws as f64 / (draws - 1) as f64).sqrt();
        Measure { observed: of(&observed), reference, deviation }
    };
    let (crowding, unexplained) = (compare(|cut| cut.crowding), compare(|cut| cut.unexplained));
    let evidence = Evidence { rows: some.rows(), k, draws, crowding, unexplained };
    Ok((evidence.verdict(&observed.sizes), Some(evidence)))
}

impl Evidence {
    fn verdict(&self, sizes: &[f64]) -> Structure {
        let Self { crowding, unexplained, .. } = self;
        // The gap around a few rows from a long tail empties the borders too, but explains no more.
        let compact = unexplained.is_below(0.85, SIGNIFICANT);
        let dominant = sizes.iter().any(|&size| size > 0.9 * sizes.iter().sum::<f64>());
        let only_tails = (super::is_lopsided(sizes) && !compact)
            || (dominant && unexplained.observed >= unexplained.reference);
        if only_tails {
            Structure::None
        } else if crowding.is_below(0.5, SIGNIFICANT) && unexplained.is_below(1.0, 2.0) {
            Structure::Clear
        } else if crowding.is_below(0.8, SIGNIFICANT) || crowding.is_below(0.85, 5.0) || compact {
            Structure::Weak
        } else {
            Structure::None
        }
    }
}

impl Measure {
    /// Whether it is at most this share of the reference, and this many deviations below it.
    /// Like a count, it varies less as it nears 0, so the gap is taken between square roots.
    fn is_below(&self, share: f64, deviations: f64) -> bool {
        let gap = 2.0 * (self.reference - (self.reference * self.observed).sqrt());
        self.observed <= share * self.reference && gap > deviations * self.deviation
    }
}

/// How one table fell into clusters.
struct Cut {
    crowding: f64,
    unexplained: f64,
    sizes: Vec<f64>,
}

fn measure(points: &Points, pipeline: &Pipeline, monitor: &dyn Monitor) -> Result<Option<Cut>> {
    let Pipeline { kmeans, weighting, sources } = *pipeline;
    let fit = match weights::cluster(points, sources, kmeans, weighting, monitor) {
        // Too few distinct rows, before or after weighting.
        Err(Error::TooFewDistinctRows { .. } | Error::Input(_)) => return Ok(None),
        fit => fit?,
    };
    let (centroids, distance) = (&fit.clustering.centroids, kmeans.distance);
    let rows: Vec<Vec<f64>> = centroids.outer_iter().map(|row| row.to_vec()).collect();
    // Cosine distance is already a square: half that of the chord.
    let square = |value: f64| if distance == Distance::Cosine { value } else { value * value };
    let pairs =
        Assigner::new(centroids.view(), distance)?.two_nearest(fit.points(points), monitor)?;
    let closeness = pairs.iter().map(|[own, next]| {
        let gap = distance.between(&rows[own.cluster as usize], &rows[next.cluster as usize]);
        // Along the line between the two centroids: 0 at their border and 1 at the row's own.
        let depth = (square(next.distance) - square(own.distance)) / square(gap);
        (1.0 - 2.0 * depth).max(0.0)
    });
    let variation = variation(points, &fit.clustering.labels, kmeans)?;
    Ok(Some(Cut {
        crowding: sample::mean(points, closeness),
        unexplained: if variation > 0.0 { fit.sse / variation } else { 1.0 },
        sizes: fit.clustering.weights(points),
    }))
}

/// The SSE of a single cluster. Rows that are a cluster by themselves stay so, since an outlier's
/// own centroid explains much and shows no group.
fn variation(points: &Points, labels: &[u32], kmeans: &KMeans) -> Result<f64> {
    let sizes = labelled::sizes(labels, kmeans.k);
    let alone = |row: usize| sizes[labels[row] as usize] == 1 && points.weight(row) <= 1.0;
    let merged: Vec<u32> =
        (0..labels.len()).map(|row| if alone(row) { labels[row] + 1 } else { 0 }).collect();
    labelled::sse(points, &merged, kmeans.k + 1, kmeans.distance)
}
