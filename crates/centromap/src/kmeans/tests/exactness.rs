//! Every path, on every instruction set, gives the oracle's labels and centroids to the bit.

use centromap_kernels::level;
use centromap_kernels::screen::Code;
use ndarray::Array2;
use rand::RngExt;
use rand_distr::StandardNormal;
use strum::VariantArray;

use super::oracle::{self, Table};
use crate::kmeans::assign::{Strategy, Tiles};
use crate::kmeans::lloyd::refill;
use crate::kmeans::resident::{Resident, Room};
use crate::kmeans::space::Space;
use crate::kmeans::{Assigner, Step, centroids_of};
use crate::{Distance, Points, random};

const ROUNDS: usize = 5;

struct Case {
    points: Points<'static>,
    distance: Distance,
    /// The rows as the distance sees them.
    rows: Table,
    /// The centroids before each round, and after the last.
    centroids: Vec<Table>,
}

fn array(table: &Table) -> Array2<f64> {
    Array2::from_shape_vec((table.len(), table[0].len()), table.concat()).unwrap()
}

/// Data of the kinds that break screens: ties, near ties, offsets, heavy tails and outliers.
fn case(seed: u64) -> Case {
    let random = &mut random::stream(seed, 0);
    let distance = if seed.is_multiple_of(2) {
        Distance::Euclidean
    } else {
        Distance::VARIANTS[seed as usize / 2 % 4]
    };
    let kind = seed % 9;
    let widths: &[usize] = if kind == 8 { &[65] } else { &[1, 2, 3, 4, 5, 7, 8, 13, 16, 33] };
    let columns = widths[random.random_range(0..widths.len())];
    let (count, k) = (random.random_range(40..150), random.random_range(1..36));

    let mut values = Array2::from_shape_fn((count, columns), |(row, _)| {
        let (normal, whole): (f64, f64) =
            (random.sample(StandardNormal), random.random_range(0..3).into());
        match kind {
            0 => normal + (row % 5) as f64 * 3.0,
            1 => whole,
            2 => whole + normal * 1e-9,
            3 => normal + 1.7e12,
            4 => normal + (row % 2) as f64 * 1e6,
            5 => normal / random.random::<f64>().powi(3),
            6 => normal * if row == 7 { 1e30 } else { 1e-3 },
            7 => whole + normal * 1e-4,
            _ => (whole + normal * 1e-4) * if row % 7 == 0 { 1e3 } else { 1.0 },
        }
    });
    let mut points = if random.random_bool(0.4) {
        let narrow = values.mapv(|value| value as f32);
        values = narrow.mapv(f64::from);
        Points::new(narrow).unwrap()
    } else {
        Points::new(values.clone()).unwrap()
    };
    let mut weights = vec![1.0; count];
    if random.random_bool(0.3) {
        weights.fill_with(|| f64::from(random.random_range(0..12)) / 4.0);
        points = points.with_weights(weights.clone()).unwrap();
    }
    let mut rows: Table = values.rows().into_iter().map(|row| row.to_vec()).collect();
    let mut start: Table = (0..k).map(|_| rows[random.random_range(0..count)].clone()).collect();
    if distance == Distance::Cosine {
        let zero = |row: &Vec<f64>| row.iter().all(|&value| value == 0.0);
        rows.iter()
            .zip(&mut weights)
            .filter(|(row, _)| zero(row))
            .for_each(|(_, weight)| *weight = 0.0);
        rows = rows.iter().map(|row| oracle::direction(row)).collect();
        start = start
            .iter()
            .map(
                |row| if zero(row) { oracle::unit(&vec![1.0; columns]) } else { oracle::unit(row) },
            )
            .collect();
    }
    let next = |centroids: &Table| Some(oracle::round(distance, &rows, &weights, centroids));
    let centroids = std::iter::successors(Some(start), next).take(ROUNDS + 1).collect();
    Case { points, distance, rows, centroids }
}

impl Case {
    fn labels(&self, round: usize) -> Vec<u32> {
        oracle::nearest(self.distance, &self.rows, &self.centroids[round])
            .iter()
            .map(|near| near.1)
            .collect()
    }
}

/// Runs `check` on one thread held to each instruction set in turn.
fn on_every_level(check: impl Fn(&str) + Sync) {
    for (name, level) in level::available() {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(1)
            .start_handler(move |_| level::hold_thread_to(level));
        pool.build().unwrap().install(|| check(name));
    }
}

