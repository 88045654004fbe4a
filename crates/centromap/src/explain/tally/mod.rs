//! Each column, summed up cluster by cluster from the table's own cells.

mod categories;
mod numbers;

use rayon::prelude::*;

use super::subject::{Series, Subject};
use super::{Profile, Spread, Trait, Value};
use crate::prepare::{Encoding, Summary, summary};
use crate::{Monitor, Result};
use categories::of_categories;
use numbers::Sums;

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
