//! Plain f64 Lloyd: one thread, every distance, sums in exact fractions. It shares no code with
//! the engine.

use num_rational::BigRational;
use num_traits::{ToPrimitive, Zero};

use crate::Distance;

pub type Table = Vec<Vec<f64>>;

/// Combines terms in the documented order.
fn total(terms: &[f64], join: fn(f64, f64) -> f64) -> f64 {
    let whole = terms.len() / 8 * 8;
    let mut p = [0.0; 8];
    for (at, &term) in terms[..whole].iter().enumerate() {
        p[at % 8] = join(p[at % 8], term);
    }
    let blocks =
        join(join(join(p[0], p[1]), join(p[2], p[3])), join(join(p[4], p[5]), join(p[6], p[7])));
    terms[whole..].iter().copied().fold(blocks, join)
}

pub fn cost(distance: Distance, a: &[f64], b: &[f64]) -> f64 {
    let gaps: Vec<f64> = a.iter().zip(b).map(|(a, b)| (a - b).abs()).collect();
    match distance {
        Distance::Cosine if a.iter().all(|&value| value == 0.0) => 2.0,
        Distance::Euclidean | Distance::Cosine => {
            total(&gaps.iter().map(|gap| gap * gap).collect::<Vec<_>>(), |a, b| a + b)
        }
        Distance::Manhattan => total(&gaps, |a, b| a + b),
        Distance::Chebyshev => total(&gaps, f64::max),
    }
}

fn inverse_length(row: &[f64]) -> f64 {
    let length = cost(Distance::Euclidean, row, &vec![0.0; row.len()]).sqrt();
    if length == 0.0 { 0.0 } else { 1.0 / length }
}

/// A row as cosine sees it.
pub fn direction(row: &[f64]) -> Vec<f64> {
    row.iter().map(|value| value * inverse_length(row)).collect()
}

/// A centroid as cosine sees it.
pub fn unit(centroid: &[f64]) -> Vec<f64> {
    if (inverse_length(centroid) - 1.0).abs() > 1e-14 {
        direction(centroid)
    } else {
        centroid.to_vec()
    }
}

/// Each row's lowest cost and its centroid.
pub fn nearest(distance: Distance, rows: &Table, centroids: &Table) -> Vec<(f64, u32)> {
    let lowest = |row: &Vec<f64>| {
        let costs = centroids.iter().map(|centroid| cost(distance, row, centroid)).zip(0..);
        costs.reduce(|best, next| if next.0 < best.0 { next } else { best }).unwrap()
    };
    rows.iter().map(lowest).collect()
}

fn middle(distance: Distance, mut column: Vec<(f64, f64)>) -> f64 {
    if distance == Distance::Manhattan {
        column.sort_by(|a, b| a.0.total_cmp(&b.0));
        let half = column.iter().map(|pair| pair.1).sum::<f64>() / 2.0;
        let weight_up_to = |at: usize| column[..=at].iter().map(|pair| pair.1).sum::<f64>();
        let lower = (0..column.len()).find(|&at| weight_up_to(at) >= half).unwrap();
        let upper = (0..column.len()).find(|&at| weight_up_to(at) > half).unwrap();
        return (column[lower].0 + column[upper].0) / 2.0;
    }
    let exact = |value| BigRational::from_float(value).unwrap();
    let (mut sum, mut mass) = (BigRational::zero(), BigRational::zero());
    for (value, weight) in column {
        sum += exact(value) * exact(weight);
        mass += exact(weight);
    }
    (sum / mass).to_f64().unwrap()
}

/// One round: label, refill empty clusters, and move the centroids.
pub fn round(distance: Distance, rows: &Table, weights: &[f64], centroids: &Table) -> Table {
    let found = nearest(distance, rows, centroids);
    let mut labels: Vec<usize> = found.iter().map(|near| near.1 as usize).collect();
    let members = |labels: &[usize], cluster| {
        (0..rows.len())
            .filter(|&row| labels[row] == cluster && weights[row] > 0.0)
            .collect::<Vec<_>>()
    };
    let mut far: Vec<usize> =
        (0..rows.len()).filter(|&row| weights[row] > 0.0 && found[row].0 > 0.0).collect();
    far.sort_by(|&a, &b| found[b].0.total_cmp(&found[a].0));
    let mut far = far.into_iter();
    for cluster in 0..centroids.len() {
        if members(&labels, cluster).is_empty()
            && let Some(row) = far.find(|&row| members(&labels, labels[row]).len() > 1)
        {
            labels[row] = cluster;
        }
    }
    let moved = |(cluster, old): (usize, &Vec<f64>)| {
        let members = members(&labels, cluster);
        if members.is_empty() {
            return old.clone();
        }
        let column =
            |column: usize| members.iter().map(|&row| (rows[row][column], weights[row])).collect();
        let centroid: Vec<f64> = (0..old.len()).map(|at| middle(distance, column(at))).collect();
        match distance {
            Distance::Cosine if inverse_length(&centroid) == 0.0 => old.clone(),
            Distance::Cosine => unit(&centroid),
            _ => centroid,
        }
    };
    centroids.iter().enumerate().map(moved).collect()
}
