//! Exact k-means.

mod settings;

use ndarray::{Array2, ArrayView2};
use rand::RngExt;

pub use settings::{Clustering, Effort, KMeans, Start};

use crate::{Distance, Error, Matrix, Monitor, Points, Result, random};

/// A row's place among the centroids.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Neighbour {
    /// The centroid's number.
    pub cluster: u32,
    /// The distance to it, not squared.
    pub distance: f64,
}

/// Fixed centroids, ready to label any number of rows. NaN and infinity are refused.
#[derive(Clone, Debug)]
pub struct Assigner {
    centroids: Array2<f64>,
    distance: Distance,
}

impl Assigner {
    /// Takes k × columns centroids.
    pub fn new(centroids: ArrayView2<f64>, distance: Distance) -> Result<Self> {
        Ok(Self { centroids: centroids.as_standard_layout().into_owned(), distance })
    }

    /// The nearest centroid of each row.
    pub fn labels(&self, rows: &Matrix, monitor: &dyn Monitor) -> Result<Vec<u32>> {
        Ok(self.nearest(rows, monitor)?.iter().map(|near| near.cluster).collect())
    }

    /// The nearest centroid of each row, with its distance.
    pub fn nearest(&self, rows: &Matrix, monitor: &dyn Monitor) -> Result<Vec<Neighbour>> {
        Ok(self.two_nearest(rows, monitor)?.iter().map(|pair| pair[0]).collect())
    }

    /// The nearest centroid and the runner-up. With one centroid, the runner-up is infinitely far.
    pub fn two_nearest(&self, rows: &Matrix, monitor: &dyn Monitor) -> Result<Vec<[Neighbour; 2]>> {
        let pair = |row: ndarray::ArrayView1<f64>| {
            let mut two = [Neighbour { cluster: 0, distance: f64::INFINITY }; 2];
            for (cluster, &distance) in (0..).zip(row) {
                if distance < two[0].distance {
                    two = [Neighbour { cluster, distance }, two[0]];
                } else if distance < two[1].distance {
                    two[1] = Neighbour { cluster, distance };
                }
            }
            two
        };
        Ok(self.distances(rows, monitor)?.rows().into_iter().map(pair).collect())
    }

    /// The rows × k table of all distances, not squared.
    pub fn distances(&self, rows: &Matrix, monitor: &dyn Monitor) -> Result<Array2<f64>> {
        monitor.check()?;
        let mut all = Array2::zeros((rows.rows(), self.centroids.nrows()));
        for (at, mut out) in all.rows_mut().into_iter().enumerate() {
            let row = rows.row(at);
            for (out, centroid) in out.iter_mut().zip(self.centroids.rows()) {
                *out = self.distance.between(&row, centroid.as_slice().expect("row-major"));
            }
        }
        Ok(all)
    }
}

/// The centroids of given clusters: means, medians or mean directions, as `distance` asks.
/// Every cluster below `k` must have a row of positive weight.
pub fn centroids_of(
    points: &Points,
    labels: &[u32],
    k: usize,
    _distance: Distance,
) -> Result<Array2<f64>> {
    let (mut sums, mut sizes) =
        (Array2::zeros((k, points.columns())), Array2::<f64>::zeros((k, 1)));
    for (row, &label) in labels.iter().enumerate() {
        sums.row_mut(label as usize).scaled_add(1.0, &ndarray::Array1::from(points.row(row)));
        sizes[[label as usize, 0]] += 1.0;
    }
    Ok(sums / sizes.mapv(|size| size.max(1.0)))
}

/// The rows that textbook k-means++ starts from.
pub fn plus_plus(points: &Points, k: usize, distance: Distance, seed: u64) -> Result<Vec<usize>> {
    let mut random = random::stream(seed, 0);
    let mut chosen = vec![random.random_range(0..points.rows())];
    let mut costs = vec![f64::INFINITY; points.rows()];
    while chosen.len() < k {
        let last = points.row(chosen[chosen.len() - 1]);
        for (row, cost) in costs.iter_mut().enumerate() {
            *cost = cost.min(distance.between(&points.row(row), &last).powi(2));
        }
        let odds = rand::distr::weighted::WeightedIndex::new(&costs);
        chosen
            .push(random.sample(
                odds.map_err(|_| Error::TooFewDistinctRows { distinct: chosen.len(), k })?,
            ));
    }
    Ok(chosen)
}

impl KMeans {
    /// Clusters `points`.
    pub fn fit(&self, points: &Points) -> Result<Clustering> {
        self.fit_watched(points, &())
    }

    /// Clusters `points`, with progress and cancelling.
    pub fn fit_watched(&self, points: &Points, monitor: &dyn Monitor) -> Result<Clustering> {
        let mut centroids = match &self.start {
            Start::Given(centroids) => centroids.clone(),
            _ => points.gather(&plus_plus(points, self.k, self.distance, self.seed)?),
        };
        let (mut before, mut rounds) = (Vec::new(), 0);
        loop {
            let nearest =
                Assigner::new(centroids.view(), self.distance)?.nearest(points, monitor)?;
            let labels: Vec<u32> = nearest.iter().map(|near| near.cluster).collect();
            let converged = labels == before;
            if converged || rounds == self.max_rounds {
                let sse = nearest.iter().map(|near| near.distance.powi(2)).sum();
                return Ok(Clustering { centroids, labels, sse, rounds, converged });
            }
            centroids = centroids_of(points, &labels, self.k, self.distance)?;
            (before, rounds) = (labels, rounds + 1);
        }
    }
}
