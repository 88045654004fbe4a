//! What is being explained: a table, and the cluster of each of its rows.

use std::borrow::Cow;

use ndarray::Array2;
use rayon::prelude::*;

use crate::prepare::Prepared;
use crate::table::{Categorical, Numbers, Table};
use crate::{Distance, MatrixView, Points};

use super::Value;

/// A clustered table. A *point* is a row that has a cluster.
pub(crate) struct Subject<'a> {
    pub table: &'a Table<'a>,
    pub prepared: &'a Prepared<'a>,
    /// The points as they were clustered, so weighted if they were.
    pub points: &'a Points<'a>,
    /// The table row of each point.
    pub rows: Vec<usize>,
    /// The cluster of each point.
    pub labels: &'a [u32],
    /// The points of each cluster, rising.
    pub members: Vec<Vec<usize>>,
    pub space: super::Space,
}

impl Subject<'_> {
    pub fn k(&self) -> usize {
        self.members.len()
    }

    pub fn sizes(&self) -> Vec<usize> {
        self.members.iter().map(Vec::len).collect()
    }

    pub fn weight(&self, point: usize) -> f64 {
        super::sample::weight(self.points, point)
    }

    /// The weight of each cluster.
    pub fn weights(&self) -> Vec<f64> {
        let total = |members: &Vec<usize>| members.iter().map(|&point| self.weight(point)).sum();
        self.members.iter().map(total).collect()
    }
}

/// The points of each of `k` clusters.
pub(crate) fn members(labels: &[u32], k: usize) -> Vec<Vec<usize>> {
    let mut members = vec![Vec::new(); k];
    for (point, &label) in labels.iter().enumerate() {
        members[label as usize].push(point);
    }
    members
}

/// A table column, read as numbers or as categories.
pub(super) enum Series<'t> {
    Numbers(Numbers<'t>),
    Categories(Cow<'t, Categorical>),
}

impl Series<'_> {
    pub fn value(&self, row: usize) -> Value {
        match self {
            Self::Numbers(numbers) => Value::from(Some(numbers.get(row)).filter(|x| !x.is_nan())),
            Self::Categories(categories) => {
                categories.get(row).map_or(Value::Missing, |level| Value::Text(level.into()))
            }
        }
    }
}

/// Each point's distance from the centroid of its cluster.
pub(crate) fn own_distances(
    points: &Points,
    labels: &[u32],
    centroids: &Array2<f64>,
    distance: Distance,
) -> Vec<f64> {
    let centroids = centroids.as_standard_layout();
    let (centroids, width) = (centroids.as_slice().expect("row-major"), points.columns());
    let of_point = |widened: &mut Vec<f64>, (point, &label): (usize, &u32)| {
        let values = match points.view() {
            MatrixView::F64(all) => &all.to_slice().expect("row-major")[point * width..][..width],
            MatrixView::F32(all) => {
                let narrow = &all.to_slice().expect("row-major")[point * width..][..width];
                widened.clear();
                widened.extend(narrow.iter().map(|&value| f64::from(value)));
                widened
            }
        };
        distance.between(values, &centroids[label as usize * width..][..width])
    };
    let least = 65_536usize.div_ceil(width);
    labels.par_iter().enumerate().with_min_len(least).map_init(Vec::new, of_point).collect()
}
