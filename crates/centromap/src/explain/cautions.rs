//! What to distrust: results that one column, a few rows or the missing cells have decided.

use ndarray::Array1;

use super::sample::Strata;
use super::subject::Subject;
use super::tally::Tally;
use super::words::{count, counted, listed, percent};
use crate::labelled::sum_of_squares;
use crate::prepare::{Encoding, Scale, scale::quantile};

/// The warnings about a result of k-means.
pub(super) fn find(
    subject: &Subject,
    features: &[Tally],
    strata: &Strata,
    distances: &[f64],
) -> Vec<String> {
    let weights = subject.weights();
    let centroids = &subject.space.centroids;
    let shares = Array1::from(weights.clone()) / weights.iter().sum::<f64>();
    // Clusters × dimensions: the squared distances between the clusters and the middle of all.
    let between = (centroids - &shares.dot(centroids)).pow2()
        * &Array1::from(weights.clone()).insert_axis(ndarray::Axis(1));
    let within = sum_of_squares(subject.points, distances);
    [
        one_column(subject, &between.sum_axis(ndarray::Axis(0))),
        extreme_clusters(subject, &between.sum_axis(ndarray::Axis(1)), within),
        squeezed_columns(subject, strata),
        missing_cells(features, &weights),
    ]
    .into_iter()
    .flatten()
    .collect()
}

fn one_column(subject: &Subject, by_dimension: &Array1<f64>) -> Option<String> {
    let space = &subject.space;
    let mut parts = vec![0.0; space.features.len()];
    space.feature_of.iter().zip(by_dimension).for_each(|(&feature, part)| parts[feature] += part);
    let top = (0..parts.len()).max_by(|&a, &b| parts[a].total_cmp(&parts[b]))?;
    let share = parts[top] / by_dimension.sum();
    let advice = match subject.prepared.recipe.scale {
        Scale::None | Scale::Decimal | Scale::Max => {
            "if its units are the cause, use --scale zscore"
        }
        _ => "to see what the other columns hold, --ignore it",
    };
    let decides = parts.len() > 1 && share >= if parts.len() == 2 { 0.98 } else { 0.85 };
    decides.then(|| {
        let (name, share) = (&space.features[top], percent(share));
        format!("one column decides the clusters: {name:?} makes up {share} of the differences between them; {advice}")
    })
}

/// Clusters that hold next to no rows, yet much of the table's variation.
fn extreme_clusters(subject: &Subject, by_cluster: &Array1<f64>, within: f64) -> Option<String> {
    let (rows, total) = (subject.rows.len(), by_cluster.sum() + within);
    let is_extreme = |&cluster: &usize| {
        let share = subject.members[cluster].len() as f64 / rows as f64;
        let few = share <= 0.02
            && share * subject.k() as f64 <= 0.1
            && subject.members[cluster].len() <= 10 + rows / 1000;
        few && by_cluster[cluster] / total >= 0.05
    };
    let extreme: Vec<usize> = (0..subject.k()).filter(is_extreme).collect();
    let points = extreme.iter().flat_map(|&cluster| &subject.members[cluster]);
    let mut rows: Vec<usize> = points.map(|&point| subject.rows[point] + 1).collect();
    rows.sort_unstable();
    let share = percent(extreme.iter().map(|&cluster| by_cluster[cluster]).sum::<f64>() / total);
    let (places, clusters) = (
        listed(&rows.iter().map(|&row| count(row)).collect::<Vec<_>>(), 5),
        listed(&extreme.iter().map(usize::to_string).collect::<Vec<_>>(), 5),
    );
    let plural = |length: usize| if length == 1 { "" } else { "s" };
    (!extreme.is_empty()).then(|| {
        format!(
            "extreme values shape the result: cluster{} {clusters}, with only {}, {} {share} of all variation; check data row{} {places}",
            plural(extreme.len()),
            counted(rows.len(), "row"),
            if extreme.len() == 1 { "holds" } else { "hold" },
            plural(rows.len()),
        )
    })
}

/// Columns whose range a few values stretch so far that the other rows all look alike.
fn squeezed_columns(subject: &Subject, strata: &Strata) -> Option<String> {
    let prepared = subject.prepared;
    if prepared.recipe.scale != Scale::Minmax || subject.rows.len() < 30 {
        return None;
    }
    let is_squeezed = |&(feature, &at): &(&crate::prepare::Feature, &usize)| {
        let (Encoding::Number { summary, .. }, Some(numbers)) =
            (&feature.encoding, subject.table.column(at).cells.numbers())
        else {
            return false;
        };
        let range = summary.max - summary.min;
        if summary.deviation > 0.2 * range {
            return false;
        }
        let cells = strata.rows.iter().map(|&point| numbers.get(subject.rows[point]));
        let mut cells: Vec<f64> = cells.filter(|cell| !cell.is_nan()).collect();
        // A column that is nearly always one value has nothing to squeeze.
        cells.len() >= 30 && {
            let [low, lower, upper, high] =
                [0.04, 0.25, 0.75, 0.96].map(|share| quantile(&mut cells, share));
            lower < upper && high - low < 0.03 * range
        }
    };
    let squeezed = prepared.recipe.features.iter().zip(&prepared.features).filter(is_squeezed);
    let names: Vec<String> = squeezed.map(|(feature, _)| format!("{:?}", feature.name)).collect();
    (!names.is_empty()).then(|| {
        format!(
            "a few extreme values in {} squeeze the other rows into under 3% of the range, where their \
             differences barely count; check those values, or use --scale robust",
            listed(&names, 3)
        )
    })
}

/// Columns in which the cluster largely tells whether the cell was missing.
fn missing_cells(features: &[Tally], weights: &[f64]) -> Option<String> {
    let total: f64 = weights.iter().sum();
    let is_followed = |tally: &&Tally| {
        let overall = 1.0 - tally.present.iter().sum::<f64>() / total;
        let gap =
            |(present, weight): (&f64, &f64)| weight * (1.0 - present / weight - overall).powi(2);
        let between: f64 =
            tally.present.iter().zip(weights).filter(|pair| *pair.1 > 0.0).map(gap).sum();
        // Chance alone explains about one row's worth for each cluster.
        let by_chance = (weights.len() as f64 / total).min(1.0);
        overall >= 0.02 && between / total >= (0.35 + by_chance) * overall * (1.0 - overall)
    };
    let names: Vec<String> = features
        .iter()
        .filter(is_followed)
        .map(|tally| format!("{:?}", tally.profile.column))
        .collect();
    (!names.is_empty()).then(|| {
        format!(
            "the clusters partly follow which cells were missing in {}, since those cells were all \
             filled with one value; --ignore leaves a column out",
            listed(&names, 3)
        )
    })
}
