//! The count, range, mean and spread of every numeric column, in one pass over the table.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::table::{ColumnView, Numbers, Table};
use crate::{Error, Monitor, Result};

/// Rows summed at a time. Fixed, so that neither threads nor the file's format change a bit.
const BLOCK_ROWS: usize = 4096;
/// Neighbouring columns of a bare array share cache lines, so one task takes several.
const BLOCK_COLUMNS: usize = 32;
const LANES: usize = 4;
const MAGNITUDE_SAMPLE: usize = 512;

/// The cells of a numeric column that are not missing. All is 0 if there are none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    /// How many there are.
    pub count: usize,
    /// The smallest.
    pub min: f64,
    /// The largest.
    pub max: f64,
    /// Their mean.
    pub mean: f64,
    /// Their standard deviation, as a population.
    pub deviation: f64,
}

impl Summary {
    /// Summarises a few thousand cells.
    pub(crate) fn of(values: &[f64]) -> Self {
        let (mut low, mut high) = ([f64::INFINITY; LANES], [f64::NEG_INFINITY; LANES]);
        in_lanes(values, |lane, x| {
            low[lane] = if x < low[lane] { x } else { low[lane] };
            high[lane] = if x > high[lane] { x } else { high[lane] };
        });
        let min = low.into_iter().fold(f64::INFINITY, f64::min);
        let max = high.into_iter().fold(f64::NEG_INFINITY, f64::max);
        if min > max {
            return Self::default();
        }
        // Measuring in a power of two near the range is exact, and keeps squares in range.
        let unit = f64::from_bits((max - min).to_bits() & f64::INFINITY.to_bits());
        let unit = unit.clamp(f64::MIN_POSITIVE, 1.0 / f64::MIN_POSITIVE);
        let per_unit = 1.0 / unit;
        let [mut counts, mut sums, mut squares] = [[0.0; LANES]; 3];
        in_lanes(values, |lane, x| {
            let above = if x.is_nan() { 0.0 } else { (x - min) * per_unit };
            counts[lane] += if x.is_nan() { 0.0 } else { 1.0 };
            sums[lane] += above;
            squares[lane] += above * above;
        });
        let [count, sum, square] = [counts, sums, squares].map(|lanes| lanes.iter().sum::<f64>());
        let deviation = (square / count - (sum / count).powi(2)).max(0.0).sqrt() * unit;
        Self { count: count as usize, min, max, mean: min + sum / count * unit, deviation }
    }

    /// Summarises log₁₀ |x| over evenly spaced rows, leaving out zeros.
    pub(crate) fn of_magnitudes(numbers: Numbers) -> Self {
        let rows = (0..numbers.len()).step_by(numbers.len().div_ceil(MAGNITUDE_SAMPLE).max(1));
        let logs = rows.map(|row| numbers.get(row).abs().log10()).filter(|log| log.is_finite());
        Self::of(&logs.collect::<Vec<_>>())
    }

    /// Refuses the column that this summarises if it holds infinity.
    pub(crate) fn check_finite(&self, column: ColumnView) -> Result<()> {
        let suspect =
            column.cells.numbers().filter(|_| self.min.is_infinite() || self.max.is_infinite());
        match suspect.and_then(|numbers| numbers.iter().position(f64::is_infinite)) {
            Some(row) => Err(Error::Input(format!(
                "column {:?} holds infinity in data row {}",
                column.name,
                row + 1
            ))),
            None => Ok(()),
        }
    }

    /// The summary of both sets of cells together.
    pub(crate) fn merge(self, other: Self) -> Self {
        if self.count == 0 || other.count == 0 {
            return if self.count == 0 { other } else { self };
        }
        let count = self.count + other.count;
        let (ours, theirs) = (self.count as f64 / count as f64, other.count as f64 / count as f64);
        let gap = other.mean - self.mean;
        let within = (self.deviation * ours.sqrt()).hypot(other.deviation * theirs.sqrt());
        Self {
            count,
            min: self.min.min(other.min),
            max: self.max.max(other.max),
            mean: self.mean + gap * theirs,
            deviation: within.hypot(gap * (ours * theirs).sqrt()),
        }
    }
}

/// Deals values out to independent accumulators, which the compiler turns into SIMD.
#[inline]
fn in_lanes(values: &[f64], mut take: impl FnMut(usize, f64)) {
    let (groups, rest) = values.as_chunks::<LANES>();
    for group in groups {
        (0..LANES).for_each(|lane| take(lane, group[lane]));
    }
    rest.iter().enumerate().for_each(|(lane, &x)| take(lane, x));
}

/// A summary for each column. Those that are not numeric get an empty one.
pub(super) fn of_table(table: &Table, monitor: &dyn Monitor) -> Result<Vec<Summary>> {
    of_columns(table, &(0..table.width()).collect::<Vec<_>>(), monitor)
}

/// A summary for each of the given columns.
pub(crate) fn of_columns(
    table: &Table,
    columns: &[usize],
    monitor: &dyn Monitor,
) -> Result<Vec<Summary>> {
    let of_block = |block: usize| {
        monitor.check()?;
        let rows = block * BLOCK_ROWS..table.rows().min((block + 1) * BLOCK_ROWS);
        let of_column = |&at: &usize| {
            let numbers = table.column(at).cells.numbers();
            numbers.map(|numbers| Summary::of(&numbers.slice(rows.clone()))).unwrap_or_default()
        };
        Ok(columns.par_iter().with_min_len(BLOCK_COLUMNS).map(of_column).collect())
    };
    let blocks = (0..table.rows().div_ceil(BLOCK_ROWS)).into_par_iter().map(of_block);
    let blocks: Vec<Vec<Summary>> = blocks.collect::<Result<_>>()?;
    let merged =
        |at: usize| blocks.iter().fold(Summary::default(), |all, block| all.merge(block[at]));
    Ok((0..columns.len()).map(merged).collect())
}
