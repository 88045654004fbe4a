//! The quantities that clusters are compared by: numeric columns, and the shares of categories.

use centromap::analysis::Analysis;
use centromap::explain::words::{number_to, percent};
use centromap::explain::{Profile, Spread};
use serde::Serialize;

/// One quantity in each cluster. The heat map has a row for it, and the map can be coloured by it.
#[derive(Serialize)]
pub struct Measure<'a> {
    pub column: &'a str,
    /// With a category, the values are its shares.
    pub category: Option<&'a str>,
    pub feature: bool,
    pub overall: f64,
    pub deviation: f64,
    /// The least that a value is shown with.
    pub decimals: usize,
    pub values: Vec<Option<f64>>,
}

impl<'a> Measure<'a> {
    /// Features before describing columns, and among each those that separate the clusters most.
    pub fn all_of(analysis: &'a Analysis) -> Vec<Self> {
        let mut profiles: Vec<&Profile> = analysis.profiles.iter().collect();
        profiles
            .sort_by(|a, b| b.feature.cmp(&a.feature).then(b.separation.total_cmp(&a.separation)));
        profiles.into_iter().flat_map(Self::of_column).collect()
    }

    fn of_column(profile: &'a Profile) -> Vec<Self> {
        let measure = |category, overall, deviation, values: Vec<Option<f64>>| {
            let values = values.into_iter().map(|value| Some(shortened(value?, overall)));
            let (column, feature) = (profile.column.as_str(), profile.feature);
            Self {
                column,
                category,
                feature,
                overall,
                deviation,
                decimals: profile.decimals(),
                values: values.collect(),
            }
        };
        match &profile.spread {
            Spread::Numbers { mean, deviation, means } => {
                vec![measure(None, *mean, *deviation, means.clone())]
            }
            Spread::Categories { values, overall, shares } => (values
                .iter()
                .zip(overall)
                .enumerate())
            .map(|(at, (category, &share))| {
                let values = shares.iter().map(|cluster| Some(cluster[at])).collect();
                measure(Some(category.as_str()), share, (share * (1.0 - share)).sqrt(), values)
            })
            .collect(),
        }
    }

    pub fn text(&self, value: f64) -> String {
        if self.category.is_some() { percent(value) } else { number_to(value, self.decimals) }
    }

    /// How far a cluster is from the whole table, in steps from −4 to 4.
    pub fn shade(&self, cluster: usize) -> i32 {
        /// In standard deviations.
        const STEPS: [f64; 4] = [0.25, 0.6, 1.0, 1.6];
        let gap = self.values[cluster].map_or(0.0, |value| value - self.overall);
        let steps =
            STEPS.iter().filter(|&step| self.deviation > 0.0 && gap.abs() > step * self.deviation);
        steps.count() as i32 * gap.signum() as i32
    }
}

/// `value` with fewer digits: it keeps six of its own, and six of its distance from `origin`.
pub fn shortened(value: f64, origin: f64) -> f64 {
    let finest = value.abs().min((value - origin).abs());
    let decimals = 5.0 - finest.log10().floor();
    // Up to 1e22 a power of ten is exact, so the quotient is the float that prints that short.
    let unit = 10f64.powi(decimals.clamp(0.0, 22.0) as i32);
    if decimals <= 22.0 && value.abs() * unit < 1e15 {
        (value * unit).round() / unit
    } else {
        value
    }
}
