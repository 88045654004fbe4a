//! Conditions are added greedily for the best F1 on a sample, and each is then moved to its best
//! place given the others.

use std::sync::OnceLock;

use super::{Test, meeting};
use crate::explain::Operator;
use crate::explain::sample::Strata;
use crate::explain::subject::{Series, Subject};
use crate::explain::tally::Tally;

const MOST_CONDITIONS: usize = 3;
/// What a further condition must add to F1.
const LEAST_GAIN: f64 = 0.01;
/// What a rounder threshold may cost of it.
const ROUNDING_LOSS: f64 = 0.005;

pub(super) struct Search<'a, 't> {
    features: &'a [Tally<'t>],
    strata: &'a Strata,
    /// The table rows of the sample.
    rows: Vec<usize>,
    /// For each feature, the sample's cells that are not missing, rising, with their positions.
    sorted: Vec<OnceLock<Vec<(f64, usize)>>>,
}

impl<'a, 't> Search<'a, 't> {
    pub fn new(subject: &Subject, features: &'a [Tally<'t>], strata: &'a Strata) -> Self {
        let rows = strata.rows.iter().map(|&point| subject.rows[point]).collect();
        Self { features, strata, rows, sorted: vec![OnceLock::new(); features.len()] }
    }

    pub fn grow(&self, cluster: u32, candidates: &[usize]) -> Vec<Test> {
        let Strata { labels, weights, .. } = self.strata;
        let size: f64 =
            labels.iter().zip(weights).filter(|pair| *pair.0 == cluster).map(|pair| pair.1).sum();
        let best_after = |tests: &[Test], candidates: &[usize]| {
            let holds = meeting(tests, self.features, &self.rows);
            let options = candidates
                .iter()
                .filter_map(|&feature| self.best_test(feature, &holds, cluster, size));
            options.reduce(|best, other| if other.0 > best.0 { other } else { best })
        };
        let (mut score, mut tests) = (0.0, Vec::new());
        while tests.len() < MOST_CONDITIONS {
            let Some((mut better, test)) = best_after(&tests, candidates) else { break };
            let mut longer = [&tests[..], &[test]].concat();
            for at in (0..tests.len()).chain((!tests.is_empty()).then_some(tests.len())) {
                let old = longer.remove(at);
                let (moved, test) = best_after(&longer, &[old.feature]).unwrap_or((better, old));
                longer.insert(at, test);
                better = moved;
            }
            if better < score + LEAST_GAIN {
                break;
            }
            (score, tests) = (better, longer);
        }
        tests
    }

    /// The condition on one feature that gives the best F1 among the rows that still hold.
    fn best_test(
        &self,
        feature: usize,
        holds: &[bool],
        cluster: u32,
        size: f64,
    ) -> Option<(f64, Test)> {
        let series = &self.features[feature].series;
        // For each distinct value: the value, the cluster's weight on it, and all weight on it.
        let mut steps: Vec<[f64; 3]> = Vec::new();
        for &(value, at) in self.sorted(feature).iter().filter(|pair| holds[pair.1]) {
            let weight = self.strata.weights[at];
            let hit = if self.strata.labels[at] == cluster { weight } else { 0.0 };
            match steps.last_mut() {
                Some(last) if last[0] == value => *last = [value, last[1] + hit, last[2] + weight],
                _ => steps.push([value, hit, weight]),
            }
        }
        let (all_hits, all) =
            steps.iter().fold((0.0, 0.0), |sum, step| (sum.0 + step[1], sum.1 + step[2]));
        let numeric = matches!(series, Series::Numbers(_));
        let [inside, outside] = if numeric {
            [Operator::AtMost, Operator::Above]
        } else {
            [Operator::Is, Operator::IsNot]
        };
        let (mut hits, mut claimed) = (0.0, 0.0);
        // For each cut or category, the F1 of the rows inside it and of those outside.
        let score = |step: &[f64; 3]| {
            (hits, claimed) =
                if numeric { (hits + step[1], claimed + step[2]) } else { (step[1], step[2]) };
            [2.0 * hits / (size + claimed), 2.0 * (all_hits - hits) / (size + all - claimed)]
        };
        let scores: Vec<[f64; 2]> =
            steps[..steps.len().checked_sub(usize::from(numeric))?].iter().map(score).collect();
        // Of two categories, "is the one" reads better than "is not the other".
        let sides = if numeric || steps.len() > 2 { 2 } else { 1 };
        let options = (0..scores.len()).flat_map(|at| (0..sides).map(move |side| (at, side)));
        let (at, side) = options.max_by(|a, b| scores[a.0][a.1].total_cmp(&scores[b.0][b.1]))?;
        let best = scores[at][side];
        let value = if numeric {
            let is_as_good = |score: &&[f64; 2]| score[side] >= best - ROUNDING_LOSS;
            let below = scores[..at].iter().rev().take_while(is_as_good).count();
            let above = scores[at + 1..].iter().take_while(is_as_good).count();
            roundest(steps[at - below][0], steps[at + above + 1][0])
        } else {
            steps[at][0]
        };
        (best > 0.0).then_some((best, Test { feature, operator: [inside, outside][side], value }))
    }

    fn sorted(&self, feature: usize) -> &[(f64, usize)] {
        self.sorted[feature].get_or_init(|| {
            let cell = |row| match &self.features[feature].series {
                Series::Numbers(cells) => Some(cells.get(row)).filter(|cell| !cell.is_nan()),
                Series::Categories(cells) => cells.code(row).map(|code| code as f64),
            };
            let mut cells: Vec<(f64, usize)> =
                self.rows.iter().zip(0..).filter_map(|(&row, at)| Some((cell(row)?, at))).collect();
            cells.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
            cells
        })
    }
}

/// The number with the fewest digits that is at least `low` and below `high`.
fn roundest(low: f64, high: f64) -> f64 {
    let rounded = |value: f64| {
        (0..17).filter_map(move |digits| format!("{value:.digits$e}").parse::<f64>().ok())
    };
    let tries = rounded(low.midpoint(high)).zip(rounded(low)).flat_map(<[f64; 2]>::from);
    std::iter::once(0.0).chain(tries).find(|value| (low..high).contains(value)).unwrap_or(low)
}
