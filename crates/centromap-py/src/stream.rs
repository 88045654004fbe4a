//! K-means on batches.

use centromap::stream;
use numpy::{IntoPyArray, PyArray2, PyReadonlyArray2};
use pyo3::prelude::*;

use crate::arrays::{Labels, Rows, Weights, label_array, owned, points};
use crate::convert::{choice, exception, from_json, to_json};
use crate::kmeans::Settings;
use crate::runner::lead;

/// What has been learnt from the batches so far. It is pickled as JSON.
#[pyclass(module = "centromap._native")]
pub struct Stream(stream::Stream);

#[pymethods]
impl Stream {
    #[new]
    fn new(json: &str) -> PyResult<Self> {
        from_json(json).map(Self)
    }

    fn __getnewargs__(&self) -> PyResult<(String,)> {
        Ok((to_json(&self.0)?,))
    }

    #[staticmethod]
    fn check_distance(distance: &Bound<PyAny>) -> PyResult<()> {
        stream::Stream::check_distance(choice("distance", distance)?).map_err(exception)
    }

    #[staticmethod]
    fn after(
        settings: &Settings,
        centroids: PyReadonlyArray2<f64>,
        weights: Vec<f64>,
        sse: f64,
    ) -> PyResult<Self> {
        let stream = stream::Stream::after(&settings.0, centroids.as_array(), &weights, sse);
        stream.map(Self).map_err(exception)
    }

    /// The new centroids, and the batch's labels and SSE.
    fn learn<'py>(
        &mut self,
        py: Python<'py>,
        rows: Rows<'py>,
        weights: Weights<'py>,
        threads: Option<usize>,
    ) -> PyResult<(Bound<'py, PyArray2<f64>>, Labels<'py>, f64)> {
        let (rows, weights) = (rows.view(), owned(weights));
        let batch = lead(py, threads, |monitor| self.0.learn(&points(rows, weights)?, monitor))?;
        Ok((self.0.centroids().into_pyarray(py), label_array(py, batch.labels), batch.sse))
    }
}
