//! Each feature's share of the distance between two clusters.

use ndarray::Array2;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Difference, Share};
use crate::Distance;
use crate::layout::Placement;

/// Up to this many clusters, every pair is listed.
const ALL_PAIRS_UP_TO: usize = 20;
/// The features listed for a pair.
const LEADING: usize = 10;

/// The centroids as k-means saw them: scaled, weighted, and with categories spread over columns.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Space {
    /// Clusters × coordinates.
    pub centroids: Array2<f64>,
    /// The features' names.
    pub features: Vec<String>,
    /// For each coordinate, the position of its feature in `features`.
    pub feature_of: Vec<usize>,
    /// How centroids are compared.
    pub distance: Distance,
}

impl Space {
    /// The distance between two clusters' centroids.
    ///
    /// # Panics
    /// If either is not a cluster's number.
    pub fn between(&self, a: usize, b: usize) -> f64 {
        self.distance.between(self.centroid(a), self.centroid(b))
    }

    /// What separates two clusters, feature by feature.
    ///
    /// A coordinate counts by its squared gap (Euclidean and cosine) or by its gap (Manhattan).
    /// Under Chebyshev, the widest gap is the whole distance.
    ///
    /// # Panics
    /// If either is not a cluster's number.
    pub fn difference(&self, a: usize, b: usize) -> Difference {
        self.leading(a, b, usize::MAX)
    }

    /// The differences that an analysis lists.
    pub(crate) fn listed_differences(&self, map: &Placement) -> Vec<Difference> {
        let k = self.centroids.nrows();
        let mut pairs: Vec<[usize; 2]> = if k <= ALL_PAIRS_UP_TO {
            (0..k).flat_map(|a| (a + 1..k).map(move |b| [a, b])).collect()
        } else {
            let nearest = map
                .clusters
                .iter()
                .enumerate()
                .filter_map(|(a, own)| Some((a, own.nearest.first()?.cluster)));
            nearest.map(|(a, b)| [a.min(b), a.max(b)]).collect()
        };
        pairs.sort_unstable();
        pairs.dedup();
        pairs.into_par_iter().map(|[a, b]| self.leading(a, b, LEADING)).collect()
    }

    fn centroid(&self, cluster: usize) -> &[f64] {
        self.centroids.row(cluster).to_slice().expect("centroids are row-major")
    }

    fn leading(&self, a: usize, b: usize, count: usize) -> Difference {
        let gaps = self.centroid(a).iter().zip(self.centroid(b)).map(|(a, b)| (a - b).abs());
        let widest = gaps.clone().fold(f64::MIN_POSITIVE, f64::max);
        let mut parts: Vec<(usize, f64)> = (0..self.features.len()).map(|at| (at, 0.0)).collect();
        for (gap, &feature) in gaps.map(|gap| gap / widest).zip(&self.feature_of) {
            parts[feature].1 += match self.distance {
                Distance::Euclidean | Distance::Cosine => gap * gap,
                Distance::Manhattan => gap,
                Distance::Chebyshev => gap.floor(),
            };
        }
        let total = parts.iter().map(|part| part.1).sum::<f64>().max(f64::MIN_POSITIVE);
        parts.sort_by(|x, y| y.1.total_cmp(&x.1));
        let share = |&(feature, part): &(usize, f64)| Share {
            column: self.features[feature].clone(),
            share: part / total,
        };
        Difference {
            clusters: [a, b],
            distance: self.between(a, b),
            shares: parts.iter().take(count).map(share).collect(),
        }
    }
}
