//! What is being explained: a table, and the cluster of each of its rows.

use std::borrow::Cow;

use crate::Points;
use crate::prepare::Prepared;
use crate::table::{Categorical, Numbers, Table};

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
        self.points.weight(point)
    }

    /// The weight of each cluster.
    pub fn weights(&self) -> Vec<f64> {
        let total = |members: &Vec<usize>| members.iter().map(|&point| self.weight(point)).sum();
        self.members.iter().map(total).collect()
    }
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
