//! All the rows of a stream so far, in a few groups for each cluster, and the ways to add to them.

use ndarray::{Array2, Axis};
use serde::{Deserialize, Serialize};

use super::cluster::Cluster;
use super::group::{Group, means_of};
use super::tally::{Plane, tally};
use crate::kmeans::{improve, merge};
use crate::random::Random;
use crate::{Distance, Monitor, Points, Result};

/// The bound on memory: a cluster keeps from this many parts to twice as many,
const PARTS_PER_CLUSTER: usize = 4;
/// or more where that would be fewer than this in all.
const MIN_PARTS: usize = 192;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Summary {
    /// They may lag behind the clusters' means.
    pub centroids: Array2<f64>,
    clusters: Vec<Cluster>,
    /// The SSE at the last review, and that within each group that has settled since.
    accepted: f64,
}

impl Summary {
    /// Clusters of one group each, whose halves are first parted along `axes`.
    pub fn new(centroids: Array2<f64>, groups: Vec<Group>, axes: Vec<Vec<f64>>) -> Self {
        let mut clusters: Vec<Cluster> = axes.into_iter().map(Cluster::empty).collect();
        let accepted = groups.iter().map(|group| group.scatter).sum();
        clusters.iter_mut().zip(groups).for_each(|(cluster, group)| cluster.settle(group));
        Self { centroids, clusters, accepted }
    }

    pub fn wholes(&self) -> impl Iterator<Item = &Group> {
        self.clusters.iter().map(|cluster| &cluster.whole)
    }

    pub fn weight(&self) -> f64 {
        self.wholes().map(|whole| whole.weight).sum()
    }

    /// The SSE about the clusters' means.
    pub fn sse(&self) -> f64 {
        self.wholes().map(|whole| whole.scatter).sum()
    }

    /// How much SSE would fall if the centroids followed their means.
    pub fn lag(&self) -> f64 {
        self.wholes().zip(rows(&self.centroids)).map(|(whole, at)| whole.pull_on(at)).sum()
    }

    /// The SSE that has come of putting groups into the same cluster since the last review.
    pub fn strain(&self) -> f64 {
        let in_halves: f64 = self.clusters.iter().map(Cluster::scatter_in_halves).sum();
        self.sse() - self.accepted - in_halves
    }

    /// The clusters' means. A cluster with no rows keeps its centroid.
    pub fn means(&self) -> Array2<f64> {
        let means: Vec<&[f64]> = (self.wholes().zip(rows(&self.centroids)))
            .map(|(whole, centroid)| if whole.is_empty() { centroid } else { &whole.mean })
            .collect();
        Array2::from_shape_vec(self.centroids.dim(), means.concat()).expect("a mean a cluster")
    }

    /// The halves of any clusters of a batch.
    pub fn tally(
        &self,
        batch: &Points,
        centroids: &Array2<f64>,
        labels: &[u32],
        monitor: &dyn Monitor,
    ) -> Result<Vec<[Group; 2]>> {
        let axes = self.clusters.iter().map(|cluster| cluster.axis.as_slice()).cycle();
        let planes = rows(centroids).zip(axes).map(|(centroid, axis)| Plane { centroid, axis });
        tally(batch, labels, &planes.collect::<Vec<_>>(), monitor)
    }

    /// Adds halves to the clusters of the same number.
    pub fn absorb(&mut self, halves: &[[Group; 2]]) {
        self.clusters.iter_mut().zip(halves).for_each(|(cluster, new)| cluster.absorb(new));
    }

    /// Adds halves as clusters of their own, and merges the cheapest pairs to make room.
    pub fn admit(&mut self, mut halves: Vec<[Group; 2]>, monitor: &dyn Monitor) -> Result<()> {
        halves.retain(|halves| !halves.iter().all(Group::is_empty));
        let (k, columns) = self.centroids.dim();
        let unions: Vec<Group> = halves.iter().map(union).collect();
        let (new_means, new_weights) = means_of(&unions, columns);
        let mut means = self.means();
        means.append(Axis(0), new_means.view()).expect("the same width");
        let weights = self.wholes().map(|whole| whole.weight).chain(new_weights).collect();
        let merged = merge(means, weights, k, Distance::Euclidean, &mut || 1.0, monitor)?;

        let (old_labels, new_labels) = merged.labels.split_at(k);
        let mut moving = Vec::new();
        for (number, (cluster, &label)) in self.clusters.iter_mut().zip(old_labels).enumerate() {
            if label as usize != number {
                self.accepted += cluster.scatter_in_halves();
                moving.extend(cluster.take_groups().map(|group| (group, label)));
            }
        }
        for (halves, &label) in halves.into_iter().zip(new_labels) {
            self.accepted += halves[0].scatter + halves[1].scatter;
            moving.extend(halves.map(|group| (group, label)));
        }
        self.settle(moving, merged.centroids)
    }

    /// Searches for a better way to share out all groups among the clusters.
    pub fn review(&mut self, random: &mut Random, monitor: &dyn Monitor) -> Result<()> {
        let groups = self.clusters.iter().flat_map(Cluster::groups);
        let (means, mut weights) = means_of(groups, self.centroids.ncols());
        // The stream's weight may have outgrown what a row is allowed.
        let total = self.weight();
        weights.iter_mut().for_each(|weight| *weight /= total);
        let points = Points::new(means)?.with_weights(weights)?;
        let better = improve(&points, self.means(), random, monitor)?;

        let groups: Vec<Group> = self.clusters.iter_mut().flat_map(Cluster::take_groups).collect();
        self.settle(groups.into_iter().zip(better.labels), better.centroids)?;
        self.accepted = self.sse();
        Ok(())
    }

    /// Puts each group into the cluster of its label.
    fn settle(
        &mut self,
        groups: impl IntoIterator<Item = (Group, u32)>,
        centroids: Array2<f64>,
    ) -> Result<()> {
        groups.into_iter().for_each(|(group, label)| self.clusters[label as usize].settle(group));
        self.centroids = centroids;
        let parts = PARTS_PER_CLUSTER.max(MIN_PARTS / self.clusters.len());
        self.clusters.iter_mut().try_for_each(|cluster| cluster.thin(parts))
    }
}

fn union([first, second]: &[Group; 2]) -> Group {
    let mut union = first.clone();
    union.absorb(second);
    union
}

pub(super) fn rows(array: &Array2<f64>) -> impl Iterator<Item = &[f64]> {
    array.as_slice().expect("row-major").chunks_exact(array.ncols())
}
