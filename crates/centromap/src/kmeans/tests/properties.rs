//! What holds for whole fits, at every effort and distance.

use std::sync::atomic::{AtomicUsize, Ordering};

use ndarray::{Array2, Axis, s};
use rand::RngExt;
use rand_distr::StandardNormal;
use strum::VariantArray;

use crate::kmeans::{Assigner, PartialSums, Start, centroids_of, plus_plus};
use crate::{Clustering, Distance, Effort, Error, KMeans, Monitor, Points, random, threads};

/// Rows around `groups` centres that lie `spread` apart in each column.
fn blobs(rows: usize, columns: usize, groups: usize, spread: f64) -> Array2<f64> {
    let random = &mut random::stream(7, 0);
    let centres = Array2::from_shape_simple_fn((groups, columns), || {
        spread * random.sample::<f64, _>(StandardNormal)
    });
    Array2::from_shape_fn((rows, columns), |(row, column)| {
        centres[[row % groups, column]] + random.sample::<f64, _>(StandardNormal)
    })
}

fn from_first_rows(values: &Array2<f64>, k: usize) -> KMeans {
    KMeans { start: Start::Given(values.slice(s![..k, ..]).to_owned()), ..KMeans::new(k) }
}

fn fit(settings: &KMeans, values: &Array2<f64>) -> Clustering {
    settings.fit(&Points::new(values.view()).unwrap()).unwrap()
}

fn assert_exact_assignment(points: &Points, distance: Distance, found: &Clustering) {
    let nearest =
        Assigner::new(found.centroids.view(), distance).unwrap().nearest(points, &()).unwrap();
    assert!(nearest.iter().map(|near| near.cluster).eq(found.labels.iter().copied()));
    let weight = |row: usize| points.weights().map_or(1.0, |weights| weights[row]);
    let sse: f64 =
        nearest.iter().enumerate().map(|(row, near)| weight(row) * near.distance.powi(2)).sum();
    assert!((found.sse / sse - 1.0).abs() < 1e-12, "{distance}");
    assert!((0..found.centroids.nrows() as u32).all(|cluster| found.labels.contains(&cluster)));
}

#[test]
fn results_have_the_same_bits_on_any_threads_and_cache() {
    let values = blobs(100_000, 9, 30, 1.0);
    for (k, effort) in [(5, Effort::Balanced), (140, Effort::Fast), (140, Effort::Plain)] {
        let run = |threads, cache_bytes| {
            let settings = KMeans { effort, max_rounds: 6, cache_bytes, ..KMeans::new(k) };
            threads::run(Some(threads), || fit(&settings, &values)).unwrap()
        };
        let single = run(1, usize::MAX);
        assert!(single == run(2, usize::MAX) && single == run(5, 1 << 20), "k={k}, {effort}");
        let settings = KMeans { effort, max_rounds: 6, ..KMeans::new(k) };
        assert!(
            single == threads::lead(Some(3), || fit(&settings, &values)).unwrap(),
            "k={k}, {effort}"
        );
    }
}

#[test]
fn every_fit_is_an_exact_assignment_without_empty_clusters() {
    let values = blobs(1_500, 6, 4, 2.0);
    let weights: Vec<f64> = (0..values.nrows()).map(|row| (row % 4) as f64 / 2.0).collect();
    let plain = Points::new(values.view()).unwrap();
    for points in [plain.clone().with_weights(weights).unwrap(), plain] {
        for &distance in Distance::VARIANTS {
            for effort in [Effort::Fast, Effort::Balanced, Effort::Plain] {
                let found = KMeans { distance, effort, ..KMeans::new(7) }.fit(&points).unwrap();
                assert_exact_assignment(&points, distance, &found);
                assert!(found.converged || distance == Distance::Chebyshev);

                let again = KMeans {
                    distance,
                    start: Start::Given(found.centroids.clone()),
                    ..KMeans::new(7)
                };
                assert_eq!(
                    again.fit(&points).unwrap().centroids,
                    found.centroids,
                    "{distance}, {effort}"
                );
            }
        }
    }
}

#[test]
fn a_fit_on_a_sample_labels_and_counts_every_row() {
    let points = Points::new(blobs(6_000, 6, 4, 2.0)).unwrap();
    let points = points.with_weights((0..6_000).map(|row| f64::from(row % 3)).collect()).unwrap();
    for &distance in Distance::VARIANTS {
        let found =
            KMeans { distance, effort: Effort::Fast, ..KMeans::new(4) }.fit(&points).unwrap();
        assert_exact_assignment(&points, distance, &found);
    }
}

