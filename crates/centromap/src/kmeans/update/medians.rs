//! Column medians of clusters: the centroids for Manhattan distance.
//!
//! Where the middle falls between two rows, the median is halfway between them.

use centromap_kernels::medians::{Finder, Marks, Ruler};
use centromap_kernels::{prefetch_to_write, zeroed};
use ndarray::Array2;

use crate::kmeans::space::Space;
use crate::{Monitor, Result, tasks};

/// Finds the medians of the same rows, clustered in one way after another.
pub(super) struct Medians<'a> {
    space: &'a Space<'a>,
    /// One for every four columns.
    rulers: Vec<Ruler>,
    /// The marks of all rows by the first ruler, then by the second, and so on; or none.
    marks: Vec<Marks>,
    /// The rows of positive weight, cluster by cluster.
    members: Vec<u32>,
}

impl<'a> Medians<'a> {
    /// The memory that keeping all marks takes.
    pub fn bytes(space: &Space) -> usize {
        space.count() * space.columns().div_ceil(4) * size_of::<Marks>()
    }

    /// Keeping the marks spares every update a read of the rows.
    pub fn new(space: &'a Space, keep_marks: bool, monitor: &dyn Monitor) -> Result<Self> {
        let (rows, count) = (space.rows(), space.count());
        let rulers: Vec<_> =
            (0..rows.columns).step_by(4).map(|first| Ruler::fit(&rows, first)).collect();
        let mut marks = zeroed(if keep_marks { count * rulers.len() } else { 0 });
        if keep_marks {
            let size = tasks::items_per_task(2 * rows.columns).max(64);
            let mut strips: Vec<_> =
                marks.chunks_mut(count).map(|strip| strip.chunks_mut(size)).collect();
            let blocks = tasks::ranges(count, size).map(|block| {
                (block, strips.iter_mut().flat_map(Iterator::next).collect::<Vec<_>>())
            });
            tasks::run(
                blocks,
                monitor,
                || (),
                |(), (block, strips)| {
                    let numbers: Vec<u32> = (block.start as u32..block.end as u32).collect();
                    rulers
                        .iter()
                        .zip(strips)
                        .for_each(|(ruler, marks)| ruler.mark(&rows, &numbers, marks));
                },
            )?;
        }
        Ok(Self { space, rulers, marks, members: zeroed(count) })
    }

    /// Moves the centroid of each changed cluster. `sizes` counts rows of positive weight.
    pub fn update(
        &mut self,
        labels: &[u32],
        changed: &[bool],
        sizes: &[u64],
        centroids: &mut Array2<f64>,
        monitor: &dyn Monitor,
    ) -> Result<()> {
        let ends = self.list_members(labels, sizes);
        let clusters: Vec<(usize, &[u32])> = (0..centroids.nrows())
            .filter(|&cluster| changed[cluster] && sizes[cluster] > 0)
            .map(|cluster| {
                (cluster, &self.members[ends[cluster] - sizes[cluster] as usize..ends[cluster]])
            })
            .collect();
        // Ruler by ruler, so that one's marks stay in a cache while all clusters draw on them.
        let job = |number: usize| (number / clusters.len(), clusters[number % clusters.len()]);
        let mut found = vec![[0.0; 4]; self.rulers.len() * clusters.len()];
        let size = tasks::items_per_task(800 + 8 * labels.len() / sizes.len());
        tasks::run(
            found.chunks_mut(size).enumerate(),
            monitor,
            Finder::default,
            |finder, (part, found)| {
                for (number, found) in (part * size..).zip(found) {
                    let (strip, (_, members)) = job(number);
                    *found = self.four_medians(finder, strip, members);
                }
            },
        )?;
        for (number, found) in found.into_iter().enumerate() {
            let (strip, (cluster, _)) = job(number);
            for (column, median) in (4 * strip..centroids.ncols()).zip(found) {
                centroids[[cluster, column]] = median;
            }
        }
        Ok(())
    }

    /// Fills `members`, and returns where each cluster's end.
    fn list_members(&mut self, labels: &[u32], sizes: &[u64]) -> Vec<usize> {
        let mut total = 0;
        let start = |&size: &u64| {
            total += size as usize;
            total - size as usize
        };
        let mut next: Vec<usize> = sizes.iter().map(start).collect();
        let (members, weights) = (self.members.as_mut_slice(), self.space.weights());
        for (row, &label) in labels.iter().enumerate() {
            if weights.is_none_or(|weights| weights[row] > 0.0) {
                let next = &mut next[label as usize];
                prefetch_to_write(members.as_ptr().wrapping_add(*next + 32));
                members[std::mem::replace(next, *next + 1)] = row as u32;
            }
        }
        next
    }

    fn four_medians(&self, finder: &mut Finder, strip: usize, members: &[u32]) -> [f64; 4] {
        let rows = self.space.rows();
        let uneven = |weights: &&[f64]| {
            members.iter().any(|&row| weights[row as usize] != weights[members[0] as usize])
        };
        let Some(weights) = self.space.weights().filter(uneven) else {
            let marks = self.marks.chunks(self.space.count()).nth(strip).unwrap_or_default();
            return finder.medians(&rows, &self.rulers[strip], marks, members);
        };
        let mut medians = [0.0; 4];
        for (column, median) in (4 * strip..rows.columns).zip(&mut medians) {
            let pair = |&row: &u32| (rows.get(row as usize, column), weights[row as usize]);
            *median = weighted_median(members.iter().map(pair).collect());
        }
        medians
    }
}

/// Halves the pairs of a value and a weight until the one that holds the middle weight is left.
fn weighted_median(mut pairs: Vec<(f64, f64)>) -> f64 {
    let weight = |pairs: &[(f64, f64)]| pairs.iter().map(|pair| pair.1).sum::<f64>();
    // The weight still to pass, and the lowest value above those in hand.
    let (mut rest, mut next, mut pairs) = (weight(&pairs) / 2.0, None, pairs.as_mut_slice());
    while pairs.len() > 1 {
        let middle = pairs.len() / 2;
        pairs.select_nth_unstable_by(middle, |a, b| a.0.total_cmp(&b.0));
        let (lower, upper) = pairs.split_at_mut(middle);
        let passed = weight(lower);
        if passed >= rest {
            (pairs, next) = (lower, Some(upper[0].0));
        } else {
            (pairs, rest) = (upper, rest - passed);
        }
    }
    let (value, weight) = pairs[0];
    value.midpoint(next.filter(|_| weight == rest).unwrap_or(value))
}
