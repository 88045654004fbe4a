//! A column of numbers, cluster by cluster.

use super::{Middles, Tally};
use crate::Distance;
use crate::explain::subject::{Series, Subject};
use crate::explain::{Profile, Spread};
use crate::prepare::{Summary, scale::quantile};
use crate::table::Numbers;

/// The running totals of a column of numbers.
pub(super) struct Sums<'t> {
    numbers: Numbers<'t>,
    summary: Summary,
    /// Taken off each cell, so that a large common part costs no precision.
    offset: f64,
    /// Each cluster's weight and sum.
    clusters: Vec<[f64; 2]>,
}

impl<'t> Sums<'t> {
    pub fn new(numbers: Numbers<'t>, summary: Summary, k: usize) -> Self {
        let offset = 0f64.clamp(summary.min, summary.max);
        Self { numbers, summary, offset, clusters: vec![[0.0; 2]; k] }
    }

    pub fn add(&mut self, subject: &Subject, points: std::ops::Range<usize>) {
        let (rows, labels) = (&subject.rows[points.clone()], &subject.labels[points.clone()]);
        let weights = subject.points.weights().map(|weights| &weights[points]);
        let cells = self.numbers.slice(rows[0]..rows[rows.len() - 1] + 1);
        for (at, (&row, &label)) in rows.iter().zip(labels).enumerate() {
            let (cell, weight) = (cells[row - rows[0]], weights.map_or(1.0, |weights| weights[at]));
            if !cell.is_nan() {
                let [total, sum] = &mut self.clusters[label as usize];
                *total += weight;
                *sum += weight * (cell - self.offset);
            }
        }
    }

    pub fn finish(self, subject: &Subject, name: &str, feature: bool) -> Tally<'t> {
        let mean_of = |[weight, sum]: [f64; 2]| (weight > 0.0).then(|| self.offset + sum / weight);
        let whole =
            self.clusters.iter().fold([0.0; 2], |all, one| [all[0] + one[0], all[1] + one[1]]);
        let (mean, deviation) =
            (mean_of(whole).unwrap_or(self.summary.mean), self.summary.deviation);
        let means: Vec<Option<f64>> = self.clusters.iter().copied().map(mean_of).collect();
        let present: Vec<f64> = self.clusters.iter().map(|cluster| cluster[0]).collect();
        let between = |(own, weight): (&Option<f64>, &f64)| {
            own.map_or(0.0, |own| weight / whole[0] * ((own - mean) / deviation).powi(2))
        };
        let separation = means.iter().zip(&present).map(between).sum::<f64>();
        let middles = match subject.space.distance {
            Distance::Manhattan => {
                subject.members.iter().map(|some| self.median(subject, some)).collect()
            }
            _ => means.clone(),
        };
        let profile = Profile {
            column: name.into(),
            feature,
            separation: if deviation > 0.0 { separation.min(1.0) } else { 0.0 },
            spread: Spread::Numbers { mean, deviation, means },
        };
        Tally {
            series: Series::Numbers(self.numbers),
            profile,
            present,
            middles: Middles::Numbers(middles),
        }
    }

    fn median(&self, subject: &Subject, members: &[usize]) -> Option<f64> {
        let cells = members
            .iter()
            .map(|&point| (self.numbers.get(subject.rows[point]), subject.weight(point)));
        let cells = cells.filter(|&(cell, weight)| !cell.is_nan() && weight > 0.0);
        if subject.points.weights().is_none() {
            let mut cells: Vec<f64> = cells.map(|pair| pair.0).collect();
            return (!cells.is_empty()).then(|| quantile(&mut cells, 0.5));
        }
        let mut cells: Vec<(f64, f64)> = cells.collect();
        cells.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let half = cells.iter().map(|pair| pair.1).sum::<f64>() / 2.0;
        let halfway = |cells: &mut dyn Iterator<Item = &(f64, f64)>| {
            let running = |so_far: &mut f64, &(cell, weight): &(f64, f64)| {
                *so_far += weight;
                Some((cell, *so_far))
            };
            cells.scan(0.0, running).find(|pair| pair.1 >= half).map(|pair| pair.0)
        };
        Some(halfway(&mut cells.iter())?.midpoint(halfway(&mut cells.iter().rev())?))
    }
}