#[test]
fn thorough_does_no_worse_than_balanced_in_any_distance() {
    let values = blobs(60, 2, 3, 2.0);
    let points = Points::new(values.view())
        .unwrap()
        .with_weights((0..60).map(|row| f64::from(row % 3)).collect())
        .unwrap();
    for distance in [Distance::Euclidean, Distance::Manhattan] {
        let sse = |effort| KMeans { distance, effort, ..KMeans::new(8) }.fit(&points).unwrap().sse;
        assert!(sse(Effort::Thorough) <= sse(Effort::Balanced), "{distance}");
    }
}

#[test]
fn sse_never_rises_from_round_to_round() {
    let values = blobs(1_000, 3, 5, 1.0);
    for distance in [Distance::Euclidean, Distance::Chebyshev] {
        let after = |max_rounds| {
            fit(&KMeans { distance, max_rounds, ..from_first_rows(&values, 12) }, &values).sse
        };
        let sses: Vec<f64> = (0..25).map(after).collect();
        assert!(sses.is_sorted_by(|a, b| a >= b) && sses[24] < sses[0], "{distance}");
    }
}

#[test]
fn whole_weights_equal_repeated_rows() {
    let values = blobs(400, 5, 6, 1.0);
    let counts: Vec<usize> = (0..400).map(|row| (row + 1) % 4).collect();
    let repeats: Vec<usize> = (0..400).flat_map(|row| vec![row; counts[row]]).collect();
    let weighted = Points::new(values.view())
        .unwrap()
        .with_weights(counts.iter().map(|&count| count as f64).collect())
        .unwrap();
    for &distance in Distance::VARIANTS {
        let settings = KMeans { distance, ..from_first_rows(&values, 6) };
        let repeated = fit(&settings, &values.select(Axis(0), &repeats));
        assert_eq!(settings.fit(&weighted).unwrap().centroids, repeated.centroids, "{distance}");
    }
}

#[test]
fn scaling_by_a_power_of_two_keeps_the_partition() {
    let values = blobs(500, 7, 9, 1.0);
    let labels = |scale: f64| fit(&KMeans::new(9), &(&values * scale)).labels;
    assert_eq!(labels(1.0), labels(2f64.powi(200)));
    assert_eq!(labels(1.0), labels(2f64.powi(-200)));
}

#[test]
fn a_large_run_stops_on_its_tolerance_whatever_its_offset() {
    let values = blobs(30_000, 4, 1, 0.0);
    let run = |values: &Array2<f64>, tolerance| {
        fit(&KMeans { tolerance, ..from_first_rows(values, 10) }, values)
    };
    let (stopped, finished) = (run(&values, 1e-3), run(&values, 0.0));
    assert!(
        !stopped.converged && stopped.rounds < finished.rounds && stopped.sse < finished.sse * 1.02
    );
    assert!(run(&(&values + 1e9), 1e-3).rounds.abs_diff(stopped.rounds) <= 1);
}

#[test]
fn a_small_far_group_is_not_lost_to_sampling() {
    let mut values = blobs(150_000, 3, 4, 10.0);
    values.slice_mut(s![70_000..70_003, ..]).mapv_inplace(|value| value + 2_000.0);
    for (effort, seed) in [Effort::Fast, Effort::Balanced]
        .into_iter()
        .flat_map(|effort| (0..4).map(move |seed| (effort, seed)))
    {
        let labels = fit(&KMeans { effort, seed, ..KMeans::new(5) }, &values).labels;
        assert_eq!(
            labels.iter().filter(|&&label| label == labels[70_000]).count(),
            3,
            "{effort}, seed {seed}"
        );
    }
}

/// Rows of 400 columns that vary mostly in a few directions.
fn wide_blobs(rows: usize) -> Array2<f64> {
    let narrow = blobs(rows, 8, 64, 10.0);
    let noise = blobs(rows, 400, 1, 0.0) * 0.1;
    Array2::from_shape_fn((rows, 400), |(row, column)| narrow[[row, column % 8]]) + noise
}

#[test]
fn a_search_on_a_projection_finds_every_cluster_and_a_group_that_it_hides() {
    let mut values = wide_blobs(20_000);
    values.slice_mut(s![7..9, ..]).fill(0.0);
    values.slice_mut(s![7..9, 0]).fill(5_000.0);
    values.slice_mut(s![7..9, 8]).fill(-5_000.0);
    let labels = fit(&KMeans::new(65), &values).labels;
    assert_eq!(labels.iter().filter(|&&label| label == labels[7]).count(), 2);
    assert!((128..20_000).all(|row| labels[row] == labels[64 + row % 64]));
}

