//! The four distances.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantArray, VariantNames};

/// How far apart two rows are.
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
pub enum Distance {
    /// The straight line. Centroids are means.
    #[default]
    Euclidean,
    /// The sum of absolute differences. Centroids are medians.
    Manhattan,
    /// The largest absolute difference. Centroids are means.
    Chebyshev,
    /// One minus the cosine of the angle. Centroids are mean directions, of length 1.
    Cosine,
}

impl Distance {
    /// The distance between two rows of equal length.
    pub fn between(self, a: &[f64], b: &[f64]) -> f64 {
        let gaps = a.iter().zip(b).map(|(a, b)| (a - b).abs());
        let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
        match self {
            Self::Euclidean => gaps.map(|gap| gap * gap).sum::<f64>().sqrt(),
            Self::Manhattan => gaps.sum(),
            Self::Chebyshev => gaps.fold(0.0, f64::max),
            Self::Cosine => {
                (1.0 - dot(a, b) / (dot(a, a) * dot(b, b)).sqrt().max(f64::MIN_POSITIVE)).max(0.0)
            }
        }
    }
}
