//! Breathing in: splitting the clusters that have most to gain.

use ndarray::Array2;
use rand::RngExt;

use crate::distance::normalise;
use crate::kmeans::space::Space;
use crate::random::Random;
use crate::{Distance, Monitor, Result};

/// A row is far if its squared distance is this many times its cluster's mean.
const FAR: f64 = 9.0;

/// About the share of a round cluster's error that halving it removes.
pub(super) fn halving_gain(columns: usize) -> f64 {
    0.4 / (columns as f64).sqrt()
}

/// Some rows' error, and one of them drawn by its share of that.
#[derive(Clone, Copy, Default)]
struct Draw {
    error: f64,
    row: usize,
    /// The error at which the next row takes the place of this one.
    mark: f64,
}

impl Draw {
    #[inline]
    fn add(&mut self, row: usize, error: f64, random: &mut Random) {
        self.error += error;
        if self.error > self.mark {
            (self.row, self.mark) = (row, self.error / random.random::<f64>());
        }
    }
}

/// Where the error lies: in each cluster, and in each cluster's far rows.
pub(super) struct Survey {
    all: Vec<Draw>,
    far: Vec<Draw>,
}

impl Survey {
    pub fn of(
        space: &Space,
        centroids: &Array2<f64>,
        labels: &[u32],
        random: &mut Random,
        monitor: &dyn Monitor,
    ) -> Result<Self> {
        let k = centroids.nrows();
        let squares = space.map_costs(centroids, labels, monitor, |_, costs| {
            costs.iter().map(|&cost| space.distance.square_of_cost(cost)).collect::<Vec<_>>()
        })?;
        let rows = || squares.iter().flatten().zip(labels).enumerate();
        let (mut all, mut far, mut limits) =
            (vec![Draw::default(); k], vec![Draw::default(); k], vec![0.0; k]);
        rows().for_each(|(row, (square, &label))| {
            limits[label as usize] += space.weight(row);
            all[label as usize].add(row, space.weight(row) * square, random);
        });
        limits.iter_mut().zip(&all).for_each(|(mass, all)| *mass = FAR * all.error / *mass);
        for (row, (square, &label)) in
            rows().filter(|&(_, (&square, &label))| square > limits[label as usize])
        {
            far[label as usize].add(row, space.weight(row) * square, random);
        }
        Ok(Self { all, far })
    }

    pub fn error(&self) -> f64 {
        self.all.iter().map(|cluster| cluster.error).sum()
    }

    /// Adds a centroid to each of `depth` clusters. Their gains are blurred by up to a share `blur`.
    pub fn split(
        &self,
        space: &Space,
        mut centroids: Array2<f64>,
        depth: usize,
        blur: f64,
        random: &mut Random,
    ) -> Array2<f64> {
        // Among many columns a row is far from all others, and a centroid put on it would stay alone.
        let halfway = (2.0 / space.columns() as f64).min(1.0);
        let mut splits = Vec::new();
        for (number, (all, far)) in self.all.iter().zip(&self.far).enumerate() {
            // A far row may stand for a small group, and gets a centroid of its own. Any other row
            // only says which way to halve the cluster.
            for (gain, row, reach) in [
                (far.error, far.row, 1.0),
                (all.error * halving_gain(space.columns()), all.row, halfway),
            ] {
                splits.extend(
                    (gain > 0.0).then(|| {
                        (gain * (1.0 - blur * random.random::<f64>()), number, row, reach)
                    }),
                );
            }
        }
        splits.sort_unstable_by(|a, b| b.partial_cmp(a).expect("gains are finite"));
        for &(_, number, row, reach) in splits.iter().take(depth) {
            let (old, rows) = (centroids.row(number), space.rows());
            let mut new: Vec<f64> =
                rows.row(row).zip(old).map(|(row, old)| old + reach * (row - old)).collect();
            if space.distance != Distance::Cosine || normalise(&mut new) {
                centroids.push_row(ndarray::aview1(&new)).expect("the same width");
            }
        }
        centroids
    }
}
