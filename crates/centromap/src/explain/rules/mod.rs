//! A rule for each cluster: a few conditions on the table's own cells that pick out its rows.
//!
//! They are found on a sample. Precision and coverage are counted afresh, on all rows where that is cheap.

mod search;
mod wording;

use rayon::prelude::*;

use super::sample::{Purpose, Strata};
use super::subject::{Series, Subject};
use super::tally::Tally;
use super::{Operator, Rule};
use crate::{Monitor, Result, random};

/// The most rows that are counted, and the most rows × rules.
const MOST_COUNTED: usize = 200_000;
const COUNTING_BUDGET: usize = 50_000_000;
/// The rows that all rules visit together, while their cells are in the cache.
const BLOCK_ROWS: usize = 1024;

/// A condition on the feature at this position. For a category, `value` is its code.
#[derive(Clone, Copy)]
struct Test {
    feature: usize,
    operator: Operator,
    value: f64,
}

impl Test {
    /// Clears `holds` for each of the table's `rows` that fails.
    fn narrow(self, series: &Series, rows: &[usize], holds: &mut [bool]) {
        let pairs = rows.iter().zip(holds);
        let (value, wanted) =
            (self.value, matches!(self.operator, Operator::AtMost | Operator::Is));
        match series {
            Series::Numbers(cells) if wanted => {
                pairs.for_each(|(&row, holds)| *holds &= cells.get(row) <= value)
            }
            Series::Numbers(cells) => {
                pairs.for_each(|(&row, holds)| *holds &= cells.get(row) > value)
            }
            Series::Categories(cells) => pairs.for_each(|(&row, holds)| {
                *holds &= cells.code(row).is_some_and(|code| (code == value as usize) == wanted);
            }),
        }
    }
}

/// `candidates` lists, for each cluster, the features that its rule may use.
pub(super) fn find(
    subject: &Subject,
    features: &[Tally],
    strata: &Strata,
    candidates: &[Vec<usize>],
    seed: u64,
    monitor: &dyn Monitor,
) -> Result<Vec<Option<Rule>>> {
    let search = search::Search::new(subject, features, strata);
    let grow = |(cluster, candidates): (usize, &Vec<usize>)| {
        monitor.check()?;
        Ok(search.grow(cluster as u32, candidates))
    };
    let rules: Vec<Vec<Test>> =
        candidates.par_iter().enumerate().map(grow).collect::<Result<_>>()?;

    let mut random = Purpose::Rules.stream(seed, 0);
    let most = MOST_COUNTED.min(COUNTING_BUDGET / subject.k());
    let counted = random::sample(&mut random, subject.rows.len(), most);
    let blocks: Vec<_> = counted
        .par_chunks(BLOCK_ROWS)
        .map(|points| count(subject, features, &rules, points))
        .collect();
    let rule = |(cluster, tests): (usize, &Vec<Test>)| {
        let [hits, claimed, size] =
            [0, 1, 2].map(|at| blocks.iter().map(|block| block[cluster][at]).sum::<f64>());
        (!tests.is_empty() && hits > 0.0)
            .then(|| wording::write(tests, features, hits / claimed, hits / size))
    };
    Ok(rules.iter().enumerate().map(rule).collect())
}

/// For each cluster, the weight of the points that are in it and meet its rule, of all that meet
/// its rule, and of all that are in it.
fn count(
    subject: &Subject,
    features: &[Tally],
    rules: &[Vec<Test>],
    points: &[usize],
) -> Vec<[f64; 3]> {
    let rows: Vec<usize> = points.iter().map(|&point| subject.rows[point]).collect();
    let mut counts = vec![[0.0; 3]; rules.len()];
    for &point in points {
        counts[subject.labels[point] as usize][2] += subject.weight(point);
    }
    for ((cluster, tests), [hits, claimed, _]) in (0..).zip(rules).zip(&mut counts) {
        for (&point, _) in points.iter().zip(meeting(tests, features, &rows)).filter(|pair| pair.1)
        {
            *hits += subject.weight(point) * f64::from(subject.labels[point] == cluster);
            *claimed += subject.weight(point);
        }
    }
    counts
}

fn meeting(tests: &[Test], features: &[Tally], rows: &[usize]) -> Vec<bool> {
    let mut holds = vec![true; rows.len()];
    tests.iter().for_each(|test| test.narrow(&features[test.feature].series, rows, &mut holds));
    holds
}
