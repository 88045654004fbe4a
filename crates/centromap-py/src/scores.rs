//! Scores of the columns and the rows of an array, against labels.

use centromap::{explain, weights};
use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;

use crate::arrays::{Rows, Weights, owned, points};
use crate::convert::choice;
use crate::runner::run;

/// Each column's score against the labels, and the number of rows if that is a sample.
#[pyfunction]
pub fn feature_scores<'py>(
    rows: Rows<'py>,
    labels: PyReadonlyArray1<'py, u32>,
    weights: Weights<'py>,
    method: &Bound<'py, PyAny>,
    seed: u64,
    threads: Option<usize>,
) -> PyResult<(Bound<'py, PyArray1<f64>>, Option<usize>)> {
    let (py, weighting) = (method.py(), choice("method", method)?);
    let (rows, labels, weights) = (rows.view(), labels.as_array().to_vec(), owned(weights));
    let scores = run(py, threads, |monitor| {
        weights::score(&points(rows, weights)?, &labels, weighting, seed, monitor)
    })?;
    Ok((scores.values.into_pyarray(py), scores.sampled_rows))
}

/// Each row's silhouette.
#[pyfunction]
pub fn silhouettes<'py>(
    rows: Rows<'py>,
    labels: PyReadonlyArray1<'py, u32>,
    weights: Weights<'py>,
    distance: &Bound<'py, PyAny>,
    threads: Option<usize>,
) -> PyResult<Bound<'py, PyArray1<f64>>> {
    let (py, distance) = (distance.py(), choice("distance", distance)?);
    let (rows, labels, weights) = (rows.view(), labels.as_array().to_vec(), owned(weights));
    let scores = run(py, threads, |monitor| {
        explain::silhouettes(&points(rows, weights)?, &labels, distance, monitor)
    })?;
    Ok(scores.into_pyarray(py))
}