#[test]
fn a_search_on_a_projection_is_exact_on_any_threads_with_weights_and_cosine() {
    let weights = (0..7_000).map(|row| f64::from(row % 3)).collect();
    let points = Points::new(wide_blobs(7_000)).unwrap().with_weights(weights).unwrap();
    for distance in [Distance::Euclidean, Distance::Cosine] {
        let settings = KMeans { distance, ..KMeans::new(70) };
        let run = |threads| threads::run(Some(threads), || settings.fit(&points).unwrap()).unwrap();
        let found = run(1);
        assert_exact_assignment(&points, distance, &found);
        assert!(found == run(3), "{distance}");
    }
}

#[test]
fn sums_of_shards_merge_into_those_of_the_whole() {
    let mut values = blobs(1_000, 5, 3, 1e6);
    values[[10, 2]] = 1e-20;
    let labels: Vec<u32> = (0..1_000).map(|row| row % 3).collect();
    let shards = [0..1, 1..700, 700..1_000]
        .map(|rows| (Points::new(values.slice(s![rows.clone(), ..])).unwrap(), rows));
    let extents =
        shards.iter().map(|(points, _)| points.extents()).reduce(|a, b| a.merge(b)).unwrap();
    let mut whole = PartialSums::new(&extents, Distance::Euclidean, 3, 5);
    for (points, rows) in shards.iter().rev() {
        let mut sums = PartialSums::new(&extents, Distance::Euclidean, 3, 5);
        sums.add(points, &labels[rows.clone()], &()).unwrap();
        whole.merge(&sums).unwrap();
    }
    let mut centroids = Array2::zeros((3, 5));
    assert_eq!(whole.recentre(&mut centroids).unwrap(), [334.0, 333.0, 333.0]);
    assert_eq!(
        centroids,
        centroids_of(&Points::new(values.view()).unwrap(), &labels, 3, Distance::Euclidean)
            .unwrap()
    );
}

#[test]
fn plus_plus_draws_by_squared_distance() {
    let points = Points::new(ndarray::array![[0.0], [1.0], [3.0]]).unwrap();
    let draws = (0..3_000).map(|seed| plus_plus(&points, 2, Distance::Euclidean, seed).unwrap());
    let seconds: Vec<usize> = draws.filter(|rows| rows[0] == 0).map(|rows| rows[1]).collect();
    let share = seconds.iter().filter(|&&row| row == 2).count() as f64 / seconds.len() as f64;
    assert!((share - 0.9).abs() < 0.03, "{share}");
}

#[test]
fn a_monitor_can_cancel_at_any_point() {
    struct Fuse(AtomicUsize);
    impl Monitor for Fuse {
        fn cancelled(&self) -> bool {
            self.0
                .fetch_update(Ordering::Relaxed, Ordering::Relaxed, |left| left.checked_sub(1))
                .is_err()
        }
    }
    let points = Points::new(blobs(3_000, 4, 8, 1.0)).unwrap();
    for polls in [0, 5, 50, 100] {
        assert_eq!(KMeans::new(8).fit_watched(&points, &Fuse(polls.into())), Err(Error::Cancelled));
    }
}

#[test]
fn balanced_finds_every_true_cluster_of_the_benchmark_sets() {
    let Some(folder) = std::env::var_os("CENTROMAP_DATASETS") else {
        return eprintln!("skipped: CENTROMAP_DATASETS is not set");
    };
    for (name, k) in [("s1", 15), ("s3", 15), ("a2", 35), ("unbalance", 8)] {
        let text = std::fs::read_to_string(
            std::path::Path::new(&folder).join(format!("benchmarks/{name}.csv")),
        )
        .unwrap();
        let cells: Vec<f64> = text
            .lines()
            .skip(1)
            .flat_map(|line| line.split(','))
            .map(|cell| cell.parse().unwrap())
            .collect();
        let table = Array2::from_shape_vec((cells.len() / 3, 3), cells).unwrap();
        let points = Points::new(table.slice(s![.., ..2])).unwrap();
        let classes: Vec<u32> =
            table.column(2).iter().map(|&class| class as u32 % k as u32).collect();
        let truth = centroids_of(&points, &classes, k, Distance::Euclidean).unwrap();
        let truth = Assigner::new(truth.view(), Distance::Euclidean).unwrap();
        for seed in 0..20 {
            let found = KMeans { seed, ..KMeans::new(k) }.fit(&points).unwrap();
            let mut matched = truth.labels(&found.centroids.into(), &()).unwrap();
            matched.sort_unstable();
            assert!(matched.into_iter().eq(0..k as u32), "{name}, seed {seed}");
        }
    }
}
