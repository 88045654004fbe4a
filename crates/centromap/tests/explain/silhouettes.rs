use centromap::explain::silhouettes;
use centromap::ndarray::{Array2, array};
use centromap::{Distance, Points};
use strum::VariantArray;

use crate::made_up::normal;

fn by_definition(values: &Array2<f64>, labels: &[u32], distance: Distance) -> Vec<f64> {
    let mean_to = |row: usize, cluster: u32| {
        let others = (0..labels.len()).filter(|&other| other != row && labels[other] == cluster);
        let all: Vec<f64> = others
            .map(|other| distance.between(&values.row(row).to_vec(), &values.row(other).to_vec()))
            .collect();
        all.iter().sum::<f64>() / all.len() as f64
    };
    let score = |row: usize| {
        let own = mean_to(row, labels[row]);
        let next = (0..5)
            .filter(|&other| other != labels[row])
            .map(|other| mean_to(row, other))
            .fold(f64::NAN, f64::min);
        if own.is_nan() { 0.0 } else { (next - own) / next.max(own) }
    };
    (0..labels.len()).map(score).collect()
}

#[test]
fn every_distance_and_shape_matches_the_definition() {
    for (seed, (rows, columns)) in (0..).zip([(3, 2), (8, 3), (9, 2), (61, 7), (100, 33), (403, 3)])
    {
        let values = normal(rows, columns, seed);
        let labels: Vec<u32> = (0..rows as u32).map(|row| row * row % 5).collect();
        for &distance in Distance::VARIANTS {
            let fast =
                silhouettes(&Points::new(values.view()).unwrap(), &labels, distance, &()).unwrap();
            for (fast, plain) in fast.iter().zip(by_definition(&values, &labels, distance)) {
                assert!(
                    (fast - plain).abs() < 1e-10,
                    "{distance}, {rows} rows: {fast} for {plain}"
                );
            }
        }
    }
}

#[test]
fn size_and_offset_do_not_matter() {
    for (factor, offset) in [(1.0, 0.0), (1e100, 0.0), (1e-200, 0.0), (1.0, 1.7e12)] {
        let points = Points::new(array![[0.0], [2.0], [10.0]] * factor + offset).unwrap();
        let scores = silhouettes(&points, &[7, 7, u32::MAX], Distance::Euclidean, &()).unwrap();
        assert!(
            scores.iter().zip([0.8, 0.75, 0.0]).all(|(a, b)| (a - b).abs() < 1e-12),
            "{scores:?}"
        );
    }
}

#[test]
fn one_cluster_or_too_few_labels_are_refused() {
    let points = Points::new(array![[0.0], [2.0], [10.0]]).unwrap();
    for labels in [&[1, 1, 1][..], &[0, 1]] {
        assert!(silhouettes(&points, labels, Distance::Euclidean, &()).is_err());
    }
}
