//! Escaping local minima by breathing, after Fritzke (arXiv 2006.15666).
//!
//! A breath splits the clusters with the most error, lets the centroids settle, merges as many of
//! the cheapest pairs, and lets them settle again. Centroids so travel to where they are needed,
//! which Lloyd's rounds alone cannot do.

use centromap_kernels::exact;
use ndarray::{Array2, Axis};
use rand::RngExt;

use super::{Plan, knob};
use crate::distance::normalise;
use crate::kmeans::Assigner;
use crate::kmeans::lloyd::{Lloyd, Step};
use crate::kmeans::resident::{Resident, Room};
use crate::kmeans::space::{Space, flat};
use crate::random::Random;
use crate::{Distance, Monitor, Quietly, Result};

/// The most rounds each time that the centroids settle.
const SETTLING_ROUNDS: usize = 30;

/// The best centroids that `plan` finds from `start`.
pub(super) fn improve(
    space: &Space,
    room: Room,
    start: Array2<f64>,
    plan: &Plan,
    random: &mut Random,
    monitor: &dyn Monitor,
) -> Result<Array2<f64>> {
    let k = start.nrows();
    let deepest = (knob("DEPTH0", 3.0) as usize + k / knob("DEPTH", 8.0) as usize)
        .min(k)
        .min(space.count().saturating_sub(k));
    let quiet = Quietly(monitor);
    let mut step = Resident::new(space, Room { centroids: k + deepest, ..room }, &quiet);
    let mut lloyd = Lloyd::new(space.distance, true, &quiet);
    let loose = knob("LOOSE", 1.0);
    let mut settle = |step: &mut Resident, centroids, looser: f64| {
        lloyd
            .run(step, centroids, SETTLING_ROUNDS, plan.tolerance * looser)
            .map(|run| run.centroids)
    };

    let mut centroids = settle(&mut step, start, 1.0)?;
    let mut clusters = survey(&step, k, random)?;
    let mut best = (total_error(&clusters), centroids.clone());
    let (mut depth, mut failures) = (deepest, 0);
    let (shrink, revert) = (knob("SHRINK", 0.7), knob("REVERT", 1.0));
    for breath in 0..plan.breaths {
        if k == 1 || depth == 0 || best.0 == 0.0 || failures == plan.patience {
            break;
        }
        monitor.step("searching", breath, plan.breaths)?;
        let mut grown =
            settle(&mut step, split(space, centroids, &clusters, depth, random), loose)?;
        let masses = step.recentre(&mut grown)?;
        centroids = settle(&mut step, merge(grown, masses, k, space.distance, &quiet)?, 1.0)?;
        clusters = survey(&step, k, random)?;
        let error = total_error(&clusters);
        failures += 1;
        if error < best.0 * (1.0 - plan.tolerance / 4.0) {
            failures = 0;
        } else {
            depth = match (depth as f64 * shrink) as usize {
                0 => deepest,
                less => less,
            };
        }
        if error < best.0 {
            best = (error, centroids.clone());
        } else if error > best.0 * (1.0 + revert / k as f64) {
            centroids.clone_from(&best.1);
            step.assign(&centroids)?;
            clusters = survey(&step, k, random)?;
        }
    }
    Ok(best.1)
}

/// A cluster's error, and one of its rows drawn by its share of that.
#[derive(Clone, Copy, Default)]
struct Survey {
    error: f64,
    mass: f64,
    row: usize,
    row_error: f64,
}

fn total_error(clusters: &[Survey]) -> f64 {
    clusters.iter().map(|cluster| cluster.error).sum()
}

fn survey(step: &Resident, k: usize, random: &mut Random) -> Result<Vec<Survey>> {
    let space = step.space;
    let costs = step.map_costs(|_, costs| costs.to_vec())?;
    let mut clusters = vec![Survey::default(); k];
    // A row replaces the one drawn so far with odds of its error against all the error so far.
    let mut marks = vec![0.0; k];
    for (row, (&cost, &label)) in costs.iter().flatten().zip(step.labels()).enumerate() {
        let (cluster, weight) = (&mut clusters[label as usize], space.weight(row));
        let square = space.distance.square_of_cost(cost);
        cluster.mass += weight;
        cluster.error += weight * square;
        if cluster.error > marks[label as usize] {
            (cluster.row, cluster.row_error) = (row, square);
            marks[label as usize] = cluster.error / random.random::<f64>();
        }
    }
    Ok(clusters)
}

