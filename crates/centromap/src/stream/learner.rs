//! K-means on batches that are each seen once.

use ndarray::{Array2, ArrayView2};
use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::group::Group;
use super::summary::{Summary, rows};
use crate::distance::normalise;
use crate::kmeans::{Assigner, sketch};
use crate::random::{self, Random};
use crate::{Distance, Error, KMeans, Monitor, Points, Quietly, Result};

/// A batch is novel if it costs this many times what its clusters' earlier rows did,
const NOVELTY: f64 = 1.3;
/// and if the excess is this share of an average cluster's SSE,
const SURPRISE: f64 = 0.25;
/// or if it brings one cluster the SSE of this many average ones,
const FLOOD: f64 = 4.0;
/// and this share of its own, which a probe's few rows do not reach by chance.
const FLOOD_SHARE: f64 = 0.125;
/// A large batch is first judged by this many of its rows, so that a novel one is labelled once.
const PROBE_ROWS: usize = 64;
/// The fewest clusters that a novel batch is cut into.
const MIN_NOVEL_CLUSTERS: usize = 8;
/// A review is due once the strain is this share of the SSE.
const STRAIN: f64 = 0.04;
/// The centroids may lag a batch behind while that costs less than this many tolerances of SSE.
const LAG: f64 = 100.0;

/// Learns centroids from batches of rows, in memory that depends on k and the columns alone.
///
/// Every row is folded into one of a few weighted means for each cluster. A batch that does not fit
/// the clusters brings its own, and from time to time the means are shared out afresh. So the order
/// of the rows matters little: a stream may even come sorted by cluster. Serialise it to carry on
/// later.
///
/// ```
/// use centromap::{KMeans, Points, ndarray::array, stream::Stream};
///
/// let settings = KMeans::new(2);
/// let first = settings.fit(&Points::new(array![[0.0], [0.0], [1.0], [1.0]])?)?;
/// let mut stream = Stream::after(&settings, first.centroids.view(), &[2.0, 2.0], first.sse)?;
///
/// let batch = stream.learn(&Points::new(array![[10.0], [11.0]])?, &())?;
/// assert_eq!(stream.centroids()[[batch.labels[0] as usize, 0]], 10.5);
/// # Ok::<(), centromap::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stream {
    distance: Distance,
    tolerance: f64,
    seed: u64,
    batches: u64,
    /// With the cosine distance, that of the rows scaled to length 1.
    summary: Summary,
}

/// A batch, as the centroids that it led to see it.
#[derive(Clone, Debug, PartialEq)]
pub struct Labelled {
    /// The nearest centroid of each row.
    pub labels: Vec<u32>,
    /// The weighted sum of squared distances to those centroids.
    pub sse: f64,
}

impl Stream {
    /// Refuses a distance whose centroids cannot be learnt from sums of rows.
    pub fn check_distance(distance: Distance) -> Result<()> {
        match distance {
            Distance::Euclidean | Distance::Cosine => Ok(()),
            other => Err(Error::Usage(format!(
                "learning from batches needs the euclidean or cosine distance, not {other}"
            ))),
        }
    }

    /// Carries on from a fit with `settings`: its centroids, each cluster's weight, and its SSE.
    pub fn after(
        settings: &KMeans,
        centroids: ArrayView2<f64>,
        weights: &[f64],
        sse: f64,
    ) -> Result<Self> {
        Self::check_distance(settings.distance)?;
        let weight: f64 = weights.iter().sum();
        let usable = |value: &f64| (0.0..f64::INFINITY).contains(value);
        if weights.len() != centroids.nrows() || weight == 0.0 || !weights.iter().all(usable) {
            return Err(Error::Input("each centroid needs a weight, not all of them zero".into()));
        }
        // Between rows of length 1, the squared distance is twice the cosine distance.
        let sse =
            if settings.distance == Distance::Cosine { 2.0 * (sse * weight).sqrt() } else { sse };
        let centroids = centroids.as_standard_layout().into_owned();
        let group = |(mean, &own): (&[f64], &f64)| Group {
            weight: own,
            mean: mean.to_vec(),
            scatter: sse * (own / weight),
        };
        let groups = rows(&centroids).zip(weights).map(group).collect();
        let mut random = random::stream(settings.seed, 0);
        let axis = |row: &[f64]| row.iter().map(|_| random.random_range(-1.0..1.0)).collect();
        let axes = rows(&centroids).map(axis).collect();
        let KMeans { distance, tolerance, seed, .. } = *settings;
        let summary = Summary::new(centroids, groups, axes);
        Ok(Self { distance, tolerance, seed, batches: 0, summary })
    }

    /// The centroids so far, k × columns.
    pub fn centroids(&self) -> Array2<f64> {
        let mut centroids = self.summary.centroids.clone();
        if self.distance == Distance::Cosine {
            for mut centroid in centroids.rows_mut() {
                // Where a cluster's rows cancel out, one direction is as good as another.
                if !normalise(centroid.as_slice_mut().expect("row-major")) {
                    centroid[0] = 1.0;
                }
            }
        }
        centroids
    }

    /// Learns from a batch, and labels it. A batch that is refused changes nothing.
    pub fn learn(&mut self, batch: &Points, monitor: &dyn Monitor) -> Result<Labelled> {
        let monitor = &Quietly(monitor);
        if self.distance == Distance::Cosine {
            self.take_in(&directions(batch)?, monitor)?;
        } else if let Some(still_true) = self.take_in(batch, monitor)? {
            return Ok(still_true);
        }
        self.summary.centroids = self.summary.means();
        let assigner = Assigner::new(self.centroids().view(), self.distance)?;
        let (labels, sse) = assigner.labels_and_sse(batch, monitor)?;
        Ok(Labelled { labels, sse })
    }

