//! The four distances.

use centromap_kernels::{Metric, Rows, exact};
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
    /// A row of zeros is at distance 1 from everything.
    Cosine,
}

impl Distance {
    /// The distance between two rows of equal length.
    ///
    /// ```
    /// # use centromap::Distance;
    /// assert_eq!(Distance::Euclidean.between(&[0.0, 0.0], &[3.0, 4.0]), 5.0);
    /// assert_eq!(Distance::Manhattan.between(&[0.0, 0.0], &[3.0, 4.0]), 7.0);
    /// ```
    pub fn between(self, a: &[f64], b: &[f64]) -> f64 {
        if self != Self::Cosine {
            return self.of_cost(exact::cost(self.metric(), a, b));
        }
        let (mut a, mut b) = (a.to_vec(), b.to_vec());
        let directed = normalise(&mut a) && normalise(&mut b);
        if directed { self.of_cost(exact::cost(Metric::Squared, &a, &b)) } else { 1.0 }
    }

    /// What the kernels minimise. Cosine is Euclidean on rows of length 1.
    pub(crate) fn metric(self) -> Metric {
        match self {
            Self::Euclidean | Self::Cosine => Metric::Squared,
            Self::Manhattan => Metric::Manhattan,
            Self::Chebyshev => Metric::Chebyshev,
        }
    }

    /// Roughly how many Euclidean rounds one round is worth on a small table, for budgets.
    pub(crate) fn round_cost(self) -> usize {
        if self == Self::Manhattan { 3 } else { 1 }
    }

    /// The distance that a cost in [`Self::metric`] stands for.
    #[inline]
    pub(crate) fn of_cost(self, cost: f64) -> f64 {
        if self == Self::Cosine { cost / 2.0 } else { self.metric().length(cost) }
    }

    /// The square of that distance.
    #[inline]
    pub(crate) fn square_of_cost(self, cost: f64) -> f64 {
        if self == Self::Euclidean { cost } else { self.of_cost(cost) * self.of_cost(cost) }
    }
}

/// Scales a vector to length 1, or returns false if it is all zeros.
pub(crate) fn normalise(vector: &mut [f64]) -> bool {
    let mut factor = [0.0];
    exact::inverse_lengths(&Rows::plain(vector, vector.len().max(1)), 0, &mut factor);
    // Leaving unit vectors alone keeps fitted centroids the same to the bit wherever they are used.
    if (factor[0] - 1.0).abs() > 1e-14 {
        vector.iter_mut().for_each(|value| *value *= factor[0]);
    }
    factor[0] != 0.0
}
