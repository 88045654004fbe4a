//! Breathing out: merging the clusters that are cheapest to lose.

use ndarray::{Array2, Axis};
use rand::RngExt;

use crate::distance::normalise;
use crate::kmeans::{Assigner, Neighbour};
use crate::random::Random;
use crate::{Distance, Monitor, Result};

/// Merges neighbours until `k` are left, first those that add least to the error (Ward's cost).
/// The costs are blurred by up to a share `blur`, so that a breath does not simply undo itself.
pub(super) fn merge(
    mut centroids: Array2<f64>,
    mut masses: Vec<f64>,
    k: usize,
    distance: Distance,
    blur: f64,
    random: &mut Random,
    monitor: &dyn Monitor,
) -> Result<Array2<f64>> {
    while centroids.nrows() > k {
        let neighbours = Assigner::new(centroids.view(), distance)?
            .two_nearest(&centroids.view().into(), monitor)?;
        let share = |masses: &[f64], a: usize, b: usize| {
            masses[b] / (masses[a] + masses[b]).max(f64::MIN_POSITIVE)
        };
        let pair = |(a, two): (usize, &[Neighbour; 2])| {
            let other = two[usize::from(two[0].cluster as usize == a)];
            let b = other.cluster as usize;
            // A cosine distance is half a squared one already.
            let square =
                other.distance * if distance == Distance::Cosine { 1.0 } else { other.distance };
            (
                square * masses[a] * share(&masses, a, b) * (1.0 - blur * random.random::<f64>()),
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
                let share = share(&masses, a, b);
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
