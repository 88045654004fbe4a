//! `b2fm` (section 4.3): the two features that tell most about the clusters are the axes.

use super::projection::{Coordinate, Projection, ranking};
use crate::layout::{Members, Request};
use crate::weights::{self, Weighting};
use crate::{Error, Monitor, Result};

pub(in crate::layout) fn project(request: &Request, monitor: &dyn Monitor) -> Result<Projection> {
    let Some(Members { points, labels }) = request.members else {
        return Err(Error::Usage(
            "b2fm ranks the features on the clustered rows, so it cannot map centroids alone"
                .into(),
        ));
    };
    let gains = weights::score(points, labels, Weighting::InfoGain, request.seed, monitor)?;
    let ranking = ranking(&gains.values);
    Ok(Projection {
        x: Coordinate::of_feature(request, ranking[0]),
        y: ranking.get(1).map(|&second| Coordinate::of_feature(request, second)),
    })
}
