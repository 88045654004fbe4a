//! Exact, mergeable sums of clusters.

use centromap_kernels::Rows;
use centromap_kernels::sums::{self, Limb, Move, NOWHERE};
use ndarray::Array2;

use serde::{Deserialize, Serialize};

use crate::distance::normalise;
use crate::kmeans::FarRow;
use crate::kmeans::space::Space;
use crate::points::Extents;
use crate::{Distance, Error, Monitor, Points, Result, tasks, threads};

/// Bits this far below the largest value (over 70 decimal digits) are rounded away, always alike.
const MAX_BITS: i32 = 240;
/// Rows whose labels are compared at a time.
const BLOCK: usize = 1 << 12;

/// The size, weight and column sums of each cluster, held without rounding.
///
/// So they do not depend on the order of the rows, or on how those were shared among threads,
/// batches or machines.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PartialSums {
    distance: Distance,
    /// The columns summed: none for Manhattan, whose medians need the rows themselves.
    columns: usize,
    weighted: bool,
    rounders: Vec<f64>,
    table: Vec<Limb>,
    /// Rows of positive weight.
    sizes: Vec<i64>,
    changed: Vec<bool>,
}

impl PartialSums {
    /// Empty sums for `k` clusters. Sums that are to be merged need the extents of the whole data.
    pub fn new(extents: &Extents, distance: Distance, k: usize, columns: usize) -> Self {
        let Extents { rows, values, weights } = *extents;
        let weighted = weights != crate::points::Span::ONES;
        // Rows of zeros span no bits, and need no fine grid.
        let top = if values.largest == 0.0 { 0 } else { values.top_bit() };
        let (mut top, mut lowest) = (top, values.lowest_bit);
        if distance == Distance::Cosine {
            // Dividing by a row's length, at most 2^10 times its largest value, fills all 53 bits.
            (top, lowest) = (1, lowest - top - 10 - 53);
        }
        lowest = lowest.max(top - MAX_BITS);
        if weighted {
            // The weights themselves are summed on the same grid.
            let lightest = weights.lowest_bit.max(weights.top_bit() - MAX_BITS);
            (top, lowest) = (top.max(0) + weights.top_bit(), lowest.min(0) + lightest);
        }
        let bits = (52 - rows.next_power_of_two().ilog2() as i32).min(50);
        let limbs = ((top - lowest + bits - 1) / bits).max(1);
        let rounder = |limb: i32| {
            1.5 * f64::from_bits((((top - bits * limb).max(-1000) + 52 + 1023) as u64) << 52)
        };
        let rounders: Vec<f64> = (1..=limbs).map(rounder).collect();
        let columns = if distance == Distance::Manhattan { 0 } else { columns };
        let table = centromap_kernels::zeroed(k * sums::limbs_per_cluster(columns, &rounders));
        Self {
            distance,
            columns,
            weighted,
            rounders,
            table,
            sizes: vec![0; k],
            changed: vec![false; k],
        }
    }

    /// Adds rows to the clusters that `labels` gives.
    pub fn add(&mut self, points: &Points, labels: &[u32], monitor: &dyn Monitor) -> Result<()> {
        super::check_labels(points, labels, self.sizes.len())?;
        self.check_width(points.columns())?;
        let space = Space::new(points, self.distance, monitor)?;
        self.follow(&space, &mut vec![NOWHERE; labels.len()], labels, monitor)
    }

    /// Adds the sums of other rows, made with the same extents.
    pub fn merge(&mut self, other: &Self) -> Result<()> {
        let shape = |sums: &Self| {
            (sums.distance, sums.columns, sums.weighted, sums.table.len(), sums.sizes.len())
        };
        if shape(self) != shape(other) || self.rounders != other.rounders {
            return Err(Error::Usage("these sums were made for different data".into()));
        }
        let limbs = self.table.as_flattened_mut().iter_mut().zip(other.table.as_flattened());
        limbs.for_each(|(limb, other)| *limb += other);
        self.sizes.iter_mut().zip(&other.sizes).for_each(|(size, other)| *size += other);
        self.changed.iter_mut().zip(&other.changed).for_each(|(changed, other)| *changed |= other);
        Ok(())
    }

    /// Moves a row that has been added from its own cluster to another.
    pub fn transfer(&mut self, row: &FarRow, to: u32) -> Result<()> {
        self.check_width(row.values.len())?;
        let moves = &mut vec![Move { row: 0, from: row.cluster, to }];
        self.apply(&Rows::plain(&row.values, row.values.len()), Some(&[row.weight]), moves);
        Ok(())
    }

    /// The rows of positive weight in each cluster.
    pub fn sizes(&self) -> Vec<u64> {
        self.sizes.iter().map(|&size| size as u64).collect()
    }

    /// Moves each centroid to its cluster's mean, or mean direction, and returns the clusters'
    /// weights. A cluster that has none stays put. Medians cannot be had from sums.
    pub fn recentre(&self, centroids: &mut Array2<f64>) -> Result<Vec<f64>> {
        if centroids.dim() != (self.sizes.len(), self.columns) || !centroids.is_standard_layout() {
            return Err(Error::Usage(format!(
                "these sums cannot give {} centroids of this shape",
                self.distance
            )));
        }
        self.update(&vec![true; self.sizes.len()], centroids);
        Ok(self.masses(self.sizes.len()))
    }

