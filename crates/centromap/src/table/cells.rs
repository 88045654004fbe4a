//! Borrowed views of a table's columns.

use std::borrow::Cow;
use std::ops::Range;

use ndarray::{ArrayView1, Axis, s};

use super::{Categorical, Texts};
use crate::MatrixView;

/// One column of a [`Table`](super::Table).
#[derive(Clone, Copy, Debug)]
pub struct ColumnView<'t> {
    /// Its name.
    pub name: &'t str,
    /// Its cells.
    pub cells: Cells<'t>,
    /// Why it cannot be used as numbers, if it is numbers but for a few cells.
    pub flaw: Option<&'t str>,
    /// The unit that stood after each number, if one did.
    pub unit: Option<&'t str>,
}

/// A column's cells, by kind.
#[derive(Clone, Copy, Debug)]
pub enum Cells<'t> {
    /// Numbers.
    Numbers(Numbers<'t>),
    /// Text with a limited set of values.
    Categories(&'t Categorical),
    /// Any other text.
    Text(&'t Texts),
    /// Dates or times, as text.
    Dates(&'t Texts),
}

/// A column of numbers, with NaN for a missing cell. A bare array's columns are strided.
#[derive(Clone, Copy, Debug)]
pub enum Numbers<'t> {
    /// Single precision.
    F32(ArrayView1<'t, f32>),
    /// Double precision.
    F64(ArrayView1<'t, f64>),
}

impl<'t> Numbers<'t> {
    pub(super) fn column_of(matrix: MatrixView<'t>, column: usize) -> Self {
        match matrix {
            MatrixView::F32(view) => Self::F32(view.index_axis_move(Axis(1), column)),
            MatrixView::F64(view) => Self::F64(view.index_axis_move(Axis(1), column)),
        }
    }

    /// The number of cells.
    pub fn len(self) -> usize {
        match self {
            Self::F32(view) => view.len(),
            Self::F64(view) => view.len(),
        }
    }

    /// Whether there are no cells.
    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    /// One cell.
    #[inline]
    pub fn get(self, row: usize) -> f64 {
        match self {
            Self::F32(view) => view[row].into(),
            Self::F64(view) => view[row],
        }
    }

    /// All cells, in order.
    pub fn iter(self) -> impl ExactSizeIterator<Item = f64> + Clone + 't {
        (0..self.len()).map(move |row| self.get(row))
    }

    /// Some rows as a slice, copied only from a bare array. The fast way through a column.
    pub fn slice(self, rows: Range<usize>) -> Cow<'t, [f64]> {
        match self {
            Self::F32(view) => view.slice(s![rows]).iter().map(|&value| f64::from(value)).collect(),
            Self::F64(view) => match view.to_slice() {
                Some(values) => values[rows].into(),
                None => view.slice(s![rows]).to_vec().into(),
            },
        }
    }
}

impl<'t> Cells<'t> {
    /// The number of cells.
    pub fn len(self) -> usize {
        match self {
            Self::Numbers(numbers) => numbers.len(),
            Self::Categories(categories) => categories.codes.len(),
            Self::Text(texts) | Self::Dates(texts) => texts.len(),
        }
    }

    /// Whether there are no cells.
    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    /// Whether one cell is missing.
    #[inline]
    pub fn is_missing(self, row: usize) -> bool {
        match self {
            Self::Numbers(numbers) => numbers.get(row).is_nan(),
            Self::Categories(categories) => categories.code(row).is_none(),
            Self::Text(texts) | Self::Dates(texts) => texts.get(row).is_none(),
        }
    }

    /// How many cells are missing.
    pub fn missing(self) -> usize {
        (0..self.len()).filter(|&row| self.is_missing(row)).count()
    }

    /// One cell as text, unless it is missing.
    pub fn text(self, row: usize) -> Option<Cow<'t, str>> {
        match self {
            Self::Numbers(numbers) => Some(numbers.get(row))
                .filter(|value| !value.is_nan())
                .map(|value| value.to_string().into()),
            Self::Categories(categories) => categories.get(row).map(Cow::from),
            Self::Text(texts) | Self::Dates(texts) => texts.get(row).map(Cow::from),
        }
    }

    /// The numbers, if that is what the cells are.
    pub fn numbers(self) -> Option<Numbers<'t>> {
        if let Self::Numbers(numbers) = self { Some(numbers) } else { None }
    }

    /// The cells as categories, whatever their kind: for classes, flags and codes.
    pub fn to_categories(self) -> Cow<'t, Categorical> {
        // Flipping all but the sign of a negative float makes its bits sort as it does.
        let sortable = |bits: i64| bits ^ ((bits >> 63) & i64::MAX);
        let encoded = match self {
            Self::Categories(categories) => return Cow::Borrowed(categories),
            Self::Numbers(numbers) => Categorical::encode(
                numbers.iter().map(|x| (!x.is_nan()).then(|| sortable((x + 0.0).to_bits() as i64))),
                usize::MAX,
                |&key| f64::from_bits(sortable(key) as u64).to_string(),
            ),
            Self::Text(texts) | Self::Dates(texts) => {
                Categorical::encode(texts.iter(), usize::MAX, |&level| level.to_owned())
            }
        };
        Cow::Owned(encoded.expect("no limit was set"))
    }
}
