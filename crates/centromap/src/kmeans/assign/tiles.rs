//! Labelling the same rows round after round, from a compact copy of them.

use centromap_kernels::screen::{Bounds, Code, Goal, LANES, Lanes, Lines, Scratch, Screen, Slack};
use centromap_kernels::{exact, sums, zeroed};
use ndarray::Array2;

use super::choice::{cycles_per_tile, tiles_per_task, too_coarse};
use super::doubts::settle;
use super::feed::{Feed, cache_for};
use crate::kmeans::space::{Space, flat};
use crate::{Monitor, Result, tasks};

/// Slacks may take this much memory, and whatever the compact copy saves on the input.
const SLACK_BYTES: usize = 160 << 20;
/// A place within a sorting window takes the low 24 bits of its key.
const LONGEST_WINDOW: usize = 1 << 24;

/// How rounds after the first find the nearest centroids.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::kmeans) enum Strategy {
    /// Every tile is scored against every centroid.
    Sweep,
    /// Similar rows are sorted into the same tiles, whose bounds then rule out most centroids.
    Bounded,
}

impl Strategy {
    pub fn choose(screen: &Screen, k: usize) -> Self {
        // Sorting and keeping bounds must have enough arithmetic to save.
        let worthwhile = k >= 10 && cycles_per_tile(screen, k) >= 1200;
        if worthwhile { Self::Bounded } else { Self::Sweep }
    }
}

/// The rows in tiles, with their labels and bounds.
pub(in crate::kmeans) struct Tiles<'a> {
    space: &'a Space<'a>,
    screen: Screen,
    strategy: Strategy,
    cache_bytes: usize,
    passes: usize,
    /// The encoded tiles, as far as they fit.
    cache: Lines,
    cache_filled: bool,
    /// The row at each place. Empty until the rows are sorted.
    order: Vec<u32>,
    /// The label at each place.
    placed: Vec<u32>,
    /// The label of each row.
    pub labels: Vec<u32>,
    uppers: Vec<Lanes>,
    slacks: Vec<Slack>,
    slacks_per_tile: usize,
    /// The centroids of the last pass.
    pub centroids: Array2<f64>,
}

/// The tiles that one task labels, and its share of each table. A table may end before the tiles do.
struct Task<'a> {
    first: usize,
    labels: &'a mut [u32],
    cache: &'a mut [Lanes],
    uppers: &'a mut [Lanes],
    slacks: &'a mut [Slack],
}

impl<'a> Tiles<'a> {
    /// Prepares for passes with at most `capacity` centroids.
    pub fn new(
        space: &'a Space,
        screen: Screen,
        strategy: Strategy,
        capacity: usize,
        cache_bytes: usize,
    ) -> Self {
        let bounded_tiles =
            if strategy == Strategy::Bounded { space.count().div_ceil(LANES) } else { 0 };
        Self {
            space,
            screen,
            strategy,
            cache_bytes,
            passes: 0,
            cache: Lines::new(0),
            cache_filled: false,
            order: Vec::new(),
            placed: Vec::new(),
            labels: zeroed(space.count()),
            uppers: zeroed(bounded_tiles),
            slacks: Vec::new(),
            slacks_per_tile: capacity.div_ceil(LANES),
            centroids: Array2::zeros((0, space.columns())),
        }
    }

    /// Takes good labels to sort the rows by, which saves the pass that would find some.
    pub fn start_from(&mut self, labels: Vec<u32>) {
        self.labels = labels;
        self.passes = usize::from(self.strategy == Strategy::Bounded);
    }

    /// Labels every row with its nearest centroid.
    pub fn assign(&mut self, centroids: &Array2<f64>, monitor: &dyn Monitor) -> Result<()> {
        match (self.strategy, self.passes) {
            (Strategy::Sweep, 0) => self.allocate(),
            (Strategy::Bounded, 1) => {
                self.sort(monitor)?;
                self.allocate();
            }
            _ => (),
        }
        let exact_costs = self.pass(centroids, monitor)?;
        self.centroids.clone_from(centroids);
        self.passes += 1;
        // A start drawn from the rows can tie with many of them, so the first pass proves little.
        let coarse =
            self.passes > 1 && too_coarse(exact_costs, self.space.count(), centroids.nrows());
        if coarse && self.screen.code().is_short() {
            self.screen = self.screen.recoded(Code::Float(self.space.metric()));
            self.allocate();
        }
        Ok(())
    }

    /// Makes an empty cache, and bounds that know nothing.
    fn allocate(&mut self) {
        (self.cache, self.slacks) = (Lines::new(0), Vec::new());
        let tiles = self.space.count().div_ceil(LANES);
        (self.cache, self.cache_filled) =
            (cache_for(&self.screen, self.space.count(), self.cache_bytes), false);
        if self.strategy == Strategy::Bounded {
            let input = self.space.rows().bytes();
            let room =
                SLACK_BYTES + input.min(self.cache_bytes).saturating_sub(size_of_val(&*self.cache));
            let bounded = tiles.min(room / (self.slacks_per_tile * size_of::<Slack>()));
            self.slacks = zeroed(bounded * self.slacks_per_tile);
        }
    }

