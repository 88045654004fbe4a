//! Finding the rows of a tile, eight at a time.

use std::ops::Range;

use super::LANES;
use crate::Rows;
use crate::rows::Stored;

/// Half a tile.
pub(super) const HALF: usize = LANES / 2;
/// Rows in their own order are asked for at least this many bytes before they are read.
const AHEAD: usize = 2048;

/// The rows at some places.
pub(super) struct Source<'a, T> {
    pub rows: &'a Rows<'a>,
    /// Their values, in their own type.
    pub values: &'a [T],
    /// The row at each place, or nothing where they are in their own order.
    pub order: &'a [u32],
    pub places: Range<usize>,
}

/// Rows in whole fours of columns, the last of which may run on into the next row.
#[derive(Clone, Copy)]
pub(super) struct Eight<'a, T> {
    pub rows: [&'a [[T; 4]]; HALF],
    pub factors: [f64; HALF],
    /// For rows in their own order, where those begin that are worth fetching meanwhile.
    pub ahead: Option<*const T>,
}

impl<T: Stored> Source<'_, T> {
    /// The rows from the `first` of the places on. Past their end, the last is repeated.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn eight<'a>(&'a self, first: usize, padded: &'a mut Vec<T>) -> Eight<'a, T> {
        let Source { rows, mut values, order, ref places } = *self;
        let (first, columns) = (places.start + first, rows.columns);
        let width = columns.next_multiple_of(4);
        let span = (HALF - 1) * columns + width;
        let mut eight = Eight { rows: [&[]; HALF], factors: [1.0; HALF], ahead: None };
        let in_order = order.is_empty() && first + HALF <= places.end;
        if in_order && let Some(window) = values.get(first * columns..first * columns + span) {
            for (lane, row) in eight.rows.iter_mut().enumerate() {
                *row = window[lane * columns..][..width].as_chunks().0;
            }
            if let Some(factors) = rows.factors {
                eight.factors.copy_from_slice(&factors[first..first + HALF]);
            }
            eight.ahead = Some(window.as_ptr().wrapping_add(span.max(AHEAD / size_of::<T>())));
            return eight;
        }

        order.iter().skip(first + HALF).take(HALF).for_each(|&row| rows.prefetch(row as usize));
        let mut starts = [0; HALF];
        for (lane, (start, factor)) in starts.iter_mut().zip(&mut eight.factors).enumerate() {
            let place = (first + lane).min(places.end - 1);
            let row = order.get(place).map_or(place, |&row| row as usize);
            (*start, *factor) = (row * columns, rows.factor(row));
        }
        if starts.iter().any(|start| start + width > values.len()) {
            starts = pad(values, starts, columns, padded);
            values = padded;
        }
        for (row, start) in eight.rows.iter_mut().zip(starts) {
            *row = values[start..start + width].as_chunks().0;
        }
        eight
    }
}

/// Copies the rows at `starts` to where there are zeros after them, and returns their new starts.
#[cold]
fn pad<T: Stored>(
    values: &[T],
    starts: [usize; HALF],
    columns: usize,
    padded: &mut Vec<T>,
) -> [usize; HALF] {
    padded.clear();
    starts.iter().for_each(|&start| padded.extend_from_slice(&values[start..start + columns]));
    padded.extend([T::default(); 3]);
    std::array::from_fn(|lane| lane * columns)
}