/// Adds a centroid to each of `depth` clusters, mostly those with the most error.
fn split(
    space: &Space,
    mut centroids: Array2<f64>,
    clusters: &[Survey],
    depth: usize,
    random: &mut Random,
) -> Array2<f64> {
    let noise = knob("NOISE", 0.5);
    let flawed = clusters.iter().enumerate().filter(|(_, cluster)| cluster.error > 0.0);
    let mut ranked: Vec<_> = flawed
        .map(|(number, cluster)| (cluster.error * (1.0 - noise * random.random::<f64>()), number))
        .collect();
    ranked.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
    for &(_, number) in ranked.iter().take(depth) {
        let Survey { error, mass, row, row_error } = clusters[number];
        // A far row may stand for a small group. A usual one only says which way to halve the cluster.
        let reach = if row_error * mass > 9.0 * error { 1.0 } else { 0.01 };
        let (old, rows) = (centroids.row(number), space.rows());
        let mut new: Vec<f64> =
            rows.row(row).zip(old).map(|(row, old)| old + reach * (row - old)).collect();
        if space.distance != Distance::Cosine || normalise(&mut new) {
            centroids.push_row(ndarray::aview1(&new)).expect("the same width");
        }
    }
    centroids
}

/// Merges neighbours until `k` are left, first those that add least to the error (Ward's cost).
fn merge(
    mut centroids: Array2<f64>,
    mut masses: Vec<f64>,
    k: usize,
    distance: Distance,
    monitor: &dyn Monitor,
) -> Result<Array2<f64>> {
    while centroids.nrows() > k {
        let neighbours = Assigner::new(centroids.view(), distance)?
            .two_nearest(&centroids.view().into(), monitor)?;
        let row =
            |number: usize| &flat(&centroids)[number * centroids.ncols()..][..centroids.ncols()];
        let pair = |(a, two): (usize, &[crate::kmeans::Neighbour; 2])| {
            let b = two[usize::from(two[0].cluster as usize == a)].cluster as usize;
            let apart = distance.metric().length(exact::cost(distance.metric(), row(a), row(b)));
            (
                apart * apart * masses[a] * masses[b]
                    / (masses[a] + masses[b]).max(f64::MIN_POSITIVE),
                a.min(b),
                a.max(b),
            )
        };
        let mut pairs: Vec<_> = neighbours.iter().enumerate().map(pair).collect();
        pairs.sort_unstable_by(|a, b| a.partial_cmp(b).expect("costs are finite"));

        let (mut merged, mut gone) = (vec![false; masses.len()], Vec::new());
        let excess = masses.len() - k;
        // Past this cost it is better to look again, with the merged clusters back in play.
        let dearest = pairs[(3 * excess).min(pairs.len()) - 1].0;
        for (cost, a, b) in pairs {
            if gone.len() < excess && cost <= dearest && !merged[a] && !merged[b] {
                (merged[a], merged[b]) = (true, true);
                let share = masses[b] / (masses[a] + masses[b]).max(f64::MIN_POSITIVE);
                let mut joined =
                    (&centroids.row(a) * (1.0 - share) + &centroids.row(b) * share).to_vec();
                if distance != Distance::Cosine || normalise(&mut joined) {
                    centroids.row_mut(a).assign(&ndarray::aview1(&joined));
                }
                masses[a] += masses[b];
                gone.push(b);
            }
        }
        // The last centroids fill the gaps, so that the others keep their numbers and their bounds.
        let mut kept: Vec<usize> = (0..masses.len()).collect();
        gone.sort_unstable();
        for &number in gone.iter().rev() {
            kept.swap_remove(number);
        }
        masses = kept.iter().map(|&number| masses[number]).collect();
        centroids = centroids.select(Axis(0), &kept).as_standard_layout().into_owned();
    }
    Ok(centroids)
}
