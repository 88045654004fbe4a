//! Each column, summed up cluster by cluster from the table's own cells.

use rayon::prelude::*;

use super::subject::{Series, Subject};
use super::{Profile, Spread, Trait, Value};
use crate::prepare::{Encoding, Summary, scale::quantile, summary};
use crate::table::{Categorical, Numbers};
use crate::{Distance, Monitor, Result};

/// The categories that a profile lists.
const LISTED_CATEGORIES: usize = 12;
/// Neighbouring columns of a bare array share cache lines, so they are read together in blocks.
const BLOCK_COLUMNS: usize = 16;
const BLOCK_ROWS: usize = 512;

/// One column across the clusters.
pub(super) struct Tally<'t> {
    pub series: Series<'t>,
    pub profile: Profile,
    /// The weight of each cluster's cells that are not missing.
    pub present: Vec<f64>,
    middles: Middles,
}

enum Middles {
    Numbers(Vec<Option<f64>>),
    Categories(Vec<Option<Mix>>),
}

/// The categories in one cluster.
#[derive(Clone, Copy)]
struct Mix {
    commonest: usize,
    /// The one most above its share of the whole, with both shares.
    standout: (usize, f64, f64),
}

impl Tally<'_> {
    /// The cluster's middle, in the file's units.
    pub fn middle(&self, cluster: usize) -> Value {
        match (&self.middles, &self.series) {
            (Middles::Numbers(middles), _) => middles[cluster].into(),
            (Middles::Categories(mixes), Series::Categories(categories)) => mixes[cluster]
                .map_or(Value::Missing, |mix| {
                    Value::Text(categories.levels[mix.commonest].clone())
                }),
            _ => Value::Missing,
        }
    }

    /// The cluster's value, the whole's, and the gap in standard deviations.
    pub fn contrast(&self, cluster: usize) -> Option<[f64; 3]> {
        let (value, overall, deviation) = match (&self.profile.spread, &self.middles) {
            (Spread::Numbers { mean, deviation, means }, _) => (means[cluster]?, *mean, *deviation),
            (_, Middles::Categories(mixes)) => {
                let (_, share, overall) = mixes[cluster]?.standout;
                (share, overall, (overall * (1.0 - overall)).sqrt())
            }
            _ => return None,
        };
        (deviation > 0.0).then(|| [value, overall, (value - overall) / deviation])
    }

    pub fn as_trait(&self, cluster: usize) -> Option<Trait> {
        let [value, overall, effect] = self.contrast(cluster)?;
        let category = match (&self.middles, &self.series) {
            (Middles::Categories(mixes), Series::Categories(categories)) => {
                Some(categories.levels[mixes[cluster]?.standout.0].clone())
            }
            _ => None,
        };
        Some(Trait { column: self.profile.column.clone(), category, value, overall, effect })
    }
}

/// The table columns that describe clusters without having shaped them.
#[derive(Default)]
pub(crate) struct Describing {
    pub categories: Vec<usize>,
    pub numbers: Vec<usize>,
}

/// The features, then the describing categories, then the describing numbers.
pub(super) fn tallies<'a>(
    subject: &Subject<'a>,
    describing: &Describing,
    monitor: &dyn Monitor,
) -> Result<Vec<Tally<'a>>> {
    let (table, prepared) = (subject.table, subject.prepared);
    let features =
        prepared.features.iter().zip(&prepared.recipe.features).map(|(&at, feature)| match feature
            .encoding
        {
            Encoding::Number { summary, .. } => (at, Some(summary), true),
            Encoding::Category { .. } => (at, None, true),
        });
    let summaries = summary::of_columns(table, &describing.numbers, monitor)?;
    let numbers =
        describing.numbers.iter().zip(summaries).map(|(&at, summary)| (at, Some(summary), false));
    let columns: Vec<(usize, Option<Summary>, bool)> = features
        .chain(describing.categories.iter().map(|&at| (at, None, false)))
        .chain(
            numbers
                .filter(|(_, summary, _)| summary.is_some_and(|summary| summary.deviation > 0.0)),
        )
        .collect();

    let of_group = |group: &[(usize, Option<Summary>, bool)]| {
        let start = |&(at, summary, _): &(usize, Option<Summary>, bool)| {
            Some(Sums::new(table.column(at).cells.numbers()?, summary?, subject.k()))
        };
        let mut all: Vec<Option<Sums>> = group.iter().map(start).collect();
        for first in (0..subject.rows.len()).step_by(BLOCK_ROWS) {
            monitor.check()?;
            let block = first..subject.rows.len().min(first + BLOCK_ROWS);
            all.iter_mut().flatten().for_each(|sums| sums.add(subject, block.clone()));
        }
        let finish = |(&(at, _, feature), sums): (&(usize, _, bool), Option<Sums<'a>>)| {
            let column = table.column(at);
            match sums {
                Some(sums) => sums.finish(subject, column.name, feature),
                None => of_categories(subject, column.cells.to_categories(), column.name, feature),
            }
        };
        Ok(group.iter().zip(all).map(finish).collect::<Vec<_>>())
    };
    let together = if table.matrix().is_some() { BLOCK_COLUMNS } else { 1 };
    let groups: Vec<Vec<Tally>> =
        columns.par_chunks(together).map(of_group).collect::<Result<_>>()?;
    Ok(groups.into_iter().flatten().collect())
}

