//! Escaping local minima by breathing, after Fritzke (arXiv 2006.15666).
//!
//! A breath splits some clusters, lets the centroids settle, merges as many, and lets them settle
//! again. Centroids so travel to where they are needed, which Lloyd's rounds alone cannot do.

use ndarray::Array2;
use rand::RngExt;

use super::merging::merge;
use super::nudging::nudge;
use super::plan::Breathing;
use super::splitting::Survey;
use crate::kmeans::lloyd::{Lloyd, Step};
use crate::kmeans::resident::Resident;
use crate::random::Random;
use crate::{Distance, Monitor, Quietly, Result};

/// A breath that is worse than the best by less than this share of one cluster's error is still
/// built on, so that the search can cross low ridges.
const TOLERATED: f64 = 0.2;

/// The best centroids that `plan` finds from `start`. `step` is left assigned to them.
pub(super) fn breathe(
    step: &mut Resident,
    start: Array2<f64>,
    plan: &Breathing,
    random: &mut Random,
    monitor: &dyn Monitor,
) -> Result<Array2<f64>> {
    let (space, k, quiet) = (step.space, start.nrows(), Quietly(monitor));
    let mut lloyd = Lloyd::new(space.distance, true, &quiet);
    let mut settle = |step: &mut Resident, centroids, rounds| {
        lloyd.run(step, centroids, rounds, plan.tolerance).map(|run| run.centroids)
    };

    let mut centroids = settle(step, start, plan.rounds_out)?;
    if plan.breaths == 0 || plan.depth == 0 || k == 1 {
        return Ok(centroids);
    }
    let mut survey = Survey::of(space, &centroids, step.labels(), random, monitor)?;
    let mut best = (survey.error(), centroids.clone());
    let (mut depth, mut failures) = (plan.depth, 0);
    for breath in 0..plan.breaths {
        if best.0 == 0.0 || failures == plan.patience {
            break;
        }
        monitor.step("searching", breath, plan.breaths)?;
        // The longer the plain choices have failed, the more is left to chance.
        let blur = (0.3 * failures as f64).min(1.0);
        let mut grown =
            settle(step, survey.split(space, centroids, depth, blur, random), plan.rounds_in)?;
        let masses = step.recentre(&mut grown)?;
        // Blurred costs also keep a breath from simply undoing itself.
        let discount = &mut || 1.0 - blur / 2.0 * random.random::<f64>();
        let merged = merge(grown, masses, k, space.distance, discount, &quiet)?;
        centroids = settle(step, merged.centroids, plan.rounds_out)?;
        survey = Survey::of(space, &centroids, step.labels(), random, monitor)?;
        if plan.nudges > 0
            && space.distance == Distance::Euclidean
            && survey.error() < best.0 * (1.0 + 2.0 * TOLERATED / k as f64)
        {
            for _ in 0..plan.nudges {
                let nudged = nudge(step, &mut centroids, &quiet)?;
                centroids = settle(step, centroids, plan.rounds_out)?;
                if !nudged {
                    break;
                }
            }
            survey = Survey::of(space, &centroids, step.labels(), random, monitor)?;
        }
        failures += 1;
        if survey.error() < best.0 * (1.0 - plan.tolerance / 4.0) {
            failures = 0;
            depth = (depth * 4 / 5).max(1);
        } else {
            // Near the optimum, shallow breaths are the likelier to help.
            let most = random.random_range(1..=plan.depth);
            depth = random.random_range(1..=most);
        }
        if survey.error() < best.0 {
            best = (survey.error(), centroids.clone());
        } else if survey.error() > best.0 * (1.0 + TOLERATED / k as f64)
            && breath + 1 < plan.breaths
        {
            centroids.clone_from(&best.1);
            step.assign(&centroids)?;
            survey = Survey::of(space, &centroids, step.labels(), random, monitor)?;
        }
    }
    step.assign(&best.1)?;
    Ok(best.1)
}
