//! K-means on batches that are each seen once.

use ndarray::{Array2, ArrayView2};
use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::cluster::Cluster;
use super::group::Group;
use super::review::{move_to_means, review};
use super::tally::{Plane, tally};
use crate::distance::normalise;
use crate::kmeans::Assigner;
use crate::{Distance, Effort, Error, KMeans, Monitor, Points, Quietly, Result, random};

/// A review is due once rows cost this share of an average cluster's SSE more than was expected,
const SURPRISE: f64 = 0.25;
/// or once one cluster has gained the weight of this many average ones,
const GROWTH: f64 = 2.0;
/// or of this many more than its share of the new rows.
const UNEVEN_GROWTH: f64 = 0.4;
/// A batch that by itself costs this many times what was expected is clustered on its own first.
const NOVELTY: f64 = 1.25;
/// The fewest clusters that such a batch is cut into.
const MIN_NOVEL_CLUSTERS: usize = 16;
/// The centroids may lag a batch behind while that costs less than this many tolerances of SSE.
const LAG: f64 = 10.0;

/// Learns centroids from batches of rows, in memory that depends on k and the columns alone.
///
/// Every row is folded into one of a few weighted means for each cluster. When the rows stop
/// fitting, or have grown much, those means are clustered afresh. So the order of the rows matters
/// little: a stream may even come sorted by cluster. Serialise it to carry on later.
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
    /// With the cosine distance these are the means of rows of length 1, and so a little shorter.
    centroids: Array2<f64>,
    clusters: Vec<Cluster>,
    reviewed: Totals,
    /// How much more the rows since the last review have cost than those before it.
    surprise: f64,
}

