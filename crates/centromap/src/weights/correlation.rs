//! Pearson's correlation with the classes (section 5.2.1 of the paper).
//!
//! Class numbers mean nothing, so a feature is correlated with each class's indicator, and the
//! sizes of the correlations are averaged by the classes' shares. A nominal feature averages that
//! over the indicators of its own values.

use super::classes::Classes;
use super::crosstab::{Crosstab, weight_of};
use super::feature::Feature;

/// From 0 to 1. Missing cells take the mean or the mode.
pub(super) fn score(feature: &Feature, classes: &Classes) -> f64 {
    if feature.range().is_none() || classes.sizes.len() < 2 {
        return 0.0;
    }
    match feature.categories {
        None => numeric(&feature.normalised(), classes),
        Some(categories) => nominal(&feature.cells, categories, classes),
    }
}

/// An indicator's share over its standard deviation: what its covariances count for in the average.
fn leverage(size: f64, total: f64) -> f64 {
    if size < total { (size / (total - size)).sqrt() } else { 0.0 }
}

fn numeric(cells: &[f64], classes: &Classes) -> f64 {
    let rows = cells.iter().zip(&classes.labels).zip(&classes.weights);
    let present = rows.filter(|((cell, _), _)| !cell.is_nan());
    let (sum, weight) = present.clone().fold((0.0, 0.0), |(sum, total), ((cell, _), weight)| {
        (sum + weight * cell, total + weight)
    });
    let mean = sum / weight;
    let (mut squares, mut deviations) = (0.0, vec![0.0; classes.sizes.len()]);
    for ((cell, &class), weight) in present {
        squares += weight * (cell - mean) * (cell - mean);
        deviations[class as usize] += weight * (cell - mean);
    }
    let covariances = deviations
        .iter()
        .zip(&classes.sizes)
        .map(|(deviation, &size)| leverage(size, classes.total) * deviation.abs() / classes.total);
    covariances.sum::<f64>() / (squares / classes.total).sqrt()
}

fn nominal(codes: &[f64], categories: usize, classes: &Classes) -> f64 {
    let mode = mode(codes, categories, classes);
    let filled = codes.iter().map(|&code| if code.is_nan() { mode } else { code });
    let total = classes.total;
    let all_classes: f64 =
        classes.sizes.iter().map(|&size| leverage(size, total) * size / total).sum();
    let mut score = 0.0;
    for counts in Crosstab::new(filled, classes).values() {
        let size = weight_of(counts);
        // First as if the value met no class, then corrected for the classes that it meets.
        let mut covariances = all_classes * size / total;
        for count in counts {
            let class_size = classes.sizes[count.class as usize];
            let expected = (size / total) * (class_size / total);
            let covariance = count.weight / total - expected;
            covariances += leverage(class_size, total) * (covariance.abs() - expected);
        }
        score += leverage(size, total) * covariances;
    }
    score.max(0.0)
}

/// The commonest code, the lowest on ties.
fn mode(codes: &[f64], categories: usize, classes: &Classes) -> f64 {
    let mut sizes = vec![0.0; categories];
    for (&code, weight) in codes.iter().zip(&classes.weights).filter(|(code, _)| !code.is_nan()) {
        sizes[code as usize] += weight;
    }
    (0..categories).fold(0, |best, code| if sizes[code] > sizes[best] { code } else { best }) as f64
}
