//! K-means on arrays in memory.

use centromap::kmeans::{Assigner, Start};
use centromap::{Clustering, KMeans};
use numpy::{IntoPyArray, PyArray1, PyArray2, PyReadonlyArray2};
use pyo3::prelude::*;

use crate::arrays::{Labels, Rows, Weights, label_array, matrix, owned, points};
use crate::convert::{choice, exception};
use crate::runner::{lead, lead_reporting};

/// The settings of one k-means run.
#[pyclass(frozen, module = "centromap._native")]
pub struct Settings(pub KMeans);

#[pymethods]
impl Settings {
    #[new]
    #[pyo3(signature = (*, k, distance, effort, start, random_rows, seed, restarts, max_rounds, tolerance))]
    #[expect(clippy::too_many_arguments, reason = "they are keywords in Python")]
    fn new(
        k: usize,
        distance: &Bound<PyAny>,
        effort: &Bound<PyAny>,
        start: Option<PyReadonlyArray2<f64>>,
        random_rows: bool,
        seed: u64,
        restarts: usize,
        max_rounds: usize,
        tolerance: f64,
    ) -> PyResult<Self> {
        let mut settings = KMeans::new(k);
        settings.distance = choice("distance", distance)?;
        settings.effort = choice("effort", effort)?;
        settings.start = match start {
            Some(centroids) => Start::Given(centroids.as_array().to_owned()),
            None if random_rows => Start::RandomRows,
            None => Start::Search,
        };
        Ok(Self(KMeans { seed, restarts, max_rounds, tolerance, allow_empty: true, ..settings }))
    }

    fn check_for_shards(&self) -> PyResult<()> {
        self.0.check_for_shards().map_err(exception)
    }
}

/// A finished run.
#[derive(IntoPyObject)]
pub struct Fitted<'py> {
    centroids: Bound<'py, PyArray2<f64>>,
    labels: Labels<'py>,
    sse: f64,
    rounds: usize,
    converged: bool,
    cluster_weights: Bound<'py, PyArray1<f64>>,
}

/// Clusters the rows.
#[pyfunction]
pub fn fit<'py>(
    py: Python<'py>,
    settings: &Settings,
    rows: Rows<'py>,
    weights: Weights<'py>,
    threads: Option<usize>,
    listener: Option<Py<PyAny>>,
    mapped: bool,
) -> PyResult<Fitted<'py>> {
    let (rows, weights) = (rows.view(), owned(weights));
    let mut settings = settings.0.clone();
    if mapped {
        settings.cache_bytes = KMeans::MAPPED_CACHE_BYTES;
    }
    let (cluster_weights, clustering) = lead_reporting(py, threads, listener, |monitor| {
        let points = points(rows, weights)?;
        let clustering = settings.fit_watched(&points, monitor)?;
        Ok((clustering.weights(&points), clustering))
    })?;
    let Clustering { centroids, labels, sse, rounds, converged, .. } = clustering;
    Ok(Fitted {
        centroids: centroids.into_pyarray(py),
        labels: label_array(py, labels),
        cluster_weights: cluster_weights.into_pyarray(py),
        sse,
        rounds,
        converged,
    })
}

/// The nearest centroid of each row.
#[pyfunction]
pub fn labels<'py>(
    centroids: PyReadonlyArray2<'py, f64>,
    distance: &Bound<'py, PyAny>,
    rows: Rows<'py>,
    threads: Option<usize>,
) -> PyResult<Labels<'py>> {
    let (py, distance) = (distance.py(), choice("distance", distance)?);
    let (centroids, rows) = (centroids.as_array(), rows.view());
    let labels = lead(py, threads, |monitor| {
        Assigner::new(centroids, distance)?.labels(&matrix(rows), monitor)
    })?;
    Ok(label_array(py, labels))
}

/// The distance from each row to each centroid.
#[pyfunction]
pub fn distances<'py>(
    centroids: PyReadonlyArray2<'py, f64>,
    distance: &Bound<'py, PyAny>,
    rows: Rows<'py>,
    threads: Option<usize>,
) -> PyResult<Bound<'py, PyArray2<f64>>> {
    let (py, distance) = (distance.py(), choice("distance", distance)?);
    let (centroids, rows) = (centroids.as_array(), rows.view());
    let distances = lead(py, threads, |monitor| {
        Assigner::new(centroids, distance)?.distances(&matrix(rows), monitor)
    })?;
    Ok(distances.into_pyarray(py))
}

/// The weighted sum of squared distances from the rows to their nearest centroids.
#[pyfunction]
pub fn sse<'py>(
    centroids: PyReadonlyArray2<'py, f64>,
    distance: &Bound<'py, PyAny>,
    rows: Rows<'py>,
    weights: Weights<'py>,
    threads: Option<usize>,
) -> PyResult<f64> {
    let (py, distance) = (distance.py(), choice("distance", distance)?);
    let (centroids, rows, weights) = (centroids.as_array(), rows.view(), owned(weights));
    lead(py, threads, |monitor| {
        let rows = points(rows, weights)?;
        Ok(Assigner::new(centroids, distance)?.labels_and_sse(&rows, monitor)?.1)
    })
}