/// The running totals of a column of numbers.
struct Sums<'t> {
    numbers: Numbers<'t>,
    summary: Summary,
    /// Taken off each cell, so that a large common part costs no precision.
    offset: f64,
    /// Each cluster's weight and sum.
    clusters: Vec<[f64; 2]>,
}

impl<'t> Sums<'t> {
    fn new(numbers: Numbers<'t>, summary: Summary, k: usize) -> Self {
        let offset = 0f64.clamp(summary.min, summary.max);
        Self { numbers, summary, offset, clusters: vec![[0.0; 2]; k] }
    }

    fn add(&mut self, subject: &Subject, points: std::ops::Range<usize>) {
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

    fn finish(self, subject: &Subject, name: &str, feature: bool) -> Tally<'t> {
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

fn of_categories<'t>(
    subject: &Subject,
    categories: std::borrow::Cow<'t, Categorical>,
    name: &str,
    feature: bool,
) -> Tally<'t> {
    let code =
        |point: usize| categories.code(subject.rows[point]).filter(|_| subject.weight(point) > 0.0);
    let mut overall = vec![0.0; categories.levels.len()];
    for point in 0..subject.rows.len() {
        if let Some(code) = code(point) {
            overall[code] += subject.weight(point);
        }
    }
    let whole = overall.iter().sum::<f64>().max(f64::MIN_POSITIVE);
    overall.iter_mut().for_each(|weight| *weight /= whole);
    let mut listed: Vec<usize> = (0..overall.len()).filter(|&code| overall[code] > 0.0).collect();
    listed.sort_by(|&a, &b| overall[b].total_cmp(&overall[a]));
    listed.truncate(LISTED_CATEGORIES);

    // One set of counters serves all clusters, so the cost follows the rows and not k × levels.
    let mut counts = vec![0.0; overall.len()];
    let (mut present, mut mixes, mut shares, mut purity) =
        (Vec::new(), Vec::new(), Vec::new(), 0.0);
    for members in &subject.members {
        let mut seen = Vec::new();
        for (point, code) in members.iter().filter_map(|&point| Some((point, code(point)?))) {
            seen.extend((counts[code] == 0.0).then_some(code));
            counts[code] += subject.weight(point);
        }
        // Falling, so that the first level wins a tie.
        seen.sort_unstable_by(|a, b| b.cmp(a));
        let total: f64 = seen.iter().map(|&code| counts[code]).sum();
        let share = |code: usize| counts[code] / total.max(f64::MIN_POSITIVE);
        let most = |by: &dyn Fn(usize) -> f64| {
            seen.iter().copied().max_by(|&a, &b| by(a).total_cmp(&by(b)))
        };
        let leaders = most(&share).zip(most(&|code| share(code) - overall[code]));
        mixes.push(leaders.map(|(commonest, code)| Mix {
            commonest,
            standout: (code, share(code), overall[code]),
        }));
        shares.push(listed.iter().map(|&code| share(code)).collect());
        purity += total / whole * seen.iter().map(|&code| share(code).powi(2)).sum::<f64>();
        present.push(total);
        seen.iter().for_each(|&code| counts[code] = 0.0);
    }

    // Goodman and Kruskal's tau: the share of the Gini impurity that the clusters remove.
    let chance: f64 = overall.iter().map(|share| share * share).sum();
    let separation =
        if listed.len() > 1 { ((purity - chance) / (1.0 - chance)).clamp(0.0, 1.0) } else { 0.0 };
    let spread = Spread::Categories {
        values: listed.iter().map(|&code| categories.levels[code].clone()).collect(),
        overall: listed.iter().map(|&code| overall[code]).collect(),
        shares,
    };
    let profile = Profile { column: name.into(), feature, separation, spread };
    Tally {
        series: Series::Categories(categories),
        profile,
        present,
        middles: Middles::Categories(mixes),
    }
}
