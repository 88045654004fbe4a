//! The [`Step`] for rows that this process can read.

use ndarray::Array2;

use super::assign::{Strategy, Tiles, choose_screen};
use super::lloyd::{FarRow, Step};
use super::space::{Space, flat};
use super::update::Centres;
use crate::points::Extents;
use crate::{Distance, Monitor, Points, Result};

/// All compact copies of the rows together take no more than the rows do, their headers and this.
const SPARE_BYTES: usize = 48 << 20;

/// Rows in memory or in a memory map, with all that carries over from round to round.
pub(super) struct Resident<'a> {
    pub space: &'a Space<'a>,
    monitor: &'a dyn Monitor,
    tiles: Tiles<'a>,
    centres: Centres<'a>,
    /// Whether `centres` has caught up with the last assignment. A run's last one never needs it.
    followed: bool,
    /// What `recentre` last gave. A centroid that still has that value need not be worked out again.
    recentred: Array2<f64>,
    sse: Option<f64>,
}

/// What a [`Resident`] must have room for.
#[derive(Clone, Copy)]
pub(super) struct Room {
    pub extents: Extents,
    /// The largest value in any centroid from outside the rows' own range.
    pub largest_start: f64,
    pub centroids: usize,
    pub cache_bytes: usize,
}

impl Room {
    pub fn new(points: &Points, centroids: usize, cache_bytes: usize) -> Self {
        Self { extents: points.extents(), largest_start: 0.0, centroids, cache_bytes }
    }

    pub fn screen(&self, space: &Space) -> centromap_kernels::screen::Screen {
        let largest = self.extents.values.largest.max(self.largest_start);
        choose_screen(
            &space.rows(),
            space.metric(),
            if space.distance == Distance::Cosine { 1.0 } else { largest },
        )
    }
}

impl<'a> Resident<'a> {
    pub fn new(space: &'a Space, room: Room, monitor: &'a dyn Monitor) -> Self {
        let screen = room.screen(space);
        let strategy = Strategy::choose(&screen, room.centroids);
        let most = room.cache_bytes.min(space.rows().bytes() + 8 * space.count() + SPARE_BYTES);
        let cache_bytes = most.saturating_sub(Centres::share_of_cache(space, room.cache_bytes));
        Self::with_tiles(
            space,
            Tiles::new(space, screen, strategy, room.centroids, cache_bytes),
            room,
            monitor,
        )
    }

    pub fn with_tiles(
        space: &'a Space,
        tiles: Tiles<'a>,
        room: Room,
        monitor: &'a dyn Monitor,
    ) -> Self {
        let centres = Centres::new(space, &room.extents, room.centroids, room.cache_bytes);
        let recentred = Array2::zeros((0, space.columns()));
        Self { space, monitor, tiles, centres, followed: false, recentred, sse: None }
    }

    /// Takes good labels from elsewhere, in place of the first assignment.
    pub fn start_from(&mut self, labels: Vec<u32>) {
        self.tiles.start_from(labels);
    }

    pub fn labels(&self) -> &[u32] {
        &self.tiles.labels
    }

    pub fn into_labels(self) -> Vec<u32> {
        self.tiles.labels
    }

    fn centres(&mut self) -> Result<&mut Centres<'a>> {
        if !std::mem::replace(&mut self.followed, true) {
            self.centres.follow(&self.tiles.labels, self.monitor)?;
        }
        Ok(&mut self.centres)
    }

    /// The SSE, and the part of it from rows that cost more than `limit`.
    pub fn sse_and_beyond(&mut self, limit: f64) -> Result<(f64, f64)> {
        let space = self.space;
        let blocks = self.map_costs(|block, costs| {
            let beyond = block.clone().zip(costs).filter(|&(_, &cost)| cost > limit);
            let beyond =
                beyond.map(|(row, &cost)| space.weight(row) * space.distance.square_of_cost(cost));
            (space.sse(block, costs), beyond.sum::<f64>())
        })?;
        let sse = *self.sse.insert(blocks.iter().map(|block| block.0).sum());
        Ok((sse, blocks.iter().map(|block| block.1).sum()))
    }

    /// See [`Space::map_costs`].
    pub fn map_costs<R: Send>(
        &self,
        summarise: impl Fn(std::ops::Range<usize>, &[f64]) -> R + Sync + Send,
    ) -> Result<Vec<R>> {
        self.space.map_costs(&self.tiles.centroids, &self.tiles.labels, self.monitor, summarise)
    }
}

impl Step for Resident<'_> {
    fn assign(&mut self, centroids: &Array2<f64>) -> Result<()> {
        self.followed = false;
        if *centroids == self.tiles.centroids {
            return Ok(());
        }
        self.sse = None;
        self.tiles.assign(centroids, self.monitor)
    }

    fn empty_clusters(&mut self) -> Result<Vec<u32>> {
        let mut empty = vec![true; self.tiles.centroids.nrows()];
        let mut left = empty.len();
        for (row, &label) in self.tiles.labels.iter().enumerate() {
            if empty[label as usize] && self.space.weight(row) > 0.0 {
                (empty[label as usize], left) = (false, left - 1);
                if left == 0 {
                    break;
                }
            }
        }
        Ok((0..).zip(empty).filter_map(|(cluster, empty)| empty.then_some(cluster)).collect())
    }

    fn farthest(&mut self, count: usize) -> Result<Vec<FarRow>> {
        let space = self.space;
        let keep = |rows: &mut Vec<(f64, usize)>| {
            if rows.len() > count {
                rows.select_nth_unstable_by(count, |a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
                rows.truncate(count);
                rows.shrink_to_fit();
            }
        };
        let blocks = self.map_costs(|block, costs| {
            let rows = costs.iter().copied().zip(block);
            let mut rows =
                rows.filter(|&(cost, row)| cost > 0.0 && space.weight(row) > 0.0).collect();
            keep(&mut rows);
            rows
        })?;
        let mut rows = blocks.concat();
        keep(&mut rows);
        let describe = |(cost, row): (f64, usize)| FarRow {
            row: row as u64,
            cluster: self.tiles.labels[row],
            cost,
            weight: space.weight(row),
            values: space.rows().row(row).collect(),
        };
        let mut rows = rows.into_iter().map(describe).collect();
        FarRow::keep_farthest(&mut rows, count);
        Ok(rows)
    }

    fn sizes(&mut self) -> Result<Vec<u64>> {
        let mut sizes = self.centres()?.sizes();
        sizes.truncate(self.tiles.centroids.nrows());
        Ok(sizes)
    }

    fn transfer(&mut self, row: &FarRow, to: u32) -> Result<()> {
        self.centres()?.transfer(row, to)
    }

    fn recentre(&mut self, centroids: &mut Array2<f64>) -> Result<Vec<f64>> {
        let columns = centroids.ncols();
        let mut known = flat(&self.recentred).chunks(columns);
        let stale: Vec<bool> = flat(centroids)
            .chunks(columns)
            .map(|centroid| known.next() != Some(centroid))
            .collect();
        let monitor = self.monitor;
        let masses = self.centres()?.recentre(centroids, &stale, monitor)?;
        self.recentred.clone_from(centroids);
        Ok(masses)
    }

    fn sse(&mut self) -> Result<f64> {
        self.sse.map_or_else(|| Ok(self.sse_and_beyond(f64::INFINITY)?.0), Ok)
    }
}
