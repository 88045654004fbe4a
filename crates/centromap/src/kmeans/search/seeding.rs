//! First centroids: k-means++ (Arthur and Vassilvitskii, 2007), and its greedy form.

use std::ops::Range;

use centromap_kernels::screen::{LANES, Scratch, Screen, Seeded, Trial};
use centromap_kernels::{Metric, exact};
use rand::RngExt;

use crate::kmeans::KMeans;
use crate::kmeans::assign::{Feed, cache_for, cycles_per_tile, tiles_per_task};
use crate::kmeans::resident::Room;
use crate::kmeans::space::{Space, flat};
use crate::random::{self, Random};
use crate::{Distance, Error, Monitor, Points, Result, tasks};

/// The rows that textbook k-means++ starts from: those of [`Effort::Plain`](crate::Effort::Plain).
pub fn plus_plus(points: &Points, k: usize, distance: Distance, seed: u64) -> Result<Vec<usize>> {
    KMeans::new(k).check(points.rows(), points.columns())?;
    points.extents().check()?;
    let space = Space::new(points, distance, &())?;
    let room = Room::new(points, k, usize::MAX);
    let chosen = distinct_seeds(&space, room, 1, &mut random::stream(seed, 0), &())?;
    if chosen.len() < k {
        Err(Error::TooFewDistinctRows { distinct: chosen.len(), k })
    } else {
        Ok(chosen)
    }
}

/// As many rows as `room` has centroids. Each is the best of `trials` drawn by weight × distance².
/// Where too few rows are distinct, some repeat.
pub(in crate::kmeans) fn seeds(
    space: &Space,
    room: Room,
    trials: usize,
    random: &mut Random,
    monitor: &dyn Monitor,
) -> Result<Vec<usize>> {
    Ok(distinct_seeds(space, room, trials, random, monitor)?
        .into_iter()
        .cycle()
        .take(room.centroids)
        .collect())
}

/// `k` rows drawn by weight, none twice while others are left.
pub(in crate::kmeans) fn random_rows(space: &Space, k: usize, random: &mut Random) -> Vec<usize> {
    let chosen = match space.weights() {
        None => rand::seq::index::sample(random, space.count(), k),
        Some(weights) => {
            let count = k.min(weights.iter().filter(|&&weight| weight > 0.0).count());
            rand::seq::index::sample_weighted(random, weights.len(), |row| weights[row], count)
                .expect("weights are checked")
        }
    };
    chosen.into_vec().into_iter().cycle().take(k).collect()
}

/// How far the rows are from the seeds so far, tile by tile.
struct Standing {
    /// Exact costs.
    costs: Vec<[f64; LANES]>,
    rough: Vec<Seeded>,
    /// Σ weight × distance².
    odds: Vec<f64>,
}

/// One task's share of a [`Standing`].
type Part<'a> = ((&'a mut [[f64; LANES]], &'a mut [Seeded]), &'a mut [f64]);

impl Standing {
    fn new(space: &Space, heaviest: f64) -> Self {
        let unseen = |tile: Range<usize>| {
            // Spare lanes weigh nothing, but an infinite distance would still spoil the gains.
            let mut rough = Seeded { distances: [0.0; LANES], weights: [0.0; LANES] };
            for (lane, row) in tile.enumerate() {
                (rough.distances[lane], rough.weights[lane]) =
                    (f32::INFINITY, (space.weight(row) / heaviest) as f32);
            }
            rough
        };
        let rough: Vec<Seeded> = tasks::ranges(space.count(), LANES).map(unseen).collect();
        Self {
            costs: vec![[f64::INFINITY; LANES]; rough.len()],
            odds: vec![0.0; rough.len()],
            rough,
        }
    }

    fn parts(&mut self, size: usize) -> impl Iterator<Item = Part<'_>> {
        self.costs.chunks_mut(size).zip(self.rough.chunks_mut(size)).zip(self.odds.chunks_mut(size))
    }

    /// A row drawn by its odds: first a part of `size` tiles, then a tile, then a lane.
    fn draw(
        &self,
        space: &Space,
        size: usize,
        parts: &[f64],
        random: &mut Random,
    ) -> Option<usize> {
        let mut mark = random.random::<f64>() * parts.iter().sum::<f64>();
        let first = size * pick(parts.iter().copied(), &mut mark)?;
        let tile = first + pick(self.odds[first..].iter().take(size).copied(), &mut mark)?;
        Some(tile * LANES + pick(row_odds(space, &self.costs[tile], tile * LANES), &mut mark)?)
    }
}

