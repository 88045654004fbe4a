//! What was learnt about each feature, so that new rows can be treated as the first were.

use std::ops::Range;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Scale, Scaling, Summary};
use crate::table::limits::MAX_USED_CATEGORIES;
use crate::table::{Cells, ColumnView, Table};
use crate::{Distance, Error, Result};

/// How to turn a table's rows into points.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Recipe {
    /// The scaling that was learnt.
    pub scale: Scale,
    /// The columns that are clustered on, in the order of their dimensions.
    pub features: Vec<Feature>,
    /// The names of the columns that identify rows.
    pub ids: Vec<String>,
    /// The number of columns, if the table was a bare array.
    pub array_width: Option<usize>,
    /// The user's own spellings of a missing cell, for reading new files.
    pub missing_spellings: Vec<String>,
}

/// A column that is clustered on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Feature {
    /// The column's name.
    pub name: String,
    /// The unit that stood after each of its numbers, if one did.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unit: Option<String>,
    /// The share of its cells that were missing.
    pub missing: f64,
    /// How its cells become numbers.
    pub encoding: Encoding,
}

/// How a feature's cells become numbers. A missing cell takes the mean of the others.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Encoding {
    /// One dimension.
    Number {
        /// Its scaling.
        scaling: Scaling,
        /// The column as it was learnt from, in the file's units.
        summary: Summary,
        /// The powers of ten of a sample of its cells, by which a change of unit shows.
        magnitudes: Summary,
    },
    /// A dimension for each level. Of two levels, only the second has one.
    Category {
        /// The categories that occurred, sorted.
        levels: Vec<String>,
        /// Each one's share of the rows.
        shares: Vec<f64>,
        /// A row's value in the dimension of its own level. It is 0 in the others.
        height: f64,
    },
}

impl Feature {
    /// How many dimensions it takes.
    pub fn width(&self) -> usize {
        match &self.encoding {
            Encoding::Category { levels, .. } if levels.len() > 2 => levels.len(),
            _ => 1,
        }
    }

    fn learn(
        column: ColumnView,
        summary: Summary,
        scale: Scale,
        distance: Distance,
    ) -> Result<Self> {
        let (present, encoding) = match column.cells {
            Cells::Numbers(numbers) => {
                summary.check_finite(column)?;
                let scaling = scale.learn(numbers, &summary);
                let magnitudes = Summary::of_magnitudes(numbers);
                (summary.count, Encoding::Number { scaling, summary, magnitudes })
            }
            _ => learn_categories(column, scale, distance)?,
        };
        let missing = 1.0 - present as f64 / column.cells.len() as f64;
        let (name, unit) = (column.name.to_owned(), column.unit.map(str::to_owned));
        let feature = Self { name, unit, missing, encoding };
        if !feature.is_sound() {
            return Err(Error::Input(format!(
                "column {:?} runs from {:e} to {:e}, a range that cannot be scaled",
                column.name, summary.min, summary.max
            )));
        }
        Ok(feature)
    }

    /// Whether it can be applied: its numbers are finite and its lists fit together.
    pub(crate) fn is_sound(&self) -> bool {
        match &self.encoding {
            Encoding::Number { scaling, summary, .. } => {
                let sizes = [scaling.offset, scaling.divisor, summary.mean, summary.deviation];
                scaling.divisor > 0.0 && sizes.iter().all(|size| size.is_finite())
            }
            Encoding::Category { levels, shares, height } => {
                !levels.is_empty()
                    && levels.len() == shares.len()
                    && levels.is_sorted_by(|a, b| a < b)
                    && shares.iter().all(|share| (0.0..=1.0).contains(share))
                    && height.is_finite()
            }
        }
    }
}

/// Also gives the number of cells that are not missing.
fn learn_categories(
    column: ColumnView,
    scale: Scale,
    distance: Distance,
) -> Result<(usize, Encoding)> {
    let categories = column.cells.to_categories();
    let mut counted: Vec<(&String, usize)> =
        categories.levels.iter().zip(categories.counts()).collect();
    counted.retain(|&(_, count)| count > 0);
    if counted.len() > MAX_USED_CATEGORIES {
        return Err(Error::Input(format!(
            "column {:?} has {} categories, over the limit of {MAX_USED_CATEGORIES} for a feature; \
             leave it out with --ignore",
            column.name,
            counted.len()
        )));
    }
    counted.sort_unstable();
    let present: usize = counted.iter().map(|&(_, count)| count).sum();
    let shares: Vec<f64> =
        counted.iter().map(|&(_, count)| count as f64 / present as f64).collect();
    // Two different categories are as far apart as the ends of a min-max scaled column or, where
    // columns are scaled by their spread, far enough apart for a variance of 1.
    let chance_to_differ = 1.0 - shares.iter().map(|share| share * share).sum::<f64>();
    let apart = match scale {
        Scale::Zscore | Scale::Robust if shares.len() > 1 => (2.0 / chance_to_differ).sqrt(),
        _ => 1.0,
    };
    let unit_gap = if shares.len() > 2 && distance != Distance::Chebyshev {
        if distance == Distance::Manhattan { 2.0 } else { std::f64::consts::SQRT_2 }
    } else {
        1.0
    };
    let levels = counted.into_iter().map(|(level, _)| level.clone()).collect();
    Ok((present, Encoding::Category { levels, shares, height: apart / unit_gap }))
}

impl Recipe {
    pub(super) fn learn(
        table: &Table,
        features: &[usize],
        ids: &[usize],
        summaries: &[Summary],
        scale: Scale,
        distance: Distance,
    ) -> Result<Self> {
        let learn = |&at: &usize| Feature::learn(table.column(at), summaries[at], scale, distance);
        // Gathered first, so that the leftmost fault is the one reported.
        let features: Vec<Result<Feature>> = features.par_iter().map(learn).collect();
        Ok(Self {
            scale,
            features: features.into_iter().collect::<Result<_>>()?,
            ids: ids.iter().map(|&at| table.names()[at].clone()).collect(),
            missing_spellings: table.missing_spellings.clone(),
            array_width: table.matrix().map(|matrix| matrix.columns()),
        })
    }

    /// The number of dimensions.
    pub fn width(&self) -> usize {
        self.features.iter().map(Feature::width).sum()
    }

    /// The dimensions of each feature.
    pub fn spans(&self) -> Vec<Range<usize>> {
        let mut end = 0;
        let span = |feature: &Feature| {
            end += feature.width();
            end - feature.width()..end
        };
        self.features.iter().map(span).collect()
    }

    /// The feature of each dimension.
    pub fn feature_of_dimensions(&self) -> Vec<usize> {
        let repeated = |(at, feature): (usize, &Feature)| std::iter::repeat_n(at, feature.width());
        self.features.iter().enumerate().flat_map(repeated).collect()
    }

    /// A name for each dimension, such as `age` or `plan = basic`.
    pub fn dimension_names(&self) -> Vec<String> {
        let names = |feature: &Feature| match &feature.encoding {
            Encoding::Number { .. } => vec![feature.name.clone()],
            Encoding::Category { levels, .. } => {
                let coded = &levels[levels.len() - feature.width()..];
                coded.iter().map(|level| format!("{} = {level}", feature.name)).collect()
            }
        };
        self.features.iter().flat_map(names).collect()
    }
}