    /// Returns the batch's labels if they still hold.
    ///
    /// Centroids move before a batch is labelled, where it costs nothing, and after it only for a
    /// gain that is worth labelling the batch again.
    fn take_in(&mut self, batch: &Points, monitor: &dyn Monitor) -> Result<Option<Labelled>> {
        let random = &mut random::stream(self.seed, self.batches + 1);
        let centroids = self.summary.means();
        let assigner = Assigner::new(centroids.view(), Distance::Euclidean)?;
        let mut labelled = None;
        if !self.looks_novel(batch, &assigner, random, monitor)? {
            let labels = assigner.labels(batch, monitor)?;
            let halves = self.summary.tally(batch, &centroids, &labels, monitor)?;
            let load = |([a, b], centroid): (&[Group; 2], &[f64])| Load {
                weight: a.weight + b.weight,
                sse: a.cost_about(centroid) + b.cost_about(centroid),
            };
            let loads: Vec<Load> = halves.iter().zip(rows(&centroids)).map(load).collect();
            if !self.is_novel(&loads) {
                self.summary.absorb(&halves);
                self.summary.centroids = centroids;
                labelled = Some(Labelled { labels, sse: loads.iter().map(|load| load.sse).sum() });
            }
        }
        if labelled.is_none() {
            self.summary.admit(self.cut_up(batch, random, monitor)?, monitor)?;
        }
        self.batches += 1;

        let sse = self.summary.sse();
        if self.summary.strain() > STRAIN * sse {
            self.summary.review(random, monitor)?;
            return Ok(None);
        }
        Ok(labelled.filter(|_| self.summary.lag() < LAG * self.tolerance * sse))
    }

    /// Whether a few rows show a large batch to be novel.
    fn looks_novel(
        &self,
        batch: &Points,
        assigner: &Assigner,
        random: &mut Random,
        monitor: &dyn Monitor,
    ) -> Result<bool> {
        if batch.rows() < 16 * PROBE_ROWS {
            return Ok(false);
        }
        let probe = batch.select(&random::sample(random, batch.rows(), PROBE_ROWS))?;
        let mut loads = vec![Load::default(); self.summary.centroids.nrows()];
        for (row, near) in assigner.nearest(&probe, monitor)?.into_iter().enumerate() {
            let weight = probe.weight(row) * (batch.rows() as f64 / PROBE_ROWS as f64);
            let load = &mut loads[near.cluster as usize];
            load.weight += weight;
            load.sse += weight * near.distance * near.distance;
        }
        Ok(self.is_novel(&loads))
    }

    /// Whether a batch costs too much for its clusters, or floods one of them.
    fn is_novel(&self, loads: &[Load]) -> bool {
        let (sse, k) = (self.summary.sse(), loads.len() as f64);
        let usual = sse / self.summary.weight();
        // `max` passes over the NaN of an empty cluster.
        let expect =
            |(load, whole): (&Load, &Group)| load.weight * usual.max(whole.scatter / whole.weight);
        let expected: f64 = loads.iter().zip(self.summary.wholes()).map(expect).sum();
        let seen: f64 = loads.iter().map(|load| load.sse).sum();
        let flood = (FLOOD * (sse + seen) / k).max(FLOOD_SHARE * seen);
        (seen > NOVELTY * expected && seen - expected > SURPRISE * sse / k)
            || loads.iter().any(|load| load.sse > flood)
    }

    /// Groups a batch by its own clusters, since the stream's would lump its new ones together.
    /// It gets more than its share of k by weight, and at least its share by SSE.
    fn cut_up(
        &self,
        batch: &Points,
        random: &mut Random,
        monitor: &dyn Monitor,
    ) -> Result<Vec<[Group; 2]>> {
        let k = self.summary.centroids.nrows();
        let most = (MIN_NOVEL_CLUSTERS + k).min(batch.rows());
        let due = |own: f64, others: f64| (k as f64 * own / (own + others)) as usize;
        let weight = batch.weights().map_or(batch.rows() as f64, |weights| weights.iter().sum());
        let mut count = MIN_NOVEL_CLUSTERS + due(weight, self.summary.weight()) * 5 / 4;
        loop {
            let own = sketch(batch, count.min(most), random, monitor)?;
            let halves = self.summary.tally(batch, &own.centroids, &own.labels, monitor)?;
            let sse = halves.as_flattened().iter().map(|half| half.scatter).sum();
            if count >= due(sse, self.summary.sse()).min(most) {
                return Ok(halves);
            }
            count *= 3;
        }
    }
}

/// What a batch brings to one cluster.
#[derive(Clone, Copy, Default)]
struct Load {
    weight: f64,
    sse: f64,
}

/// The rows scaled to length 1. A row of zeros has no direction, and so no weight.
fn directions(batch: &Points) -> Result<Points<'static>> {
    let mut values = batch.gather(&(0..batch.rows()).collect::<Vec<_>>());
    let mut weights = (0..batch.rows()).map(|row| batch.weight(row)).collect::<Vec<_>>();
    for (row, weight) in values.rows_mut().into_iter().zip(&mut weights) {
        if !normalise(row.into_slice().expect("row-major")) {
            *weight = 0.0;
        }
    }
    Points::new(values)?.with_weights(weights)
}