fn distinct_seeds(
    space: &Space,
    room: Room,
    trials: usize,
    random: &mut Random,
    monitor: &dyn Monitor,
) -> Result<Vec<usize>> {
    let (screen, rows) = (room.screen(space), space.rows());
    let mut standing = Standing::new(space, room.extents.weights.largest);
    let mut cache = cache_for(&screen, rows.count(), room.cache_bytes);
    let mut nearer: Vec<u16> = vec![0; standing.odds.len() * trials];
    let size = tiles_per_task(&screen, cycles_per_tile(&screen, trials));

    let (mut chosen, mut candidates) = (Vec::new(), random_rows(space, 1, random));
    while !candidates.is_empty() {
        monitor.step("seeding", chosen.len(), room.centroids)?;
        let (centroids, trying) = (space.gather(&candidates), candidates.len());
        let (panel, mut kept) =
            (screen.panel(flat(&centroids)), cache.chunks_mut(size * screen.words()));
        let parts = tasks::ranges(rows.count(), size * LANES).zip(nearer.chunks_mut(size * trying));
        let parts = parts.map(|(part, nearer)| (part, nearer, kept.next().unwrap_or_default()));
        let workspace = || (Feed::new(&screen, rows, &[]), Scratch::new(&panel));
        let gains =
            tasks::run(parts, monitor, workspace, |(feed, scratch), (part, nearer, kept)| {
                let mut gains = vec![Trial::default(); trying];
                feed.for_each_run(part.clone(), kept, !chosen.is_empty(), |run, tiles| {
                    let (rough, nearer) = (
                        &standing.rough[(part.start + run.start) / LANES..],
                        &mut nearer[run.start / LANES * trying..],
                    );
                    screen.try_seeds(tiles, &panel, rough, &mut gains, nearer, scratch);
                });
                gains
            })?;
        let gain = |trial: usize| gains.iter().map(|part| part[trial].gain()).sum::<f64>();
        let best = (0..trying).max_by(|&a, &b| gain(a).total_cmp(&gain(b))).expect("a candidate");
        chosen.push(candidates[best]);
        if chosen.len() == room.centroids {
            break;
        }

        let seed = &flat(&centroids)[best * rows.columns..][..rows.columns];
        let size = tasks::items_per_task(8 + LANES * (rows.columns + 20) / chosen.len());
        let parts = standing.parts(size).zip(nearer.chunks(size * trying)).enumerate();
        let odds = tasks::run(
            parts,
            monitor,
            || (),
            |(), (at, (part, nearer))| {
                let nearer = nearer.iter().skip(best).step_by(trying).take(part.1.len()).copied();
                draw_nearer(space, &screen, seed, at * size * LANES, part, nearer)
            },
        )?;
        candidates =
            (0..trials).filter_map(|_| standing.draw(space, size, &odds, random)).collect();
    }
    Ok(chosen)
}

/// Lowers the costs of the rows that are nearer to a new seed, and returns the part's total odds.
fn draw_nearer(
    space: &Space,
    screen: &Screen,
    seed: &[f64],
    first: usize,
    ((known, rough), odds): Part,
    nearer: impl Iterator<Item = u16>,
) -> f64 {
    let mut pairs = Vec::new();
    for (tile, mut lanes) in nearer.enumerate() {
        while lanes != 0 {
            let row = first + tile * LANES + lanes.trailing_zeros() as usize;
            pairs.extend((row < space.count()).then_some([row as u32, 0]));
            lanes &= lanes - 1;
        }
    }
    let mut costs = vec![0.0; pairs.len()];
    exact::costs(space.metric(), &space.rows(), seed, &pairs, &mut costs);
    let mut costs = costs.into_iter();
    for pairs in pairs.chunk_by(|a, b| a[0] as usize / LANES == b[0] as usize / LANES) {
        let tile = (pairs[0][0] as usize - first) / LANES;
        for (pair, cost) in pairs.iter().zip(costs.by_ref()) {
            let lane = pair[0] as usize % LANES;
            known[tile][lane] = known[tile][lane].min(cost);
            rough[tile].distances[lane] = screen.at_least(space.metric().length(known[tile][lane]));
        }
        odds[tile] = row_odds(space, &known[tile], first + tile * LANES).sum();
    }
    odds.iter().sum()
}

fn row_odds(space: &Space, costs: &[f64; LANES], first: usize) -> impl Iterator<Item = f64> {
    let squared = space.metric() == Metric::Squared;
    (first..space.count())
        .zip(costs)
        .map(move |(row, &cost)| space.weight(row) * if squared { cost } else { cost * cost })
}

/// The item that `mark` falls in, leaving what is over. Rounding never picks one without odds.
fn pick(odds: impl Iterator<Item = f64>, mark: &mut f64) -> Option<usize> {
    let mut last = None;
    for (at, odds) in odds.enumerate().filter(|&(_, odds)| odds > 0.0) {
        last = Some(at);
        if *mark < odds {
            break;
        }
        *mark -= odds;
    }
    last
}
