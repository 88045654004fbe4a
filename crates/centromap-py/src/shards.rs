//! K-means on shards. Questions and answers travel as bytes, which Python carries but never reads.

use centromap::Error;
use centromap::kmeans::Extents;
use centromap::stream::{Answer, Question, Sample, ShardedFit, sample};
use numpy::{IntoPyArray, PyArray1, PyArray2, PyReadonlyArray2};
use pyo3::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::arrays::{Rows, Weights, owned, points};
use crate::convert::exception;
use crate::kmeans::Settings;
use crate::runner::lead;

fn pack(message: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(message).expect("every length is known")
}

fn unpack<T: DeserializeOwned>(bytes: &[u8]) -> centromap::Result<T> {
    postcard::from_bytes(bytes).map_err(|cause| {
        Error::Input(format!("do all workers have the same version of centromap? {cause}"))
    })
}

/// What the first pass finds in one shard.
#[derive(IntoPyObject)]
pub struct Survey<'py> {
    extents: Vec<u8>,
    sampled: Bound<'py, PyArray1<usize>>,
    weights: Bound<'py, PyArray1<f64>>,
}

/// Checks a shard and samples it.
#[pyfunction]
#[expect(clippy::too_many_arguments, reason = "they are keywords in Python")]
pub fn survey<'py>(
    py: Python<'py>,
    rows: Rows<'py>,
    weights: Weights<'py>,
    first_row: u64,
    threads: Option<usize>,
    total_rows: u64,
    k: usize,
    seed: u64,
) -> PyResult<Survey<'py>> {
    let (rows, weights) = (rows.view(), owned(weights));
    let (extents, Sample { rows, weights }) = lead(py, threads, |monitor| {
        let shard = points(rows, weights)?;
        Ok((shard.extents(), sample(&shard, first_row, total_rows, k, seed, monitor)?))
    })?;
    Ok(Survey {
        extents: pack(&extents),
        sampled: rows.into_pyarray(py),
        weights: weights.into_pyarray(py),
    })
}

/// One shard's answer.
#[pyfunction]
pub fn answer(
    py: Python<'_>,
    rows: Rows,
    weights: Weights,
    first_row: u64,
    threads: Option<usize>,
    question: &[u8],
) -> PyResult<Vec<u8>> {
    let (rows, weights) = (rows.view(), owned(weights));
    lead(py, threads, |monitor| {
        let question: Question = unpack(question)?;
        Ok(pack(&question.answer(&points(rows, weights)?, first_row, monitor)?))
    })
}

/// Two answers as one.
#[pyfunction]
pub fn merge(py: Python<'_>, first: &[u8], second: &[u8]) -> PyResult<Vec<u8>> {
    py.detach(|| Ok(pack(&unpack::<Answer>(first)?.merge(unpack(second)?)?))).map_err(exception)
}

/// A finished run on shards.
#[derive(IntoPyObject)]
pub struct Finished<'py> {
    centroids: Bound<'py, PyArray2<f64>>,
    sse: f64,
    rounds: usize,
    converged: bool,
    cluster_weights: Bound<'py, PyArray1<f64>>,
}

/// Runs the rounds on the caller's thread, since `ask` may itself need the pool.
#[pyfunction]
pub fn fit_shards<'py>(
    settings: &Settings,
    start: PyReadonlyArray2<'py, f64>,
    extents: Vec<Vec<u8>>,
    ask: &Bound<'py, PyAny>,
) -> PyResult<Finished<'py>> {
    let extents: centromap::Result<Vec<Extents>> = extents.iter().map(|one| unpack(one)).collect();
    let extents = extents.map_err(exception)?.into_iter().reduce(Extents::merge);
    let extents = extents.ok_or_else(|| exception(Error::Input("there are no rows".into())))?;
    let mut raised = None;
    let mut pass = |question: &Question| {
        let answer = ask.call1((pack(question),)).and_then(|answer| answer.extract::<Vec<u8>>());
        unpack(&answer.map_err(|error| {
            raised = Some(error);
            Error::Cancelled
        })?)
    };
    let fit = settings.0.fit_shards(start.as_array(), extents, &mut pass, &());
    let ShardedFit { outcome, sse, weights } =
        fit.map_err(|error| raised.unwrap_or_else(|| exception(error)))?;
    Ok(Finished {
        centroids: outcome.centroids.into_pyarray(ask.py()),
        sse,
        rounds: outcome.rounds,
        converged: outcome.converged,
        cluster_weights: weights.into_pyarray(ask.py()),
    })
}
