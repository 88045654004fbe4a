//! The true distances between centroids, which every map tries to keep.

use ndarray::{Array2, ArrayView2};
use rayon::prelude::*;

use crate::shortlist::Shortlist;
use crate::{Distance, Error, Monitor, Result};

/// The distance between each pair of centroids, in units of the largest.
pub(super) struct Separations {
    /// Row `i` holds the distances from centroid `i` to those before it.
    rows: Vec<Vec<f64>>,
    /// The largest distance in the centroids' own units. It is 0 where they all coincide.
    pub unit: f64,
    /// The smallest distance, or 1 where there is no pair.
    pub least: f64,
}

impl Separations {
    pub fn new(
        centroids: ArrayView2<f64>,
        distance: Distance,
        monitor: &dyn Monitor,
    ) -> Result<Self> {
        let (tamed, magnitude) = tame(centroids);
        let centroids: Vec<&[f64]> = tamed.outer_iter().filter_map(|row| row.to_slice()).collect();
        let mut rows = (centroids.par_iter().enumerate().with_min_len(16))
            .map(|(i, a)| {
                monitor.check()?;
                // Rounding can leave equal rows a hair apart under the cosine distance.
                let from_a = |b: &&[f64]| if a == b { 0.0 } else { distance.between(a, b) };
                Ok(centroids[..i].iter().map(from_a).collect())
            })
            .collect::<Result<Vec<Vec<f64>>>>()?;
        let largest = rows.iter().flatten().copied().fold(0.0, f64::max);
        if largest > 0.0 {
            rows.iter_mut().flatten().for_each(|value| *value /= largest);
        }
        let unit = if distance == Distance::Cosine { largest } else { largest * magnitude };
        if unit.is_infinite() {
            return Err(Error::Input("the centroids lie more than 1e308 apart".into()));
        }
        let least = rows.iter().flatten().copied().fold(1.0, f64::min);
        Ok(Self { rows, unit, least })
    }

    /// The number of centroids.
    pub fn len(&self) -> usize {
        self.rows.len()
    }

    #[inline]
    pub fn between(&self, a: usize, b: usize) -> f64 {
        if a == b { 0.0 } else { self.rows[a.max(b)][a.min(b)] }
    }

    /// Each pair once, the lower number first, with its distance.
    pub fn pairs(&self) -> impl Iterator<Item = (usize, usize, f64)> + '_ {
        let rows = self.rows.iter().enumerate();
        rows.flat_map(|(b, row)| row.iter().enumerate().map(move |(a, &value)| (a, b, value)))
    }

    /// Each centroid's `count` nearest others, nearest first and the lower number first on ties.
    pub fn nearest(&self, count: usize) -> Vec<Vec<usize>> {
        let mut lists = vec![Shortlist::new(count); self.len()];
        self.pairs().for_each(|(a, b, value)| {
            lists[a].offer(value, b);
            lists[b].offer(value, a);
        });
        lists.into_iter().map(Shortlist::into_items).collect()
    }
}

/// A row-major copy whose squares neither overflow nor vanish, and the power of two divided out.
pub(super) fn tame(values: ArrayView2<f64>) -> (Array2<f64>, f64) {
    let largest = values.iter().fold(f64::MIN_POSITIVE, |largest, value| value.abs().max(largest));
    let magnitude = f64::from_bits(largest.to_bits() & f64::INFINITY.to_bits());
    (Array2::from_shape_fn(values.dim(), |at| values[at] / magnitude), magnitude)
}
