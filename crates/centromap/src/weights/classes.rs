//! The rows that are scored, each with its class and weight.

use std::borrow::Cow;

use indexmap::IndexSet;

use crate::random::{self, Random};

/// Classes are numbered as they first appear, so no score can depend on the caller's numbers.
#[derive(Clone)]
pub(super) struct Classes {
    /// Positions in the table, rising.
    pub rows: Vec<usize>,
    /// The class of each of `rows`.
    pub labels: Vec<u32>,
    /// The positive weight of each of `rows`.
    pub weights: Vec<f64>,
    /// Each class's total weight.
    pub sizes: Vec<f64>,
    /// The weight of all rows.
    pub total: f64,
}

impl Classes {
    /// Takes positions with their labels, and the weights of all the table's rows.
    pub fn new(labelled: impl Iterator<Item = (usize, u32)>, weights: Option<&[f64]>) -> Self {
        let weight_of = |row: usize| weights.map_or(1.0, |weights| weights[row]);
        Self::from_rows(labelled.map(|(row, label)| (row, label, weight_of(row))))
    }

    fn from_rows(all: impl Iterator<Item = (usize, u32, f64)>) -> Self {
        let mut seen = IndexSet::new();
        let (rows, labels, mut weights): (Vec<_>, Vec<_>, Vec<_>) = all
            .filter(|&(_, _, weight)| weight > 0.0)
            .map(|(row, label, weight)| (row, seen.insert_full(label).0 as u32, weight))
            .collect();
        // Discretising counts weight as evidence. Shares that sum to 1 must not count as one row.
        let mean = weights.iter().sum::<f64>() / weights.len() as f64;
        if mean < 1.0 {
            weights.iter_mut().for_each(|weight| *weight /= mean);
        }
        let mut sizes = vec![0.0; seen.len()];
        for (&label, weight) in labels.iter().zip(&weights) {
            sizes[label as usize] += weight;
        }
        Self { rows, labels, weights, total: sizes.iter().sum(), sizes }
    }

    /// The number of rows.
    pub fn len(&self) -> usize {
        self.rows.len()
    }

    /// At most `count` of the rows.
    pub fn sample(&self, random: &mut Random, count: usize) -> Cow<'_, Self> {
        if count >= self.len() {
            return Cow::Borrowed(self);
        }
        let chosen = random::sample(random, self.len(), count).into_iter();
        Cow::Owned(Self::from_rows(
            chosen.map(|at| (self.rows[at], self.labels[at], self.weights[at])),
        ))
    }
}