#[test]
fn every_path_follows_the_oracle_round_by_round() {
    let cases: Vec<Case> = (0..112).map(case).collect();
    let labels: Vec<Vec<_>> =
        cases.iter().map(|case| (0..ROUNDS).map(|round| case.labels(round)).collect()).collect();
    on_every_level(|level| {
        for (seed, (case, labels)) in cases.iter().zip(&labels).enumerate() {
            let space = Space::new(&case.points, case.distance, &()).unwrap();
            let k = case.centroids[0].len();
            let room = Room {
                extents: case.points.extents(),
                largest_start: 1.0,
                centroids: k,
                cache_bytes: if seed % 3 == 0 { 0 } else { usize::MAX },
            };
            let codes = [Code::Float(space.metric()), Code::short(space.metric())];
            let paths = [
                (Strategy::Sweep, usize::MAX),
                (Strategy::Bounded, usize::MAX),
                (Strategy::Bounded, 2000),
            ];
            for (code, (strategy, cache_bytes)) in
                codes.into_iter().flat_map(|code| paths.map(|path| (code, path)))
            {
                let tiles =
                    Tiles::new(&space, room.screen(&space).recoded(code), strategy, k, cache_bytes);
                let mut step = Resident::with_tiles(&space, tiles, room, &());
                let mut centroids = array(&case.centroids[0]);
                for (round, labels) in labels.iter().enumerate() {
                    let place =
                        format!("seed {seed}, round {round}, {level}, {code:?}, {strategy:?}");
                    step.assign(&centroids).unwrap();
                    assert_eq!(step.labels(), labels, "{place}");
                    refill(&mut step).unwrap();
                    step.recentre(&mut centroids).unwrap();
                    assert_eq!(centroids, array(&case.centroids[round + 1]), "{place}");
                }
            }
        }
    });
}

#[test]
fn the_assigner_finds_the_oracles_two_nearest() {
    let cases: Vec<Case> = (200..256).map(case).collect();
    on_every_level(|level| {
        for (seed, case) in cases.iter().enumerate() {
            let centroids = &case.centroids[1];
            let assigner = Assigner::new(array(centroids).view(), case.distance).unwrap();
            assert_eq!(
                assigner.labels(&case.points, &()).unwrap(),
                case.labels(1),
                "seed {seed}, {level}"
            );
            assert_eq!(
                assigner.labels(&case.points.select(&[0, 1]).unwrap(), &()).unwrap(),
                case.labels(1)[..2]
            );
            let (two, all) = (
                assigner.two_nearest(&case.points, &()).unwrap(),
                assigner.distances(&case.points, &()).unwrap(),
            );
            for ((row, two), all) in case.rows.iter().zip(two).zip(all.rows()) {
                let mut costs: Vec<_> = centroids
                    .iter()
                    .map(|centroid| oracle::cost(case.distance, row, centroid))
                    .zip(0..)
                    .collect();
                costs.sort_by(|a, b| a.0.total_cmp(&b.0));
                for (found, (cost, cluster)) in two.iter().zip(costs) {
                    assert_eq!(
                        (found.cluster, found.distance),
                        (cluster, case.distance.of_cost(cost)),
                        "seed {seed}, {level}"
                    );
                    assert_eq!(all[cluster as usize], found.distance);
                }
            }
        }
    });
}

#[test]
fn medians_are_those_of_sorting() {
    let random = &mut random::stream(1, 0);
    for count in [1, 2, 3, 8, 9, 100, 101, 33_000] {
        let values = Array2::from_shape_fn((count, 9), |(row, column)| {
            let normal: f64 = random.sample(StandardNormal);
            match column {
                0 => normal,
                1 => normal.round(),
                2 => normal.max(0.0),
                3 => normal.round() / 3.0,
                4 => normal + 1.7e15,
                5 => (row % 2) as f64 * 1e6 + normal * 1e-9,
                // Values that underflow when they are counted in steps.
                6 => normal * if row % 3 == 0 { 1e110 } else { 1e-300 },
                // The rows that a ruler is fitted to are unlike all the others.
                7 => normal + if (0..64).any(|at| at * count / 64 == row) { 0.0 } else { 1e4 },
                _ => -2.5,
            }
        });
        let sorted = values.columns().into_iter().map(|column| {
            let mut sorted = column.to_vec();
            sorted.sort_by(f64::total_cmp);
            sorted[(count - 1) / 2].midpoint(sorted[count / 2])
        });
        let (expected, points) =
            (array(&vec![sorted.collect()]), Points::new(values.view()).unwrap());
        on_every_level(|level| {
            let found = centroids_of(&points, &vec![0; count], 1, Distance::Manhattan).unwrap();
            assert_eq!(found, expected, "{count} rows, {level}");
        });
    }
}
