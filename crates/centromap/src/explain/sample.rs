//! Seeded samples, which keep the cost of explaining from growing with the rows.

use crate::random::{self, Random};
use crate::{Points, Result};

/// The purposes that random numbers serve here. Each has streams of its own.
#[derive(Clone, Copy)]
pub(super) enum Purpose {
    Choice = 1,
    Structure,
    Reference,
    Strata,
    Bootstrap,
    Rules,
}

impl Purpose {
    pub fn stream(self, seed: u64, draw: usize) -> Random {
        random::stream(seed, (0xE0 + self as u64) << 32 | draw as u64)
    }
}

/// How many rows a job that compares all pairs may take, where a pair costs about `cost` columns.
/// A table that is too large to take whole gets a quarter of the time.
pub(super) fn rows_for_pairs(rows: usize, cost: usize) -> usize {
    let limit = ((2.5e9 / cost as f64).sqrt() as usize).max(1000);
    if rows <= limit { rows } else { (limit / 2).max(1000) / 100 * 100 }
}

/// About `count` rows of positive weight, each as likely as the next.
pub(super) fn uniform(
    points: &Points,
    count: usize,
    random: &mut Random,
) -> Result<Points<'static>> {
    let Some(weights) = points.weights() else {
        return points.select(&random::sample(random, points.rows(), count));
    };
    let live: Vec<usize> = (0..points.rows()).filter(|&row| weights[row] > 0.0).collect();
    let chosen = random::sample(random, live.len(), count);
    points.select(&chosen.into_iter().map(|at| live[at]).collect::<Vec<_>>())
}

/// Rows drawn cluster by cluster, so that small clusters are seen too.
pub(super) struct Strata {
    /// Their positions among all the points, rising.
    pub rows: Vec<usize>,
    pub labels: Vec<u32>,
    /// How much each stands for.
    pub weights: Vec<f64>,
    /// Their values, with those weights.
    pub points: Points<'static>,
}

impl Strata {
    /// About `count` rows, and at least `least` of each cluster that has as many.
    pub fn draw(
        points: &Points,
        labels: &[u32],
        sizes: &[usize],
        (count, least): (usize, usize),
        seed: u64,
    ) -> Result<Self> {
        let mut random = Purpose::Strata.stream(seed, count);
        // For each cluster, the ranks of its chosen rows, with the next one last.
        let mut wanted: Vec<Vec<usize>> = (sizes.iter())
            .map(|&size| {
                let quota = (size * count).div_ceil(labels.len()).max(least);
                random::sample(&mut random, size, quota).into_iter().rev().collect()
            })
            .collect();
        let stands_for: Vec<f64> = sizes
            .iter()
            .zip(&wanted)
            .map(|(&size, some)| size as f64 / some.len() as f64)
            .collect();
        let (mut seen, mut rows) = (vec![0; sizes.len()], Vec::new());
        for (row, &label) in labels.iter().enumerate() {
            let cluster = label as usize;
            if wanted[cluster].pop_if(|rank| *rank == seen[cluster]).is_some() {
                rows.push(row);
            }
            seen[cluster] += 1;
        }
        let labels: Vec<u32> = rows.iter().map(|&row| labels[row]).collect();

        let mut weights: Vec<f64> = (rows.iter().zip(&labels))
            .map(|(&row, &label)| points.weight(row) * stands_for[label as usize])
            .collect();
        if weights.iter().all(|&weight| weight == 0.0) {
            weights.fill(1.0);
        }
        let mut points = Points::new(points.gather(&rows))?;
        if weights.iter().any(|&weight| weight != 1.0) {
            points = points.with_weights(weights.clone())?;
        }
        Ok(Self { rows, labels, weights, points })
    }
}

/// The mean of one value for each row, by weight.
pub(super) fn mean(points: &Points, values: impl IntoIterator<Item = f64>) -> f64 {
    let (sum, total) =
        values.into_iter().enumerate().fold((0.0, 0.0), |(sum, total), (row, value)| {
            (sum + points.weight(row) * value, total + points.weight(row))
        });
    sum / total
}
