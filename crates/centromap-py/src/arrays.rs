//! NumPy arrays in and out, without copies.

use centromap::{Matrix, MatrixView, Points};
use numpy::{IntoPyArray, PyArray1, PyArray2, PyReadonlyArray1, PyReadonlyArray2};
use pyo3::prelude::*;

/// A borrowed array of either float type. The Python side sees to it that it is aligned.
pub enum Rows<'py> {
    F32(PyReadonlyArray2<'py, f32>),
    F64(PyReadonlyArray2<'py, f64>),
}

impl<'py> FromPyObject<'_, 'py> for Rows<'py> {
    type Error = PyErr;

    // A derived version would build a Python exception for each variant that it passes over.
    fn extract(array: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        if array.is_instance_of::<PyArray2<f32>>() {
            array.extract().map(Self::F32)
        } else {
            array.extract().map(Self::F64)
        }
    }
}

impl Rows<'_> {
    /// A view that other threads may read.
    pub fn view(&self) -> MatrixView<'_> {
        match self {
            Self::F32(array) => MatrixView::F32(array.as_array()),
            Self::F64(array) => MatrixView::F64(array.as_array()),
        }
    }
}

/// Borrows the rows, unchecked.
pub fn matrix(view: MatrixView<'_>) -> Matrix<'_> {
    match view {
        MatrixView::F32(view) => view.into(),
        MatrixView::F64(view) => view.into(),
    }
}

/// Optional row weights.
pub type Weights<'py> = Option<PyReadonlyArray1<'py, f64>>;

/// A copy that other threads may own.
pub fn owned(weights: Weights<'_>) -> Option<Vec<f64>> {
    weights.map(|weights| weights.as_array().to_vec())
}

/// Borrows the rows, and checks them and their weights.
pub fn points(view: MatrixView<'_>, weights: Option<Vec<f64>>) -> centromap::Result<Points<'_>> {
    let points = Points::new(matrix(view))?;
    match weights {
        Some(weights) => points.with_weights(weights),
        None => Ok(points),
    }
}

/// Labels in scikit-learn's type.
pub type Labels<'py> = Bound<'py, PyArray1<i32>>;

/// Hands labels over to NumPy, in the memory that they already have.
pub fn label_array(py: Python<'_>, labels: Vec<u32>) -> Labels<'_> {
    labels.into_iter().map(u32::cast_signed).collect::<Vec<_>>().into_pyarray(py)
}

/// Labels, with -1 for a row that has none.
pub fn optional_labels(py: Python<'_>, labels: impl Iterator<Item = Option<u32>>) -> Labels<'_> {
    PyArray1::from_iter(py, labels.map(|label| label.map_or(-1, u32::cast_signed)))
}
