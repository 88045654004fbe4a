//! How true a map is. S holds the true distances and T the distances between cells.

use super::Cell;
use super::grid::{closest_squared_gap, gap, squared_gap};
use super::separations::Separations;

/// A relative error below this comes from the arithmetic, and the map is perfect.
const ROUNDING_NOISE: f64 = 1e-12;

/// The factor that takes T closest to S, unless all centroids coincide.
pub(super) fn best_scale(truth: &Separations, cells: &[Cell]) -> Option<f64> {
    let (products, squares) = truth.pairs().fold((0.0, 0.0), |(products, squares), (a, b, s)| {
        let t = gap(cells[a], cells[b]);
        (products + s * t, squares + t * t)
    });
    (products > 0.0).then(|| products / squares)
}

/// sqrt(1 − (ΣST)² / (ΣS² ΣT²)), summed as residuals so that a perfect map scores 0.
pub(super) fn stress(truth: &Separations, cells: &[Cell]) -> Option<f64> {
    let scale = best_scale(truth, cells)?;
    let (errors, squares) = truth.pairs().fold((0.0, 0.0), |(errors, squares), (a, b, s)| {
        (errors + (s - scale * gap(cells[a], cells[b])).powi(2), squares + s * s)
    });
    let stress = (errors / squares).sqrt();
    Some(if stress < ROUNDING_NOISE { 0.0 } else { stress })
}

/// Σ |S / min S − T / min T|.
pub(super) fn dbm2(truth: &Separations, cells: &[Cell]) -> Option<f64> {
    let total = capped_dbm2(truth, cells, f64::INFINITY);
    let noise = ROUNDING_NOISE * cells.len().pow(2) as f64;
    (cells.len() > 1 && total.is_finite()).then_some(if total < noise { 0.0 } else { total })
}

/// DBM2 with no S / min S above `cap`. Capping at the grid's diagonal changes every map's score by
/// the same amount, and keeps one very close pair from drowning the differences between maps.
pub(super) fn capped_dbm2(truth: &Separations, cells: &[Cell], cap: f64) -> f64 {
    let closest = (closest_squared_gap(cells) as f64).sqrt();
    let error = |(a, b, s): (usize, usize, f64)| {
        ((s / truth.least).min(cap) - gap(cells[a], cells[b]) / closest).abs()
    };
    truth.pairs().map(error).sum()
}

/// How many of each cluster's nearest count towards [`neighbours_kept`].
pub(super) fn counted_neighbours(k: usize) -> usize {
    (k / 3).clamp(1, 5)
}

/// The share of each cluster's true `nearest` that are its nearest on the map too.
pub(super) fn neighbours_kept(nearest: &[Vec<usize>], cells: &[Cell]) -> f64 {
    let count = counted_neighbours(cells.len());
    let total: f64 = (nearest.iter().enumerate())
        .flat_map(|(cluster, nearest)| credits(cluster, &nearest[..count], cells))
        .sum();
    total / (count * cells.len()) as f64
}

/// For each of `nearest`: 1 if it is among as many nearest to `cluster` on the map, else 0.
/// Clusters tied at the edge share the places that are left.
pub(super) fn credits(cluster: usize, nearest: &[usize], cells: &[Cell]) -> Vec<f64> {
    let to = |other: usize| squared_gap(cells[cluster], cells[other]);
    let mut gaps: Vec<usize> = (0..cells.len()).map(to).collect();
    // The cluster itself comes first, at a gap of 0.
    let edge = *gaps.select_nth_unstable(nearest.len()).1;
    let inside = gaps.iter().filter(|&&gap| 0 < gap && gap < edge).count();
    let tied = gaps.iter().filter(|&&gap| gap == edge).count();
    let credit = |&other: &usize| match to(other).cmp(&edge) {
        std::cmp::Ordering::Less => 1.0,
        std::cmp::Ordering::Equal => (nearest.len() - inside) as f64 / tied as f64,
        std::cmp::Ordering::Greater => 0.0,
    };
    nearest.iter().map(credit).collect()
}