    /// Orders the rows by label and then by distance, within windows that keep reads local.
    fn sort(&mut self, monitor: &dyn Monitor) -> Result<()> {
        let window =
            (256 * LANES * self.slacks_per_tile).next_multiple_of(1 << 16).min(LONGEST_WINDOW);
        let (labels, uppers) = (&self.labels, self.uppers.as_flattened());
        self.order = zeroed(labels.len());
        tasks::run(
            self.order.chunks_mut(window).enumerate(),
            monitor,
            Vec::new,
            |keys, (part, order)| {
                let first = part * window;
                let key = |at: usize| {
                    let (label, distance) =
                        (labels[first + at], uppers[first + at].to_bits() >> 15);
                    u64::from(label) << 40 | u64::from(distance) << 24 | at as u64
                };
                keys.clear();
                keys.extend((0..order.len()).map(key));
                keys.sort_unstable();
                for (row, key) in order.iter_mut().zip(keys) {
                    *row = (first + (*key as usize & (LONGEST_WINDOW - 1))) as u32;
                }
            },
        )?;
        self.placed = self.order.iter().map(|&row| labels[row as usize]).collect();
        Ok(())
    }

    /// How far each centroid is from where it was in the last pass.
    fn drifts(&self, centroids: &Array2<f64>) -> Vec<Lanes> {
        let (metric, columns) = (self.space.metric(), centroids.ncols());
        let mut drifts = vec![[f32::INFINITY; LANES]; self.slacks_per_tile];
        if !self.slacks.is_empty() {
            let pairs = flat(centroids).chunks(columns).zip(flat(&self.centroids).chunks(columns));
            for (drift, (new, old)) in drifts.as_flattened_mut().iter_mut().zip(pairs) {
                *drift = self.screen.at_least(metric.length(exact::cost(metric, new, old)));
            }
        }
        drifts
    }

    /// One pass over all tiles. Returns how many exact costs it needed.
    fn pass(&mut self, centroids: &Array2<f64>, monitor: &dyn Monitor) -> Result<usize> {
        let (rows, drifts) = (self.space.rows(), self.drifts(centroids));
        let (screen, order, slacks_per_tile) = (&self.screen, &self.order, self.slacks_per_tile);
        let (panel, words, filled) =
            (screen.panel(flat(centroids)), screen.words(), self.cache_filled);

        let pruned = if self.slacks.is_empty() { 1 } else { 4 };
        let encoding = if filled { 0 } else { LANES * rows.columns };
        let size =
            tiles_per_task(screen, cycles_per_tile(screen, centroids.nrows()) / pruned + encoding);

        let mut cache = self.cache.chunks_mut(size * words);
        let (mut uppers, mut slacks) =
            (self.uppers.chunks_mut(size), self.slacks.chunks_mut(size * slacks_per_tile));

        let labels = if order.is_empty() { &mut self.labels } else { &mut self.placed };
        let tasks = labels.chunks_mut(size * LANES).enumerate().map(|(task, labels)| Task {
            first: task * size * LANES,
            labels,
            cache: cache.next().unwrap_or_default(),
            uppers: uppers.next().unwrap_or_default(),
            slacks: slacks.next().unwrap_or_default(),
        });

        let workspace = || (Feed::new(screen, rows, order), Scratch::new(&panel));
        let results = tasks::run(tasks, monitor, workspace, |(feed, scratch), task| {
            let Task { first, labels, cache, uppers, slacks } = task;
            let mut before = if order.is_empty() { Vec::new() } else { labels.to_vec() };
            // Where the slacks end within this task, it does without them.
            let tiles = labels.len().div_ceil(LANES);
            let bounded = slacks.len() == tiles * slacks_per_tile;
            if !bounded {
                slacks.fill(Slack::default());
            }
            feed.for_each_run(first..first + labels.len(), cache, filled, |run, tiles| {
                let tile = run.start / LANES;
                let goal = match uppers.get_mut(tile..) {
                    Some(uppers) if bounded => Goal::Bounded(Bounds {
                        drifts: &drifts,
                        uppers,
                        slacks: &mut slacks[tile * slacks_per_tile..],
                    }),
                    Some(uppers @ [_, ..]) if order.is_empty() => Goal::Distances(uppers),
                    _ => Goal::Nearest,
                };
                screen.label(tiles, &panel, goal, first + run.start, &mut labels[run], scratch);
            });
            let exact_costs = settle(
                &mut scratch.doubts,
                feed,
                self.space.metric(),
                flat(centroids),
                |place, two| labels[place - first] = two[0].1,
            );
            let (mut changes, compared) = (Vec::new(), before.len());
            sums::catch_up(&mut before, &labels[..compared], first, &mut changes);
            (exact_costs, changes)
        })?;

        self.cache_filled = true;
        // Writing only the labels that changed saves scattering all of them.
        for change in results.iter().flat_map(|result| &result.1) {
            self.labels[order[change.row as usize] as usize] = change.to;
        }
        Ok(results.iter().map(|result| result.0).sum())
    }
}
