//! Information gain and gain ratio (sections 5.2.2 and 5.2.3 of the paper).

use super::classes::Classes;
use super::crosstab::{Crosstab, weight_of};
use super::discretise::discretise;
use super::feature::Feature;
use crate::{Monitor, Result};

/// What a feature's bins or categories tell about the class.
#[derive(Clone, Copy, Default)]
pub(super) struct Information {
    /// In bits.
    pub gain: f64,
    /// The gain over the entropy of the bins, which discounts features with many of them.
    pub ratio: f64,
}

/// x log₂ x, the term that every entropy is a sum of.
pub(super) fn x_log_x(x: f64) -> f64 {
    if x > 0.0 { x * x.log2() } else { 0.0 }
}

/// Both scores. Rows with a missing cell are spread over the bins by bin size.
pub(super) fn of(
    feature: &Feature,
    classes: &Classes,
    monitor: &dyn Monitor,
) -> Result<Information> {
    let mut table = Crosstab::new(feature.cells.iter().copied(), classes);
    if feature.categories.is_none() {
        table = discretise(table, monitor)?;
    }
    if table.values().nth(1).is_none() {
        return Ok(Information::default());
    }
    let (total, present) = (classes.total, weight_of(&table.counts));
    let entropy = |sizes: &[f64]| -sizes.iter().map(|size| x_log_x(size / total)).sum::<f64>();
    let (mut of_bins, mut joint) = (0.0, 0.0);
    for counts in table.values() {
        let share = weight_of(counts) / present;
        of_bins -= x_log_x(share);
        for count in counts {
            let spread = share * table.missing[count.class as usize];
            joint -= x_log_x((count.weight + spread) / total) - x_log_x(spread / total);
        }
    }
    // The spread rows alone fill every cell of the table, with an entropy that has a closed form.
    joint += entropy(&table.missing) + of_bins * table.missing.iter().sum::<f64>() / total;
    let gain = (entropy(&classes.sizes) + of_bins - joint).max(0.0);
    Ok(Information { gain, ratio: if of_bins > 0.0 { gain / of_bins } else { 0.0 } })
}
