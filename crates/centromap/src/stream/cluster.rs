//! What a stream remembers of one cluster.

use serde::{Deserialize, Serialize};

use super::group::Group;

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
    pub fn new(parts: Vec<Group>, axis: Vec<f64>) -> Self {
        let halves = [(); 2].map(|()| Group::empty(axis.len()));
        Self { whole: Group::union(axis.len(), &parts), parts, halves, axis }
    }

    /// The weight that has come in since the parts were settled.
    pub fn recent_weight(&self) -> f64 {
        self.halves[0].weight + self.halves[1].weight
    }

    /// Takes in a batch's rows. The axis then joins the halves' means, which turns it, as in power
    /// iteration, towards the direction in which the cluster would best be split.
    pub fn absorb(&mut self, batch: &[Group; 2]) {
        for (half, new) in self.halves.iter_mut().zip(batch) {
            half.absorb(new);
            self.whole.absorb(new);
        }
        aim(&mut self.axis, &self.halves);
    }

    pub fn groups(&self) -> impl Iterator<Item = &Group> {
        self.parts.iter().chain(&self.halves).filter(|group| !group.is_empty())
    }
}

/// Points `axis` from one half to the other, unless that is no direction.
pub(super) fn aim(axis: &mut [f64], [from, to]: &[Group; 2]) {
    if !from.is_empty() && !to.is_empty() && from.mean != to.mean {
        for ((axis, from), to) in axis.iter_mut().zip(&from.mean).zip(&to.mean) {
            *axis = to - from;
        }
    }
}
