//! Weighted k-means: cluster, score the features against the clusters, weight them, cluster again.

use ndarray::ArrayView1;

use super::{Scores, Weighting};
use crate::kmeans::Start;
use crate::{Clustering, Error, KMeans, MatrixView, Monitor, Points, Result, labelled};

/// How much each feature counts.
#[derive(Clone, Debug, PartialEq)]
pub struct Weights {
    /// What each feature is multiplied by, from 0 to 1.
    pub values: Vec<f64>,
    /// The scores that they were rescaled from.
    pub scores: Scores,
}

impl Weights {
    /// Rescales scores so that the lowest is 0 and the highest 1. Equal scores all give 1.
    pub fn new(scores: Scores) -> Self {
        let lowest = scores.values.iter().copied().fold(f64::INFINITY, f64::min);
        let highest = scores.values.iter().copied().fold(f64::NEG_INFINITY, f64::max);
        // Scores are of the order of 1, so a smaller spread is rounding and must not become 0 to 1.
        let equal = highest - lowest < 1e-12;
        let rescale = |score| if equal { 1.0 } else { (score - lowest) / (highest - lowest) };
        Self { values: scores.values.iter().map(rescale).collect(), scores }
    }

    /// Multiplies each feature by its weight, in double precision.
    pub(crate) fn apply(&self, points: &Points) -> Result<Points<'static>> {
        let mut values = match points.view() {
            MatrixView::F32(values) => values.mapv(f64::from),
            MatrixView::F64(values) => values.to_owned(),
        };
        values *= &ArrayView1::from(&self.values);
        let weighted = Points::new(values)?;
        match points.weights() {
            Some(row_weights) => weighted.with_weights(row_weights.to_vec()),
            None => Ok(weighted),
        }
    }
}

/// A clustering, made with or without weights.
#[derive(Clone, Debug)]
pub struct Weighted {
    /// The final run. Its centroids and SSE are in the weighted space.
    pub clustering: Clustering,
    /// The weights, unless the weighting was [`Weighting::None`].
    pub weights: Option<Weights>,
    /// The SSE of the same clusters in the unweighted space, which compares across weightings.
    pub sse: f64,
    weighted_points: Option<Points<'static>>,
}

impl Weighted {
    /// The rows as they were clustered: the weighted copy, or else `unweighted` itself.
    pub fn points<'a>(&'a self, unweighted: &'a Points) -> &'a Points<'a> {
        self.weighted_points.as_ref().unwrap_or(unweighted)
    }
}

/// Clusters `points`, and unless `weighting` is none, weights the features and clusters again.
///
/// `sources` numbers the table column behind each feature. Adjacent features with one source are
/// the indicators of a category: they are scored together and share a weight. Leave it empty
/// where each feature is a column of its own.
pub fn cluster(
    points: &Points,
    sources: &[usize],
    kmeans: &KMeans,
    weighting: Weighting,
    monitor: &dyn Monitor,
) -> Result<Weighted> {
    let first = kmeans.fit_watched(points, monitor)?;
    recluster(points, sources, kmeans, weighting, first, monitor)
}

/// The rest of [`cluster`], for a caller that already has the `first`, unweighted run.
pub(crate) fn recluster(
    points: &Points,
    sources: &[usize],
    kmeans: &KMeans,
    weighting: Weighting,
    first: Clustering,
    monitor: &dyn Monitor,
) -> Result<Weighted> {
    if weighting == Weighting::None {
        return Ok(Weighted {
            sse: first.sse,
            clustering: first,
            weights: None,
            weighted_points: None,
        });
    }
    let scores =
        super::score_by_source(points, sources, &first.labels, weighting, kmeans.seed, monitor)?;
    let weights = Weights::new(scores);
    let weighted_points = weights.apply(points)?;
    let mut again = kmeans.clone();
    if let Start::Given(centroids) = &mut again.start {
        *centroids *= &ArrayView1::from(&weights.values);
    }
    let clustering = again.fit_watched(&weighted_points, monitor).map_err(|error| match error {
        Error::TooFewDistinctRows { distinct, k } => Error::Input(format!(
            "{weighting} weights give the lowest-scoring columns a weight of 0, and the others \
             tell only {distinct} kinds of row apart, too few for {k} clusters"
        )),
        other => other,
    })?;
    let sse = labelled::sse(points, &clustering.labels, kmeans.k, kmeans.distance)?;
    Ok(Weighted { clustering, weights: Some(weights), sse, weighted_points: Some(weighted_points) })
}
