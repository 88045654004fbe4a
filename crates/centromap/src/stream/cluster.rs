//! What a stream remembers of one cluster.

use serde::{Deserialize, Serialize};

use super::group::{Group, means_of};
use crate::kmeans::merge;
use crate::{Distance, Result};

/// A cluster's rows: the older ones in settled parts, the newest in two halves.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Cluster {
    parts: Vec<Group>,
    halves: [Group; 2],
    /// The union of the parts and the halves.
    pub whole: Group,
    /// The plane through the centroid at right angles to this sends each new row to a half.
    pub axis: Vec<f64>,
}

impl Cluster {
    pub fn empty(axis: Vec<f64>) -> Self {
        Self { parts: Vec::new(), halves: Default::default(), whole: Group::default(), axis }
    }

    /// Takes in a batch's rows. The axis then joins the halves' means, which turns it, as in power
    /// iteration, towards the direction in which the cluster would best be split.
    pub fn absorb(&mut self, batch: &[Group; 2]) {
        if batch.iter().all(Group::is_empty) {
            return;
        }
        for (half, new) in self.halves.iter_mut().zip(batch) {
            half.absorb(new);
            self.whole.absorb(new);
        }
        let [from, to] = &self.halves;
        if !from.is_empty() && !to.is_empty() && from.mean != to.mean {
            for ((axis, from), to) in self.axis.iter_mut().zip(&from.mean).zip(&to.mean) {
                *axis = to - from;
            }
        }
    }

    /// Takes in a group that is to stay apart from the others.
    pub fn settle(&mut self, group: Group) {
        if !group.is_empty() {
            self.whole.absorb(&group);
            self.parts.push(group);
        }
    }

    /// Once there are more than twice `count` parts, merges the most alike until `count` are left.
    pub fn thin(&mut self, count: usize) -> Result<()> {
        if self.parts.len() > 2 * count {
            let (means, weights) = means_of(&self.parts, self.axis.len());
            let merged = merge(means, weights, count, Distance::Euclidean, &mut || 1.0, &())?;
            let parts = std::mem::replace(&mut self.parts, vec![Group::default(); count]);
            for (part, label) in parts.iter().zip(merged.labels) {
                self.parts[label as usize].absorb(part);
            }
        }
        Ok(())
    }

    /// The SSE of the rows in each half about that half's mean.
    pub fn scatter_in_halves(&self) -> f64 {
        self.halves[0].scatter + self.halves[1].scatter
    }

    pub fn groups(&self) -> impl Iterator<Item = &Group> {
        self.parts.iter().chain(&self.halves).filter(|group| !group.is_empty())
    }

    /// Empties the cluster, and returns its [`groups`](Self::groups).
    pub fn take_groups(&mut self) -> impl Iterator<Item = Group> + use<> {
        let axis = std::mem::take(&mut self.axis);
        let Self { parts, halves, .. } = std::mem::replace(self, Self::empty(axis));
        parts.into_iter().chain(halves).filter(|group| !group.is_empty())
    }
}
