//! Hartigan's moves: a row may lower SSE by leaving its nearest centroid, since both means follow.

use ndarray::Array2;

use crate::kmeans::resident::Resident;
use crate::kmeans::{Assigner, FarRow, Step};
use crate::{Monitor, Result};

/// Makes the best such moves that share no cluster, and moves the Euclidean `centroids` with
/// them. `step` must be assigned to those. Returns whether there were any.
pub(super) fn nudge(
    step: &mut Resident,
    centroids: &mut Array2<f64>,
    monitor: &dyn Monitor,
) -> Result<bool> {
    let space = step.space;
    let neighbours =
        Assigner::new(centroids.view(), space.distance)?.two_nearest(space.matrix, monitor)?;
    let masses = step.recentre(centroids)?;
    let mut moves = Vec::new();
    for (row, [own, other]) in neighbours.into_iter().enumerate() {
        let (weight, from, to) =
            (space.weight(row), masses[own.cluster as usize], masses[other.cluster as usize]);
        let gain = weight
            * (own.distance.powi(2) * from / (from - weight)
                - other.distance.powi(2) * to / (to + weight));
        if from > weight && gain > 0.0 {
            moves.push((gain, row, own.cluster, other.cluster));
        }
    }
    moves.sort_unstable_by(|a, b| b.partial_cmp(a).expect("gains are numbers"));
    let mut touched = vec![false; masses.len()];
    for &(cost, row, cluster, to) in &moves {
        if !touched[cluster as usize] && !touched[to as usize] {
            (touched[cluster as usize], touched[to as usize]) = (true, true);
            let values = space.rows().row(row).collect();
            step.transfer(
                &FarRow { row: row as u64, cluster, cost, weight: space.weight(row), values },
                to,
            )?;
        }
    }
    step.recentre(centroids)?;
    Ok(!moves.is_empty())
}
