//! Deciding exactly where the screen could not.

use centromap_kernels::{Metric, exact};

use super::feed::Feed;

/// Works out the cost of each doubt, a pair of a place and a centroid, and clears them. `answer`
/// gets each place with its two lowest costs and their centroids. Returns how many costs it took.
///
/// Settling a task's doubts together lets their rows be fetched ahead.
pub(super) fn settle(
    doubts: &mut Vec<[u32; 2]>,
    feed: &Feed,
    metric: Metric,
    centroids: &[f64],
    mut answer: impl FnMut(usize, [(f64, u32); 2]),
) -> usize {
    if doubts.is_empty() {
        return 0;
    }
    let pairs: Vec<_> =
        doubts.iter().map(|&[place, centroid]| [feed.row(place as usize), centroid]).collect();
    let mut costs = vec![0.0; pairs.len()];
    exact::costs(metric, feed.rows(), centroids, &pairs, &mut costs);
    let mut costs = costs.into_iter();
    for rivals in doubts.chunk_by(|a, b| a[0] == b[0]) {
        let mut two = [(f64::INFINITY, 0); 2];
        for (&[_, centroid], cost) in rivals.iter().zip(costs.by_ref()) {
            if (cost, centroid) < two[0] {
                two = [(cost, centroid), two[0]];
            } else if (cost, centroid) < two[1] {
                two[1] = (cost, centroid);
            }
        }
        answer(rivals[0][0] as usize, two);
    }
    doubts.clear();
    pairs.len()
}