/// A batch, as the centroids that it led to see it.
#[derive(Clone, Debug, PartialEq)]
pub struct Labelled {
    /// The nearest centroid of each row.
    pub labels: Vec<u32>,
    /// The weighted sum of squared distances to those centroids.
    pub sse: f64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Totals {
    weight: f64,
    sse: f64,
}

impl Totals {
    fn of<'a>(groups: impl Iterator<Item = (&'a Group, &'a [f64])>) -> Self {
        groups.fold(Self::default(), |sum, (group, centroid)| Self {
            weight: sum.weight + group.weight,
            sse: sum.sse + group.cost_about(centroid),
        })
    }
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
        let mut random = random::stream(settings.seed, 0);
        let cluster = |(centroid, &share): (ndarray::ArrayView1<f64>, &f64)| {
            let part =
                Group { weight: share, mean: centroid.to_vec(), scatter: sse * share / weight };
            let axis = centroid.iter().map(|_| random.random_range(-1.0..1.0));
            Cluster::new(vec![part], axis.collect())
        };
        Ok(Self {
            distance: settings.distance,
            tolerance: settings.tolerance,
            seed: settings.seed,
            centroids: centroids.as_standard_layout().into_owned(),
            clusters: centroids.rows().into_iter().zip(weights).map(cluster).collect(),
            reviewed: Totals { weight, sse },
            surprise: 0.0,
        })
    }

    /// The centroids so far, k × columns.
    pub fn centroids(&self) -> Array2<f64> {
        match self.distance {
            Distance::Cosine => unit_rows(self.centroids.clone()),
            _ => self.centroids.clone(),
        }
    }

    /// Learns from a batch, and labels it. A batch that is refused changes nothing.
    pub fn learn(&mut self, batch: &Points, monitor: &dyn Monitor) -> Result<Labelled> {
        let monitor = &Quietly(monitor);
        if self.distance == Distance::Cosine {
            self.take_in(&directions(batch)?, monitor)?;
        } else if let Some(still_true) = self.take_in(batch, monitor)? {
            return Ok(still_true);
        }
        let nearest =
            Assigner::new(self.centroids().view(), self.distance)?.nearest(batch, monitor)?;
        Ok(Labelled {
            labels: nearest.iter().map(|near| near.cluster).collect(),
            sse: super::weighted_sse(&nearest, batch.weights()),
        })
    }

    /// Returns the batch's labels if they still hold.
    ///
    /// Centroids follow their means before a batch is labelled, where it costs nothing, and after
    /// it only for a gain that is worth labelling the batch again.
    fn take_in(&mut self, batch: &Points, monitor: &dyn Monitor) -> Result<Option<Labelled>> {
        let centroids = self.means();
        let labels =
            Assigner::new(centroids.view(), Distance::Euclidean)?.labels(batch, monitor)?;
        let halves = tally(batch, &labels, &self.planes(&centroids));
        let placed = halves.iter().zip(rows(&centroids));
        let seen = Totals::of(placed.flat_map(|([a, b], centroid)| [(a, centroid), (b, centroid)]));

        let k = self.clusters.len() as f64;
        let expected = seen.weight * (self.reviewed.sse / self.reviewed.weight);
        let (excess, allowance) = (seen.sse - expected, SURPRISE * self.reviewed.sse / k);
        let recent = seen.weight + self.clusters.iter().map(Cluster::recent_weight).sum::<f64>();
        let average = self.reviewed.weight / k;
        let outgrown = |(cluster, [a, b]): (&Cluster, &[Group; 2])| {
            let gained = cluster.recent_weight() + a.weight + b.weight;
            let share = (cluster.whole.weight - cluster.recent_weight()) / self.reviewed.weight;

            gained > GROWTH * average || gained - share * recent > UNEVEN_GROWTH * average
        };
        if excess > allowance && seen.sse > NOVELTY * expected {
            self.review_with(self.cut_up(batch, NOVELTY * expected, monitor)?, monitor)?;
        } else if self.surprise + excess > allowance
            || self.clusters.iter().zip(&halves).any(outgrown)
        {
            self.review_with(halves, monitor)?;
        } else {
            self.surprise = (self.surprise + excess).max(0.0);
            self.clusters.iter_mut().zip(&halves).for_each(|(cluster, new)| cluster.absorb(new));
            self.centroids = centroids;
            let gain: f64 = self.placed().map(|(whole, centroid)| whole.pull_on(centroid)).sum();
            let scatter: f64 = self.clusters.iter().map(|cluster| cluster.whole.scatter).sum();
            if gain < LAG * self.tolerance * scatter {
                return Ok(Some(Labelled { labels, sse: seen.sse }));
            }
            self.centroids = self.means();
        }
        Ok(None)
    }

    fn means(&self) -> Array2<f64> {
        let mut centroids = self.centroids.clone();
        move_to_means(&mut centroids, self.clusters.iter().map(|cluster| &cluster.whole));
        centroids
    }

    fn review_with(&mut self, new: Vec<[Group; 2]>, monitor: &dyn Monitor) -> Result<()> {
        let old = self.clusters.iter().flat_map(Cluster::groups).cloned();
        let groups = old.chain(new.into_iter().flatten().filter(|group| !group.is_empty()));
        let mut centroids = self.means();
        self.clusters = review(groups.collect(), &self.clusters, &mut centroids, monitor)?;
        (self.centroids, self.surprise) = (centroids, 0.0);
        self.reviewed = Totals::of(self.placed());
        Ok(())
    }

    /// Groups a batch by its own clusters, since the stream's would lump its new ones together.
    /// Most batches hold few, so it takes more only while the SSE stays above `enough`.
    fn cut_up(
        &self,
        batch: &Points,
        enough: f64,
        monitor: &dyn Monitor,
    ) -> Result<Vec<[Group; 2]>> {
        let most = self.clusters.len().max(MIN_NOVEL_CLUSTERS).min(batch.rows());
        let mut settings = KMeans {
            effort: Effort::Fast,
            seed: self.seed,
            max_rounds: 2,
            allow_empty: true,
            ..KMeans::new(MIN_NOVEL_CLUSTERS.min(most))
        };
        loop {
            let own = settings.fit_watched(batch, monitor)?;
            if own.sse <= enough || settings.k == most {
                return Ok(tally(batch, &own.labels, &self.planes(&own.centroids)));
            }
            settings.k = if 8 * settings.k < most { 4 * settings.k } else { most };
        }
    }

    fn planes<'a>(&'a self, centroids: &'a Array2<f64>) -> Vec<Plane<'a>> {
        let axes = self.clusters.iter().map(|cluster| cluster.axis.as_slice()).cycle();
        rows(centroids).zip(axes).map(|(centroid, axis)| Plane { centroid, axis }).collect()
    }

    fn placed(&self) -> impl Iterator<Item = (&Group, &[f64])> {
        self.clusters.iter().map(|cluster| &cluster.whole).zip(rows(&self.centroids))
    }
}

fn rows(array: &Array2<f64>) -> impl Iterator<Item = &[f64]> {
    array.as_slice().expect("row-major").chunks_exact(array.ncols())
}

fn directions(batch: &Points) -> Result<Points<'static>> {
    let all: Vec<usize> = (0..batch.rows()).collect();
    let directions = Points::new(unit_rows(batch.gather(&all)))?;
    match batch.weights() {
        Some(weights) => directions.with_weights(weights.to_vec()),
        None => Ok(directions),
    }
}

fn unit_rows(mut array: Array2<f64>) -> Array2<f64> {
    for row in array.rows_mut() {
        normalise(row.into_slice().expect("row-major"));
    }
    array
}
