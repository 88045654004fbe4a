//! Breathing out: merging the clusters that are cheapest to lose.

use centromap_kernels::exact;
use ndarray::Array2;

use super::Partition;
use crate::distance::normalise;
use crate::kmeans::space::flat;
use crate::kmeans::{Assigner, Neighbour};
use crate::{Distance, Monitor, Result};

/// Up to this many centroids, comparing all pairs is quicker than screening them.
const FEW_CENTROIDS: usize = 24;
/// How much dearer a merge may be than those of a strictly greedy order, which takes more passes.
const LEEWAY: f64 = 1.5;

/// Merges neighbours until `k` are left, first those that add least to the error (Ward's cost).
/// Each cost is multiplied by `blur()`. The labels say where each of the `centroids` went.
///
/// A centroid below `k` keeps its number, unless it is merged into a heavier one below `k`.
pub(crate) fn merge(
    centroids: Array2<f64>,
    mut masses: Vec<f64>,
    k: usize,
    distance: Distance,
    blur: &mut dyn FnMut() -> f64,
    monitor: &dyn Monitor,
) -> Result<Partition> {
    let mut merged = Partition { labels: (0..masses.len() as u32).collect(), centroids };
    while masses.len() > k {
        let mut pairs = partners(&merged.centroids, &masses, distance, monitor)?;
        pairs.iter_mut().for_each(|pair| pair.cost *= blur());
        pairs.sort_by(|a, b| a.cost.total_cmp(&b.cost));

        let mut excess = masses.len() - k;
        // Merging never makes a later merge cheaper, so the last one due costs at least this much.
        // Well past it, look again with the merged clusters back in play.
        let dearest = LEEWAY * pairs[excess].cost;
        let mut into: Vec<usize> = (0..masses.len()).collect();
        let mut taken = vec![false; masses.len()];
        for Pair { cost, low, high } in pairs {
            if excess > 0 && cost <= dearest && !taken[low] && !taken[high] {
                let keeps_high = high < k && masses[high] > masses[low];
                let (kept, gone) = if keeps_high { (high, low) } else { (low, high) };
                join(&mut merged.centroids, &mut masses, kept, gone, distance);
                (taken[kept], taken[gone], into[gone], excess) = (true, true, kept, excess - 1);
            }
        }
        close_gaps(&mut merged, &mut masses, &into);
    }
    Ok(merged)
}

/// Two clusters, by their numbers, and what their union would add to the error.
struct Pair {
    cost: f64,
    low: usize,
    high: usize,
}

/// Each cluster's cheapest union or, among many clusters, that with its nearest neighbour.
fn partners(
    centroids: &Array2<f64>,
    masses: &[f64],
    distance: Distance,
    monitor: &dyn Monitor,
) -> Result<Vec<Pair>> {
    let pair = |a: usize, b: usize, apart: f64| {
        // A cosine distance is half a squared one already.
        let square = if distance == Distance::Cosine { apart } else { apart * apart };
        Pair { cost: square * masses[a] * share(masses, a, b), low: a.min(b), high: a.max(b) }
    };
    if masses.len() <= FEW_CENTROIDS {
        let rows = || flat(centroids).chunks(centroids.ncols()).enumerate();
        let cheapest = |(a, own): (usize, &[f64])| {
            let apart = |other| distance.of_cost(exact::cost(distance.metric(), own, other));
            let others = rows().filter(|&(b, _)| b != a).map(|(b, other)| pair(a, b, apart(other)));
            others.min_by(|a, b| a.cost.total_cmp(&b.cost))
        };
        return Ok(rows().filter_map(cheapest).collect());
    }
    let nearest = |(a, two): (usize, [Neighbour; 2])| {
        let other = two[usize::from(two[0].cluster as usize == a)];
        pair(a, other.cluster as usize, other.distance)
    };
    let assigner = Assigner::new(centroids.view(), distance)?;
    let neighbours = assigner.two_nearest(&centroids.view().into(), monitor)?;
    Ok(neighbours.into_iter().enumerate().map(nearest).collect())
}

/// The share of `b` in its union with `a`.
fn share(masses: &[f64], a: usize, b: usize) -> f64 {
    masses[b] / (masses[a] + masses[b]).max(f64::MIN_POSITIVE)
}

fn join(
    centroids: &mut Array2<f64>,
    masses: &mut [f64],
    kept: usize,
    gone: usize,
    distance: Distance,
) {
    let (share, columns) = (share(masses, kept, gone), centroids.ncols());
    let values = centroids.as_slice_mut().expect("row-major");
    let rows = [kept, gone].map(|number| number * columns..(number + 1) * columns);
    let [own, other] = values.get_disjoint_mut(rows).expect("two clusters");
    other.iter_mut().zip(&*own).for_each(|(other, own)| *other = own + share * (*other - own));
    if distance != Distance::Cosine || normalise(other) {
        own.copy_from_slice(other);
    }
    masses[kept] += masses[gone];
}

/// Drops each cluster that went `into` another. The last ones fill the gaps, so that the others
/// keep their numbers and their bounds.
fn close_gaps(merged: &mut Partition, masses: &mut Vec<f64>, into: &[usize]) {
    let columns = merged.centroids.ncols();
    let (mut values, _) = std::mem::take(&mut merged.centroids).into_raw_vec_and_offset();
    let mut kept: Vec<usize> = (0..into.len()).collect();
    for gone in (0..into.len()).rev().filter(|&number| into[number] != number) {
        kept.swap_remove(gone);
        masses.swap_remove(gone);
        values.copy_within(kept.len() * columns.., gone * columns);
        values.truncate(kept.len() * columns);
    }
    merged.centroids = Array2::from_shape_vec((kept.len(), columns), values).expect("whole rows");
    let mut places = vec![0; into.len()];
    (0..).zip(kept).for_each(|(place, number)| places[number] = place);
    merged.labels.iter_mut().for_each(|label| *label = places[into[*label as usize]]);
}

#[cfg(test)]
mod tests {
    use super::*;

    fn on_a_line(places: &[f64], masses: &[f64], k: usize) -> Partition {
        let centroids = Array2::from_shape_vec((places.len(), 1), places.to_vec()).unwrap();
        merge(centroids, masses.to_vec(), k, Distance::Euclidean, &mut || 1.0, &()).unwrap()
    }

    #[test]
    fn a_dear_pair_is_not_merged_while_cheap_ones_wait_their_turn() {
        for pieces in [4, 2 * FEW_CENTROIDS] {
            let places: Vec<f64> =
                [1000.0, 1500.0].into_iter().chain((0..pieces).map(|at| at as f64)).collect();
            let merged = on_a_line(&places, &vec![1.0; places.len()], 3);
            assert_eq!(merged.labels, [vec![0, 1], vec![2; pieces]].concat());
        }
    }

    #[test]
    fn the_heavier_of_a_pair_keeps_its_number_and_the_last_fills_the_gap() {
        let merged = on_a_line(&[0.0, 50.0, 4.0, 90.0], &[1.0, 1.0, 3.0, 1.0], 3);
        assert_eq!(merged.labels, [2, 1, 2, 0]);
        assert_eq!(merged.centroids, ndarray::array![[90.0], [50.0], [3.0]]);
    }
}