    pub(super) fn update(&self, changed: &[bool], centroids: &mut Array2<f64>) {
        let centroids = centroids.as_slice_mut().expect("row-major").chunks_mut(self.columns);
        let mut mean = vec![0.0; self.columns];
        for (cluster, centroid) in centroids.enumerate() {
            if changed[cluster] && self.sizes[cluster] > 0 {
                let mass = self.mean(cluster, &mut mean);
                if mass > 0.0 && (self.distance != Distance::Cosine || normalise(&mut mean)) {
                    centroid.copy_from_slice(&mean);
                }
            }
        }
    }

    pub(super) fn masses(&self, k: usize) -> Vec<f64> {
        let mass = |cluster| {
            if self.weighted { self.mean(cluster, &mut []) } else { self.sizes[cluster] as f64 }
        };
        (0..k).map(mass).collect()
    }

    /// Which clusters have gained or lost rows since the last call.
    pub(super) fn take_changed(&mut self) -> Vec<bool> {
        std::mem::replace(&mut self.changed, vec![false; self.sizes.len()])
    }

    /// Changes the sums from those of the labels `old` to those of `new`, and `old` with them.
    pub(super) fn follow(
        &mut self,
        space: &Space,
        old: &mut [u32],
        new: &[u32],
        monitor: &dyn Monitor,
    ) -> Result<()> {
        let parts = self.worthwhile_parts(old, new);
        if parts == 1 {
            return self.follow_part(space, old, new, 0, monitor);
        }
        let size = new.len().div_ceil(parts);
        let mut others: Vec<Self> = (1..parts).map(|_| self.emptied()).collect();
        let all: Vec<&mut Self> = std::iter::once(&mut *self).chain(&mut others).collect();
        let shares = all.into_iter().zip(old.chunks_mut(size).zip(new.chunks(size))).enumerate();
        let followed = tasks::run_on(
            parts,
            shares.collect(),
            monitor,
            || (),
            |(), (part, (sums, (old, new)))| {
                sums.follow_part(space, old, new, part * size, monitor)
            },
        )?;
        followed.into_iter().collect::<Result<()>>()?;
        others.iter().try_for_each(|other| self.merge(other))
    }

    /// Each further thread needs a table of its own, which only many moves repay.
    fn worthwhile_parts(&self, old: &[u32], new: &[u32]) -> usize {
        let stride = (new.len() / 512).max(16);
        let moves =
            stride * old.iter().zip(new).step_by(stride).filter(|(old, new)| old != new).count();
        let by_work =
            (moves * (2 * self.columns + 30) + new.len() / 2) / (2 * tasks::items_per_task(1));
        let by_table = (moves * (self.columns + 16) + new.len()) / (8 * self.table.len());
        let by_memory = 1 + (64 << 20) / size_of_val(self.table.as_slice());
        match by_work.min(by_table).min(by_memory) {
            0 | 1 => 1,
            parts => parts.min(threads::count()),
        }
    }

    fn follow_part(
        &mut self,
        space: &Space,
        old: &mut [u32],
        new: &[u32],
        first: usize,
        monitor: &dyn Monitor,
    ) -> Result<()> {
        let mut moves = Vec::new();
        for (block, (old, new)) in old.chunks_mut(BLOCK).zip(new.chunks(BLOCK)).enumerate() {
            monitor.check()?;
            sums::catch_up(old, new, first + block * BLOCK, &mut moves);
            self.apply(&space.rows(), space.weights(), &mut moves);
        }
        Ok(())
    }

    /// Applies the moves, and empties their list.
    fn apply(&mut self, rows: &Rows, weights: Option<&[f64]>, moves: &mut Vec<Move>) {
        if let Some(weights) = weights {
            moves.retain(|change| weights[change.row as usize] > 0.0);
        }
        for &Move { from, to, .. } in moves.iter() {
            (self.sizes[to as usize], self.changed[to as usize]) =
                (self.sizes[to as usize] + 1, true);
            if from != NOWHERE {
                (self.sizes[from as usize], self.changed[from as usize]) =
                    (self.sizes[from as usize] - 1, true);
            }
        }
        // A shard without weights may belong to data that has them.
        let weights = self.weighted.then_some(weights.unwrap_or_default());
        if self.columns > 0 || self.weighted {
            sums::apply(rows, self.columns, weights, moves, &self.rounders, &mut self.table);
        }
        moves.clear();
    }

    fn mean(&self, cluster: usize, out: &mut [f64]) -> f64 {
        let stride = sums::limbs_per_cluster(self.columns, &self.rounders);
        let count = (!self.weighted).then_some(self.sizes[cluster] as f64);
        sums::mean(&self.table[cluster * stride..][..stride], self.rounders.len(), count, out)
    }

    fn emptied(&self) -> Self {
        let (k, rounders) = (self.sizes.len(), self.rounders.clone());
        Self {
            rounders,
            table: vec![[0.0; 4]; self.table.len()],
            sizes: vec![0; k],
            changed: vec![false; k],
            ..*self
        }
    }

    fn check_width(&self, columns: usize) -> Result<()> {
        if columns == self.columns || self.distance == Distance::Manhattan {
            return Ok(());
        }
        Err(Error::Input(format!(
            "the rows have {columns} columns, but the sums have {}",
            self.columns
        )))
    }
}
