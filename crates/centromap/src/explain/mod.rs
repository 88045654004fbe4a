//! The analyst's questions: how many clusters, are they real, and what is each one?
//!
//! Whatever compares rows with rows, or clusters them again, works on a seeded sample of a large
//! table. Means, shares and example rows come from all rows.

mod cautions;
mod choose;
mod difference;
mod examples;
mod findings;
mod ladder;
mod names;
mod portrait;
mod rules;
mod sample;
mod silhouette;
mod stability;
mod structure;
mod subject;
mod tally;
pub mod words;

use std::sync::Arc;

use rayon::prelude::*;

pub(crate) use choose::choose;
pub use difference::Space;
pub use findings::{Candidate, Choice, Difference, Evidence, Measure, Share, Structure};
pub(crate) use names::distinct as distinct_names;
pub use portrait::{
    Cluster, Condition, Example, Operator, Profile, Record, Rule, Spread, Trait, Value,
};
pub use silhouette::silhouettes;
pub(crate) use structure::{Pipeline, judge};
pub(crate) use subject::Subject;
pub(crate) use tally::Describing;

use crate::kmeans::Start;
use crate::layout::Cell;
use crate::shortlist::Shortlist;
use crate::{Effort, KMeans, Monitor, Points, Quietly, Result, labelled};
use sample::Strata;
use tally::Tally;

/// Above this many clusters, there are no rules and no stability.
pub const MAX_CLUSTERS_IN_DEPTH: usize = 500;
/// The features that a cluster's rule is chosen from.
const RULE_FEATURES: usize = 8;
const TRAITS: usize = 5;
const MAKE_UP: usize = 3;

/// How far an explanation goes.
pub(crate) struct Scope<'a> {
    pub describing: Describing,
    /// The run that made the clusters, if one did. Stability and warnings need it.
    pub kmeans: Option<&'a KMeans>,
    pub examples: bool,
    pub seed: u64,
}

/// What each cluster is.
pub(crate) struct Explanation {
    pub clusters: Vec<Cluster>,
    pub profiles: Vec<Profile>,
    pub silhouette: Option<f64>,
    /// The rows behind the silhouettes, unless they are all.
    pub sample: Option<usize>,
    pub warnings: Vec<String>,
}

pub(crate) fn explain(
    subject: &Subject,
    cells: &[Cell],
    scope: &Scope,
    monitor: &dyn Monitor,
) -> Result<Explanation> {
    monitor.step("explaining", 0, 0)?;
    let Space { centroids, distance, .. } = &subject.space;
    let distances = &labelled::own_distances(subject.points, subject.labels, centroids, *distance);
    let tallies = tally::tallies(subject, &scope.describing, monitor)?;
    let (features, others) = tallies.split_at(subject.prepared.features.len());
    let (k, sizes) = (subject.k(), subject.sizes());
    let leading: Vec<Vec<usize>> =
        (0..k).into_par_iter().map(|cluster| strongest(features, cluster)).collect();
    let mut clusters = portraits(subject, features, others, &leading, cells);
    let (mut silhouette, mut sample, mut warnings) = (None, None, Vec::new());

    if scope.examples {
        for (cluster, [typical, unusual]) in
            clusters.iter_mut().zip(examples::pick(subject, features, distances))
        {
            (cluster.typical, cluster.unusual) = (typical, unusual);
        }
    }
    let (points, rows) = (subject.points, subject.rows.len());
    if k > 1 && rows > k {
        let size = sample::rows_for_pairs(rows, points.columns() + 16);
        let some = Strata::draw(
            points,
            subject.labels,
            &sizes,
            (size, (size / k).clamp(3, 20)),
            scope.seed,
        )?;
        silhouette = Some(add_silhouettes(&mut clusters, &some, subject, &Quietly(monitor))?);
        sample = (some.rows.len() < rows).then_some(some.rows.len());
    }
    if k > 1 && rows > k && k <= MAX_CLUSTERS_IN_DEPTH {
        let size = (400_000 / points.columns()).clamp(1000, 2500);
        let some = Strata::draw(points, subject.labels, &sizes, (size, 20), scope.seed)?;
        let rules = rules::find(subject, features, &some, &leading, scope.seed, monitor)?;
        clusters.iter_mut().zip(rules).for_each(|(cluster, rule)| cluster.rule = rule);
        if let Some(kmeans) = scope.kmeans {
            let scores = stability::stability(&some, kmeans, monitor)?;
            clusters
                .iter_mut()
                .zip(scores)
                .for_each(|(cluster, score)| cluster.stability = Some(score));
            warnings = cautions::find(subject, features, &some, distances);
        }
    }
    let profiles = tallies.into_iter().map(|tally| tally.profile).collect();
    Ok(Explanation { clusters, profiles, silhouette, sample, warnings })
}

