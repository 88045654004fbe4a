//! Averages over the datasets. Whatever lacks a result on one of them is left out of an average,
//! so that all entries stand on the same datasets.

use indexmap::IndexMap;

use super::DatasetResult;
use crate::classes::Agreement;
use crate::layout::Method;
use crate::weights::Weighting;

pub(super) fn mean_classes(datasets: &[DatasetResult]) -> IndexMap<Weighting, Agreement> {
    let scores = |dataset: &DatasetResult| -> IndexMap<Weighting, Agreement> {
        let clusterings = dataset.clusterings().into_iter();
        clusterings.filter_map(|(weighting, result)| Some((weighting, result.classes?))).collect()
    };
    let scored: Vec<_> = datasets.iter().map(scores).filter(|scores| !scores.is_empty()).collect();
    let mean = |&weighting: &Weighting| {
        let all: Option<Vec<_>> =
            scored.iter().map(|scores| scores.get(&weighting).copied()).collect();
        Some((weighting, Agreement::mean(&all?)?))
    };
    scored.first().into_iter().flat_map(IndexMap::keys).filter_map(mean).collect()
}

/// Any map of two clusters has a DBM2 of 0, so those datasets say nothing.
pub(super) fn compatibility(datasets: &[DatasetResult]) -> IndexMap<Method, f64> {
    let counted: Vec<&DatasetResult> = datasets.iter().filter(|dataset| dataset.k >= 3).collect();
    let everywhere = |&method: &Method| {
        let all = counted.iter().map(|dataset| dataset.methods.get(&method)?.dbm2);
        Some((method, all.collect::<Option<Vec<f64>>>()?))
    };
    let methods = counted.first().into_iter().flat_map(|dataset| dataset.methods.keys());
    let dbm2: IndexMap<Method, Vec<f64>> = methods.filter_map(everywhere).collect();
    let points = |(dataset, &own): (usize, &f64)| {
        let rivals = dbm2.values().map(|all| all[dataset]);
        let (best, worst) = (rivals.clone().fold(own, f64::min), rivals.fold(own, f64::max));
        if worst > best { 100.0 * ((worst - own) / (worst - best)) } else { 100.0 }
    };
    let mean = |own: &[f64]| own.iter().enumerate().map(points).sum::<f64>() / own.len() as f64;
    dbm2.iter().map(|(&method, own)| (method, mean(own))).collect()
}
