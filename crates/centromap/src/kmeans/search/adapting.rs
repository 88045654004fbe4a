//! The search's moves one at a time, for those who adapt a clustering: streams, and the choice of k.

use ndarray::Array2;

use super::breathing::breathe;
use super::plan::{Breathing, Plan};
use super::splitting::Survey;
use super::{Partition, search};
use crate::kmeans::Step;
use crate::kmeans::resident::{Resident, Room};
use crate::kmeans::space::{Space, flat};
use crate::points::largest_magnitude;
use crate::random::Random;
use crate::{Clustering, Distance, Monitor, Points, Result};

/// `k` rough Euclidean clusters, for little more than the cost of labelling the rows.
pub(crate) fn sketch(
    points: &Points,
    k: usize,
    random: &mut Random,
    monitor: &dyn Monitor,
) -> Result<Partition> {
    let space = Space::new(points, Distance::Euclidean, monitor)?;
    let room = Room::new(points, k, usize::MAX);
    let (mut step, centroids) = search(&space, room, &Plan::sketch(k, &space), random, monitor)?;
    step.assign(&centroids)?;
    Ok(Partition { centroids, labels: step.into_labels() })
}

/// Euclidean clusters that a short search finds from `start`, whose numbering they mostly keep.
pub(crate) fn improve(
    points: &Points,
    start: Array2<f64>,
    random: &mut Random,
    monitor: &dyn Monitor,
) -> Result<Partition> {
    let space = Space::new(points, Distance::Euclidean, monitor)?;
    let plan = Breathing::brief(start.nrows(), &space);
    let room = Room {
        largest_start: largest_magnitude(flat(&start)),
        ..Room::new(points, start.nrows() + plan.depth, usize::MAX)
    };
    let mut step = Resident::new(&space, room, monitor);
    let centroids = breathe(&mut step, start, &plan, random, monitor)?;
    Ok(Partition { centroids, labels: step.into_labels() })
}

/// The centroids of `fit`, and one more where there is most to gain, unless the SSE is 0.
pub(crate) fn split(
    points: &Points,
    fit: &Clustering,
    distance: Distance,
    random: &mut Random,
    monitor: &dyn Monitor,
) -> Result<Array2<f64>> {
    let space = Space::new(points, distance, monitor)?;
    let survey = Survey::of(&space, &fit.centroids, &fit.labels, random, monitor)?;
    Ok(survey.split(&space, fit.centroids.clone(), 1, 0.0, random))
}
