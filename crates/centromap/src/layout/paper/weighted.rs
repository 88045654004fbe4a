//! `wmc`, `wmg`, `wmi` and `wmr` (section 5.2, algorithms 4 to 7), which differ only in their weights.
//!
//! x is the feature with the highest weight. y is the sum of the other features, which are already
//! weighted, over the sum of their weights.

use super::projection::{Coordinate, Projection, ranking};
use crate::layout::{Axis, Request};
use crate::{Error, Result};

pub(in crate::layout) fn project(request: &Request) -> Result<Projection> {
    let Some(weights) = request.weights else {
        return Err(Error::Usage(format!(
            "{} takes its axes from the feature weights of a weighted clustering, and there are none",
            request.method
        )));
    };
    let ranking = ranking(weights);
    let (top, others) = (ranking[0], &ranking[1..]);
    let y = match *others {
        [] => None,
        [only] => Some(Coordinate::of_feature(request, only)),
        _ => Some(mean_of(request, others, others.iter().map(|&other| weights[other]).sum())),
    };
    Ok(Projection { x: Coordinate::of_feature(request, top), y })
}

fn mean_of(request: &Request, features: &[usize], total_weight: f64) -> Coordinate {
    let (kind, divisor) = if total_weight > 0.0 {
        ("weighted mean", total_weight)
    } else {
        ("mean", features.len() as f64)
    };
    let means = (request.centroids.outer_iter())
        .map(|centroid| features.iter().map(|&feature| centroid[feature]).sum::<f64>() / divisor);
    let label = format!("{kind} of the other {} features", features.len());
    Coordinate { values: means.collect(), axis: Axis { label, feature: None } }
}
