//! Scores a map, and finds where it misleads.

use super::grid::gap;
use super::separations::Separations;
use super::{Axes, Cell, Distortion, Fidelity, Grid, Method, Nearby, Placement, scores};
use crate::shortlist::Shortlist;

const LISTED_NEIGHBOURS: usize = 5;
const LISTED_PAIRS: usize = 10;
/// A pair misleads when it is drawn wrong by this share of its true distance.
const MISLEADING_SHARE: f64 = 0.5;

pub(super) fn review(
    truth: &Separations,
    method: Method,
    grid: Grid,
    cells: Vec<Cell>,
    axes: Option<Axes>,
) -> Placement {
    let scale = scores::best_scale(truth, &cells);
    let nearest = truth.nearest(LISTED_NEIGHBOURS);
    let stress = scores::stress(truth, &cells);
    let errors = match scale {
        Some(scale) if stress != Some(0.0) => Errors::of(truth, &cells, scale),
        _ => Errors::none(cells.len()),
    };
    let fidelity = |(cluster, (nearest, error_share)): (usize, (&Vec<usize>, f64))| {
        let credits = scores::credits(cluster, nearest, &cells);
        let nearby = |(&other, credit): (&usize, f64)| Nearby {
            cluster: other,
            distance: truth.between(cluster, other) * truth.unit,
            kept: credit > 0.0,
        };
        Fidelity { nearest: nearest.iter().zip(credits).map(nearby).collect(), error_share }
    };
    Placement {
        method,
        grid,
        dbm2: scores::dbm2(truth, &cells),
        stress,
        neighbours_kept: scale.map(|_| scores::neighbours_kept(&nearest, &cells)),
        cell_distance: scale.map(|scale| scale * truth.unit),
        axes,
        clusters: nearest.iter().zip(errors.shares).enumerate().map(fidelity).collect(),
        too_close: errors.too_close.into_items(),
        too_far: errors.too_far.into_items(),
        cells,
    }
}

struct Errors {
    shares: Vec<f64>,
    too_close: Shortlist<Distortion>,
    too_far: Shortlist<Distortion>,
}

impl Errors {
    fn none(k: usize) -> Self {
        let pairs = Shortlist::new(LISTED_PAIRS);
        Self { shares: vec![0.0; k], too_close: pairs.clone(), too_far: pairs }
    }

    fn of(truth: &Separations, cells: &[Cell], scale: f64) -> Self {
        let mut errors = Self::none(cells.len());
        truth.pairs().for_each(|(a, b, distance)| {
            let drawn = scale * gap(cells[a], cells[b]);
            let error = (drawn - distance).abs();
            errors.shares[a] += error * error;
            errors.shares[b] += error * error;
            // An error within one cell is the grid's grain, and misleads no one.
            if error > scale.max(MISLEADING_SHARE * distance) {
                let list =
                    if drawn < distance { &mut errors.too_close } else { &mut errors.too_far };
                let [distance, drawn] = [distance, drawn].map(|value| value * truth.unit);
                list.offer(-error, Distortion { clusters: [a, b], distance, drawn });
            }
        });
        let total: f64 = errors.shares.iter().sum();
        errors.shares.iter_mut().for_each(|share| *share /= total);
        errors
    }
}