/// The columns in which a cluster stands out most, the strongest first.
fn strongest(tallies: &[Tally], cluster: usize) -> Vec<usize> {
    let mut strongest = Shortlist::new(RULE_FEATURES);
    for (at, tally) in tallies.iter().enumerate() {
        if let Some([_, _, effect]) = tally.contrast(cluster) {
            strongest.offer(-effect.abs(), at);
        }
    }
    strongest.into_items()
}

/// The clusters, with all that the tallies alone can tell.
fn portraits(
    subject: &Subject,
    features: &[Tally],
    others: &[Tally],
    leading: &[Vec<usize>],
    cells: &[Cell],
) -> Vec<Cluster> {
    let traits_of = |cluster: usize| -> Vec<Trait> {
        leading[cluster]
            .iter()
            .take(TRAITS)
            .filter_map(|&at| features[at].as_trait(cluster))
            .collect()
    };
    let make_up = |cluster: usize| {
        let all = others.iter().filter_map(|tally| tally.as_trait(cluster));
        let mut common: Vec<Trait> = all
            .filter(|one| {
                one.category.is_some() && one.value >= 0.25 && one.value >= one.overall + 0.1
            })
            .collect();
        common.sort_by(|a, b| (b.value - b.overall).total_cmp(&(a.value - a.overall)));
        common.truncate(MAKE_UP);
        common
    };
    let traits: Vec<Vec<Trait>> = (0..subject.k()).map(traits_of).collect();
    let columns: Arc<[String]> = subject.space.features.clone().into();
    let weights = subject.weights();
    let total: f64 = weights.iter().sum();
    let portrait = |(id, (name, traits)): (usize, (String, Vec<Trait>))| Cluster {
        id,
        name,
        label: None,
        size: subject.members[id].len(),
        share: weights[id] / total,
        centroid: Record {
            columns: columns.clone(),
            values: features.iter().map(|tally| tally.middle(id)).collect(),
        },
        cell: cells[id],
        silhouette: None,
        stability: None,
        traits,
        make_up: make_up(id),
        rule: None,
        typical: Vec::new(),
        unusual: Vec::new(),
    };
    names::generate(&traits).into_par_iter().zip(traits).enumerate().map(portrait).collect()
}

/// Gives each cluster its mean silhouette, and returns that of all rows.
fn add_silhouettes(
    clusters: &mut [Cluster],
    some: &Strata,
    subject: &Subject,
    monitor: &dyn Monitor,
) -> Result<f64> {
    let scores =
        silhouette::of_labellings(&some.points, &[&some.labels], subject.space.distance, monitor)?;
    let mut sums = vec![[0.0; 2]; clusters.len()];
    for ((&label, weight), score) in some.labels.iter().zip(&some.weights).zip(&scores) {
        sums[label as usize][0] += weight;
        sums[label as usize][1] += weight * score;
    }
    for (cluster, [weight, sum]) in clusters.iter_mut().zip(sums) {
        cluster.silhouette = (weight > 0.0).then(|| sum / weight);
    }
    Ok(sample::mean(&some.points, scores))
}

/// Whether one cluster holds nearly all the weight, and has only shed some outliers.
fn is_lopsided(sizes: &[f64]) -> bool {
    sizes.iter().copied().fold(0.0, f64::max) > 0.98 * sizes.iter().sum::<f64>()
}

/// The settings of the many small runs behind structure and stability. A fast run may miss a
/// cluster, which matters less the more there are, so only runs of up to `careful` look harder.
fn inner(kmeans: &KMeans, k: usize, careful: usize) -> KMeans {
    let effort = match kmeans.effort {
        Effort::Balanced | Effort::Thorough if k <= careful => Effort::Balanced,
        Effort::Plain if k <= careful => Effort::Plain,
        _ => Effort::Fast,
    };
    KMeans { k, start: Start::Search, effort, max_rounds: 30, ..kmeans.clone() }
}

/// How many inner runs on `points` fit into the budget of one test.
fn affordable_fits(points: &Points, kmeans: &KMeans) -> usize {
    let work = points.rows() * (points.columns() + 8) * (kmeans.k + 20);
    20_000_000 / (work * kmeans.distance.round_cost())
}
