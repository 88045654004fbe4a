//! The six scalings.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantArray, VariantNames};

use super::Summary;
use crate::table::Numbers;

/// How columns are brought to a common size. Except under `None`, a constant column becomes 0.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Hash,
    Serialize,
    Deserialize,
    Display,
    EnumString,
    VariantArray,
    VariantNames,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Scale {
    /// From 0 to 1.
    #[default]
    Minmax,
    /// Mean 0 and standard deviation 1.
    Zscore,
    /// Divided by the least power of ten that brings every size below 1.
    Decimal,
    /// Divided by the largest size.
    Max,
    /// Median 0 and interquartile range 1. Where that range is 0, the standard deviation serves.
    Robust,
    /// Left as it is.
    None,
}

/// One column's scaling: (x − offset) / divisor.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scaling {
    /// What becomes 0.
    pub offset: f64,
    /// What becomes a step of 1. It is positive.
    pub divisor: f64,
}

impl Scaling {
    /// Changes nothing.
    pub const NONE: Self = Self { offset: 0.0, divisor: 1.0 };

    /// From the file's units to the points'.
    #[inline]
    pub fn apply(self, value: f64) -> f64 {
        (value - self.offset) / self.divisor
    }

    /// From the points' units to the file's.
    pub fn undo(self, scaled: f64) -> f64 {
        scaled * self.divisor + self.offset
    }
}

impl Scale {
    pub(super) fn learn(self, numbers: Numbers, summary: &Summary) -> Scaling {
        let largest = summary.min.abs().max(summary.max.abs());
        let (offset, divisor) = match self {
            Self::None => return Scaling::NONE,
            _ if summary.min == summary.max => (summary.min, 1.0),
            Self::Minmax => (summary.min, summary.max - summary.min),
            Self::Zscore => (summary.mean, summary.deviation),
            Self::Decimal => (0.0, power_of_ten_above(largest)),
            Self::Max => (0.0, largest),
            Self::Robust => {
                let mut values: Vec<f64> = numbers.iter().filter(|x| !x.is_nan()).collect();
                let [low, median, high] = [0.25, 0.5, 0.75].map(|at| quantile(&mut values, at));
                (median, if high > low { high - low } else { summary.deviation })
            }
        };
        Scaling { offset, divisor }
    }
}

/// Goes by the decimal digits, since a logarithm rounds the wrong way near a power of ten.
fn power_of_ten_above(size: f64) -> f64 {
    let digits = format!("{size:e}");
    let exponent = digits.split_once('e').and_then(|(_, exponent)| exponent.parse::<i32>().ok());
    exponent
        .and_then(|exponent| format!("1e{}", exponent + 1).parse().ok())
        .unwrap_or(f64::INFINITY)
}

/// The value `share` of the way through `values`, interpolated as NumPy does. Reorders them.
pub(crate) fn quantile(values: &mut [f64], share: f64) -> f64 {
    let place = share * (values.len() - 1) as f64;
    let (_, &mut below, rest) = values.select_nth_unstable_by(place as usize, f64::total_cmp);
    let above = rest.iter().copied().reduce(f64::min).unwrap_or(below);
    below + (above - below) * place.fract()
}
