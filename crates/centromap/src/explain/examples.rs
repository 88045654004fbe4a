//! Each cluster's most typical and most unusual rows.

use std::sync::Arc;

use rayon::prelude::*;

use super::subject::Subject;
use super::tally::Tally;
use super::{Example, Record};
use crate::shortlist::Shortlist;

/// The features that an example shows.
const COLUMNS: usize = 6;
/// Above this many clusters, each gets one example of a kind instead of three.
const MANY_CLUSTERS: usize = 100;

/// For each cluster, its typical rows and its unusual ones. No row is both.
pub(super) fn pick(
    subject: &Subject,
    features: &[Tally],
    distances: &[f64],
) -> Vec<[Vec<Example>; 2]> {
    let mut shown: Vec<usize> = (0..features.len()).collect();
    shown.sort_by(|&a, &b| {
        features[b].profile.separation.total_cmp(&features[a].profile.separation)
    });
    shown.truncate(COLUMNS);
    shown.sort_unstable();
    let columns: Arc<[String]> =
        shown.iter().map(|&at| features[at].profile.column.clone()).collect();
    let (table, prepared) = (subject.table, subject.prepared);
    let ids = prepared.ids.iter().map(|&at| table.column(at).cells);
    // A code such as "N1A1" identifies a row better than a running number does.
    let id = ids.min_by_key(|cells| cells.numbers().is_some());
    let example = |&point: &usize| {
        let row = subject.rows[point];
        let values = shown.iter().map(|&at| features[at].series.value(row)).collect();
        Example {
            row: row + 1,
            id: id.and_then(|cells| cells.text(row)).map(String::from),
            distance: distances[point],
            values: Record { columns: columns.clone(), values },
        }
    };
    let gaps = |&point: &usize| {
        let is_missing = |&&at: &&usize| table.column(at).cells.is_missing(subject.rows[point]);
        prepared.features.iter().filter(is_missing).count()
    };
    let count = if subject.k() > MANY_CLUSTERS { 1 } else { 3 };
    let of_cluster = |members: &Vec<usize>| {
        // Filled cells pull a row towards the middle, so complete rows come first.
        let mut typical = least(members, 4 * count, |point| distances[point]);
        typical.sort_by_cached_key(gaps);
        typical.truncate(count.min(members.len().div_ceil(2)));
        let mut unusual = least(members, count, |point| -distances[point]);
        unusual.retain(|point| !typical.contains(point));
        [typical, unusual].map(|points| points.iter().map(example).collect())
    };
    subject.members.par_iter().map(of_cluster).collect()
}

/// The `count` points with the lowest keys, the lowest first and the earlier first on ties.
fn least(points: &[usize], count: usize, key: impl Fn(usize) -> f64) -> Vec<usize> {
    let mut kept = Shortlist::new(count);
    points.iter().for_each(|&point| kept.offer(key(point), point));
    kept.into_items()
}
