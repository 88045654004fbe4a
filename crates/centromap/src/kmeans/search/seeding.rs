//! First centroids: k-means++ (Arthur and Vassilvitskii, 2007), and its greedy form.

use centromap_kernels::exact;
use centromap_kernels::screen::{LANES, Lanes, Lines, Scratch, Screen, Trial};
use rand::RngExt;

use crate::kmeans::assign::{consecutive, cycles_per_tile};
use crate::kmeans::resident::Room;
use crate::kmeans::space::{Space, flat};
use crate::kmeans::{KMeans, tasks};
use crate::random::{self, Random};
use crate::{Distance, Error, Monitor, Points, Result};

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

/// Sixteen rows, and how far they are from the seeds so far.
#[derive(Clone)]
struct Tile {
    /// Exact costs.
    costs: [f64; LANES],
    /// The distances in the screen's units, and the weights relative to the largest.
    rough: [Lanes; 2],
    /// Σ weight × distance².
    odds: f64,
}

fn distinct_seeds(
    space: &Space,
    room: Room,
    trials: usize,
    random: &mut Random,
    monitor: &dyn Monitor,
) -> Result<Vec<usize>> {
    let (screen, rows) = (room.screen(space), space.rows());
    let (words, heaviest) = (screen.words(), room.extents.weights.largest);
    let unseen = |first: usize| {
        let weight = |lane| {
            if first + lane < rows.count() { space.weight(first + lane) / heaviest } else { 0.0 }
        };
        let weights = std::array::from_fn(|lane| weight(lane) as f32);
        Tile { costs: [f64::INFINITY; LANES], rough: [[f32::INFINITY; LANES], weights], odds: 0.0 }
    };
    let mut tiles: Vec<Tile> = (0..rows.count()).step_by(LANES).map(unseen).collect();
    let mut cache =
        Lines::new(tiles.len().min(room.cache_bytes / (words * size_of::<Lanes>())) * words);
    let mut nearer: Vec<u16> = vec![0; tiles.len() * trials];
    let size = tasks::items_per_task(cycles_per_tile(&screen, trials));

    let mut chosen = Vec::new();
    let mut candidates = random_rows(space, 1, random);
    while !candidates.is_empty() {
        monitor.step("seeding", chosen.len(), room.centroids)?;
        let (centroids, filled) = (space.gather(&candidates), !chosen.is_empty());
        let panel = screen.panel(flat(&centroids));
        let mut kept = cache.chunks_mut(size * words);
        let parts = tiles
            .chunks(size)
            .zip(nearer.chunks_mut(size * trials))
            .map(|part| (part, kept.next().unwrap_or_default()));
        let workspace = || (screen.encoder(), Scratch::new(&panel), Lines::new(words));
        let gains = tasks::run(
            parts.enumerate(),
            monitor,
            workspace,
            |(encoder, scratch, spare), (part, ((tiles, nearer), kept))| {
                let (mut gains, mut kept) =
                    (vec![Trial::default(); candidates.len()], kept.chunks_mut(words));
                for (at, (tile, nearer)) in tiles.iter().zip(nearer.chunks_mut(trials)).enumerate()
                {
                    let kept = kept.next();
                    let fresh = kept.is_none() || !filled;
                    let encoded = kept.unwrap_or(spare);
                    if fresh {
                        let first = (part * size + at) * LANES;
                        encoder.encode(
                            &rows,
                            &consecutive(first)[..LANES.min(rows.count() - first)],
                            encoded,
                        );
                    }
                    screen.try_seeds(encoded, &panel, &tile.rough, &mut gains, nearer, scratch);
                }
                gains
            },
        )?;
        let gain = |trial: usize| gains.iter().map(|part| part[trial].gain()).sum::<f64>();
        let best = (0..candidates.len())
            .max_by(|&a, &b| gain(a).total_cmp(&gain(b)))
            .expect("a candidate");
        chosen.push(candidates[best]);
        if chosen.len() == room.centroids {
            break;
        }

        let seed = &flat(&centroids)[best * rows.columns..][..rows.columns];
        let size = tasks::items_per_task(8 + LANES * (rows.columns + 20) / chosen.len());
        let parts = tiles.chunks_mut(size).zip(nearer.chunks(size * trials)).enumerate();
        let odds =
            tasks::run(parts, monitor, Default::default, |workspace, (part, (tiles, nearer))| {
                let nearer = nearer.iter().skip(best).step_by(trials).copied();
                draw_nearer(space, &screen, seed, part * size * LANES, tiles, nearer, workspace)
            })?;
        candidates = (0..trials).filter_map(|_| draw(space, &tiles, size, &odds, random)).collect();
    }
    Ok(chosen)
}

/// Lowers the costs of the rows that are nearer to a new seed, and returns the tiles' total odds.
fn draw_nearer(
    space: &Space,
    screen: &Screen,
    seed: &[f64],
    first: usize,
    tiles: &mut [Tile],
    nearer: impl Iterator<Item = u16>,
    (pairs, costs): &mut (Vec<[u32; 2]>, Vec<f64>),
) -> f64 {
    pairs.clear();
    for (at, mut lanes) in nearer.enumerate() {
        while lanes != 0 {
            let row = first + at * LANES + lanes.trailing_zeros() as usize;
            pairs.extend((row < space.count()).then_some([row as u32, 0]));
            lanes &= lanes - 1;
        }
    }
    costs.resize(pairs.len(), 0.0);
    exact::costs(space.metric(), &space.rows(), seed, pairs, costs);
    let mut costs = costs.iter();
    for pairs in pairs.chunk_by(|a, b| a[0] as usize / LANES == b[0] as usize / LANES) {
        let start = pairs[0][0] as usize / LANES * LANES;
        let tile = &mut tiles[(start - first) / LANES];
        for (pair, &cost) in pairs.iter().zip(costs.by_ref()) {
            let lane = pair[0] as usize - start;
            tile.costs[lane] = tile.costs[lane].min(cost);
            tile.rough[0][lane] = screen.at_least(space.metric().length(tile.costs[lane]));
        }
        // Spare lanes weigh nothing, but an infinite distance would still spoil the gains.
        tile.rough[0][LANES.min(space.count() - start)..].fill(0.0);
        tile.odds = row_odds(space, tile, start).sum();
    }
    tiles.iter().map(|tile| tile.odds).sum()
}

fn row_odds(space: &Space, tile: &Tile, first: usize) -> impl Iterator<Item = f64> {
    let squared = space.metric() == centromap_kernels::Metric::Squared;
    (first..space.count())
        .zip(tile.costs)
        .map(move |(row, cost)| space.weight(row) * if squared { cost } else { cost * cost })
}

/// A row drawn by its odds: first a part of `size` tiles, then a tile, then a lane.
fn draw(
    space: &Space,
    tiles: &[Tile],
    size: usize,
    parts: &[f64],
    random: &mut Random,
) -> Option<usize> {
    let mut mark = random.random::<f64>() * parts.iter().sum::<f64>();
    let part = pick(parts.iter().copied(), &mut mark)?;
    let tile = part * size
        + pick(tiles[part * size..].iter().take(size).map(|tile| tile.odds), &mut mark)?;
    Some(tile * LANES + pick(row_odds(space, &tiles[tile], tile * LANES), &mut mark)?)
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
