//! The eleven ways to make a map.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantArray, VariantNames};

use crate::weights::Weighting;

/// How centroids are given their cells.
///
/// The first three search for the truest map by one measure each. The other eight are those of
/// Doğan et al. (2018), <https://doi.org/10.1155/2018/9253295>.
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
pub enum Method {
    /// The least stress: every distance as true as the grid allows.
    #[default]
    Distances,
    /// Keeps each cluster beside its nearest, which reads best at large k.
    Neighbours,
    /// The least DBM2, the paper's own score.
    Dbm2,
    /// A self-organising map trained on the centroids.
    Ks,
    /// The rows' first two principal components.
    Kp,
    /// The two features with the highest information gain.
    B2fm,
    /// A quantum-inspired genetic search on DBM2.
    Kq,
    /// The top feature against the rest, weighted by correlation.
    Wmc,
    /// The top feature against the rest, weighted by gain ratio.
    Wmg,
    /// The top feature against the rest, weighted by information gain.
    Wmi,
    /// The top feature against the rest, weighted by ReliefF.
    Wmr,
}

impl Method {
    /// The paper's eight methods, in its order.
    pub const PAPER: [Self; 8] =
        [Self::Ks, Self::Kp, Self::B2fm, Self::Kq, Self::Wmc, Self::Wmg, Self::Wmi, Self::Wmr];

    /// The feature weights that the method implies.
    pub fn weighting(self) -> Weighting {
        match self {
            Self::Wmc => Weighting::Correlation,
            Self::Wmg => Weighting::GainRatio,
            Self::Wmi => Weighting::InfoGain,
            Self::Wmr => Weighting::Relief,
            _ => Weighting::None,
        }
    }

    /// Whether this is one of the paper's eight.
    pub fn is_from_paper(self) -> bool {
        Self::PAPER.contains(&self)
    }
}
