//! Columns as the scores see them, whether they come from a table or from points.

use std::ops::Range;

use crate::{Error, Points, Result};

/// One column's cells. NaN is a missing cell.
pub(super) struct Feature {
    /// Numbers, or the codes of categories.
    pub cells: Vec<f64>,
    /// How many categories there can be, if the column is nominal.
    pub categories: Option<usize>,
}

impl Feature {
    /// The lowest and the highest cell, unless the column is constant or empty.
    pub fn range(&self) -> Option<(f64, f64)> {
        let widen = |(low, high): (f64, f64), &cell: &f64| (low.min(cell), high.max(cell));
        let (low, high) = self.cells.iter().fold((f64::INFINITY, f64::NEG_INFINITY), widen);
        (low < high).then_some((low, high))
    }

    /// The cells rescaled to run from 0 to 1. Missing cells stay missing.
    pub fn normalised(&self) -> Vec<f64> {
        let Some((low, high)) = self.range() else {
            return self.cells.iter().map(|cell| cell * 0.0).collect();
        };
        // Halving is exact, and keeps the widest ranges finite.
        let shrink = if (high - low).is_finite() { 1.0 } else { 0.5 };
        let (low, span) = (low * shrink, high * shrink - low * shrink);
        self.cells.iter().map(|cell| (cell * shrink - low) / span).collect()
    }
}

/// Columns that are copied out one at a time, so that a large table is never held twice.
pub(super) trait Source: Sync {
    /// The number of columns.
    fn columns(&self) -> usize;

    /// The given rows of one column.
    fn read(&self, column: usize, rows: &[usize]) -> Feature;
}

/// Points, with each category's indicators read back as one nominal column.
pub(super) struct PointColumns<'p, 'a> {
    points: &'p Points<'a>,
    features: Vec<Range<usize>>,
}

impl<'p, 'a> PointColumns<'p, 'a> {
    /// `sources` is as in [`cluster`](super::cluster).
    pub fn new(points: &'p Points<'a>, sources: &[usize]) -> Result<Self> {
        let count = points.columns();
        if !sources.is_empty() && sources.len() != count {
            return Err(Error::Usage(format!("{count} features have {} sources", sources.len())));
        }
        let mut features: Vec<Range<usize>> = Vec::new();
        for feature in 0..count {
            match features.last_mut() {
                Some(last) if !sources.is_empty() && sources[last.start] == sources[feature] => {
                    last.end += 1;
                }
                _ => features.push(feature..feature + 1),
            }
        }
        Ok(Self { points, features })
    }

    /// Repeats each column's score for each of its features.
    pub fn for_each_feature(&self, scores: &[f64]) -> Vec<f64> {
        let repeat = |(features, &score): (&Range<usize>, _)| features.clone().map(move |_| score);
        self.features.iter().zip(scores).flat_map(repeat).collect()
    }
}

impl Source for PointColumns<'_, '_> {
    fn columns(&self) -> usize {
        self.features.len()
    }

    fn read(&self, column: usize, rows: &[usize]) -> Feature {
        let features = &self.features[column];
        if features.len() == 1 {
            let cells = rows.iter().map(|&row| self.points.get(row, features.start)).collect();
            return Feature { cells, categories: None };
        }
        let category = |&row: &usize| {
            let indicator = |feature: &usize| self.points.get(row, *feature);
            let set = features.clone().max_by(|a, b| indicator(a).total_cmp(&indicator(b)));
            set.map_or(f64::NAN, |feature| (feature - features.start) as f64)
        };
        Feature { cells: rows.iter().map(category).collect(), categories: Some(features.len()) }
    }
}
