//! Rows of numbers, borrowed or owned, in either float type.

use centromap_kernels::{Rows, Values};
use ndarray::{Array2, ArrayBase, ArrayView2, Axis, CowArray, CowRepr, Ix2};

/// A rows × columns array in row-major order. Its values have not been checked.
///
/// Make one with `.into()` from an array or a view; only other memory orders are copied.
#[derive(Clone, Debug)]
pub struct Matrix<'a>(Storage<'a>);

/// Spelt out, since the alias `CowArray` would make the lifetime invariant.
#[derive(Clone, Debug)]
enum Storage<'a> {
    F32(ArrayBase<CowRepr<'a, f32>, Ix2, f32>),
    F64(ArrayBase<CowRepr<'a, f64>, Ix2, f64>),
}

/// A view of a [`Matrix`] in its own float type. It is always in standard layout.
#[derive(Clone, Copy, Debug)]
pub enum MatrixView<'a> {
    /// Single precision.
    F32(ArrayView2<'a, f32>),
    /// Double precision.
    F64(ArrayView2<'a, f64>),
}

fn row_major<T: Clone>(array: CowArray<'_, T, Ix2>) -> CowArray<'_, T, Ix2> {
    if array.is_standard_layout() { array } else { array.as_standard_layout().into_owned().into() }
}

macro_rules! matrix_from {
    ($($source:ty => $variant:ident),*) => {$(
        impl<'a> From<$source> for Matrix<'a> {
            fn from(array: $source) -> Self {
                Self(Storage::$variant(row_major(array.into())))
            }
        }
    )*};
}
matrix_from!(Array2<f32> => F32, Array2<f64> => F64, ArrayView2<'a, f32> => F32, ArrayView2<'a, f64> => F64);

impl Matrix<'_> {
    /// The values, in their own type.
    pub fn view(&self) -> MatrixView<'_> {
        match &self.0 {
            Storage::F32(array) => MatrixView::F32(array.view()),
            Storage::F64(array) => MatrixView::F64(array.view()),
        }
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.shape().0
    }

    /// The number of columns.
    pub fn columns(&self) -> usize {
        self.shape().1
    }

    fn shape(&self) -> (usize, usize) {
        match &self.0 {
            Storage::F32(array) => array.dim(),
            Storage::F64(array) => array.dim(),
        }
    }

    /// One value.
    #[inline]
    pub fn get(&self, row: usize, column: usize) -> f64 {
        match &self.0 {
            Storage::F32(array) => array[[row, column]].into(),
            Storage::F64(array) => array[[row, column]],
        }
    }

    /// A copy of one row.
    pub fn row(&self, row: usize) -> Vec<f64> {
        (0..self.columns()).map(|column| self.get(row, column)).collect()
    }

    /// A copy of the given rows, in double precision.
    pub fn gather(&self, rows: &[usize]) -> Array2<f64> {
        Array2::from_shape_fn((rows.len(), self.columns()), |(at, column)| {
            self.get(rows[at], column)
        })
    }

    /// A copy of the given rows, in their own type.
    pub(crate) fn subset(&self, rows: &[usize]) -> Matrix<'static> {
        fn copy<T: Copy>(array: ArrayView2<T>, rows: &[usize]) -> Array2<T> {
            let (values, columns) = (array.to_slice().expect("row-major"), array.len_of(Axis(1)));
            let mut copy = Vec::with_capacity(rows.len() * columns);
            for &row in rows {
                copy.extend_from_slice(&values[row * columns..][..columns]);
            }
            Array2::from_shape_vec((rows.len(), columns), copy).expect("whole rows")
        }
        match self.view() {
            MatrixView::F32(array) => copy(array, rows).into(),
            MatrixView::F64(array) => copy(array, rows).into(),
        }
    }

    /// The rows as the kernels take them.
    pub(crate) fn kernel_rows(&self) -> Rows<'_> {
        let values = match self.view() {
            MatrixView::F32(array) => Values::F32(array.to_slice().expect("row-major")),
            MatrixView::F64(array) => Values::F64(array.to_slice().expect("row-major")),
        };
        Rows { values, columns: self.columns(), factors: None }
    }
}
