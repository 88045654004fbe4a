//! Feature scores, and k-means weighted by them (Doğan et al. 2018, section 5.2).

mod classes;
mod correlation;
mod crosstab;
mod discretise;
mod feature;
mod information;
mod rank;
mod relief;
mod weighted;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantArray, VariantNames};

pub use rank::{ColumnScores, Ranking, rank};
pub(crate) use weighted::recluster;
pub use weighted::{Weighted, Weights, cluster};

use crate::{Error, Monitor, Points, Result, random};
use classes::Classes;
use feature::{Feature, PointColumns, Source};

/// The most cells that are scored. A larger table gives a sample of its rows.
const MAX_CELLS: usize = 100_000_000;

/// The random stream that picks samples.
const SAMPLING: u64 = 0x5C0E;

/// Which score decides how much each feature counts.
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
pub enum Weighting {
    /// Every feature counts the same.
    #[default]
    None,
    /// Pearson's correlation with membership of each group.
    Correlation,
    /// Information gain over the entropy of the feature's bins.
    GainRatio,
    /// The bits that the feature tells about the group.
    InfoGain,
    /// ReliefF: how much more the feature differs between near rows of different groups than of one.
    Relief,
}

/// One score for each feature. Higher is more telling.
#[derive(Clone, Debug, PartialEq)]
pub struct Scores {
    /// The raw scores.
    pub values: Vec<f64>,
    /// How many rows they rest on, where that is a sample.
    pub sampled_rows: Option<usize>,
}

/// Scores each column of `points`, as a number, against one label a row.
///
/// The scores are those of Weka's attribute evaluators at their defaults. They do not depend on
/// how the labels are numbered, and a constant column scores 0. `seed` picks the rows where the
/// table is too large to score whole. [`Weighting::None`] scores every column 1.
///
/// ```
/// use centromap::weights::{Weighting, score};
/// use centromap::{Points, ndarray::array};
///
/// let points = Points::new(array![[0.0, 5.0], [0.0, 7.0], [1.0, 5.0], [1.0, 7.0]])?;
/// let scores = score(&points, &[0, 0, 1, 1], Weighting::InfoGain, 0, &())?;
/// assert_eq!(scores.values, [1.0, 0.0]);
/// # Ok::<(), centromap::Error>(())
/// ```
pub fn score(
    points: &Points,
    labels: &[u32],
    weighting: Weighting,
    seed: u64,
    monitor: &dyn Monitor,
) -> Result<Scores> {
    score_by_source(points, &[], labels, weighting, seed, monitor)
}

/// [`score`], with the indicators of a category scored as the one column that they stand for.
pub(crate) fn score_by_source(
    points: &Points,
    sources: &[usize],
    labels: &[u32],
    weighting: Weighting,
    seed: u64,
    monitor: &dyn Monitor,
) -> Result<Scores> {
    if labels.len() != points.rows() {
        return Err(Error::Input(format!("{} rows have {} labels", points.rows(), labels.len())));
    }
    let columns = PointColumns::new(points, sources)?;
    let classes = Classes::new(labels.iter().copied().enumerate(), points.weights());
    let scores = score_source(&columns, &classes, weighting, seed, monitor)?;
    Ok(Scores { values: columns.for_each_feature(&scores.values), ..scores })
}

fn score_source(
    source: &dyn Source,
    classes: &Classes,
    weighting: Weighting,
    seed: u64,
    monitor: &dyn Monitor,
) -> Result<Scores> {
    let measure = |feature: &Feature, classes: &Classes| match weighting {
        Weighting::Correlation => Ok(correlation::score(feature, classes)),
        Weighting::GainRatio => Ok(information::of(feature, classes, monitor)?.ratio),
        _ => Ok(information::of(feature, classes, monitor)?.gain),
    };
    let (values, rows) = match weighting {
        Weighting::None => (vec![1.0; source.columns()], classes.len()),
        Weighting::Relief => relief::scores(source, classes, seed, monitor)?,
        _ => measure_columns(source, classes, seed, monitor, measure)?,
    };
    Ok(Scores { values, sampled_rows: (rows < classes.len()).then_some(rows) })
}

/// Measures each column on its own, and says on how many rows.
fn measure_columns<T: Send>(
    source: &dyn Source,
    classes: &Classes,
    seed: u64,
    monitor: &dyn Monitor,
    measure: impl Fn(&Feature, &Classes) -> Result<T> + Sync,
) -> Result<(Vec<T>, usize)> {
    monitor.step("scoring columns", 0, 0)?;
    let most_rows = MAX_CELLS / source.columns().max(1);
    let classes = classes.sample(&mut random::stream(seed, SAMPLING), most_rows);
    let one = |column| {
        monitor.check()?;
        measure(&source.read(column, &classes.rows), &classes)
    };
    let measures = (0..source.columns()).into_par_iter().map(one).collect::<Result<_>>()?;
    Ok((measures, classes.len()))
}
