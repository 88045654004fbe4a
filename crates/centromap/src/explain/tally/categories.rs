//! A column of categories, cluster by cluster.

use super::{Middles, Mix, Tally};
use crate::explain::subject::{Series, Subject};
use crate::explain::{Profile, Spread};
use crate::table::Categorical;

/// The categories that a profile lists.
const LISTED_CATEGORIES: usize = 12;

pub(super) fn of_categories<'t>(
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
    listed.sort_unstable();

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
