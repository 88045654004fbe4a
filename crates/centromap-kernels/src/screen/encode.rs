//! From rows to tiles.

use std::ops::Range;

use fearless_simd::{f32x8, f32x16, prelude::*};

use super::frame::Reader;
use super::source::{Eight, HALF, Source};
use super::{Code, LANES, Lanes, Lines, Screen, quantise};
use crate::memory::prefetch;
use crate::rows::Stored;
use crate::{Metric, Rows, Values};

/// Encodes rows. It holds the working space for one tile.
pub struct Encoder<'a> {
    screen: &'a Screen,
    columns: Lines,
}

impl Screen {
    /// An encoder for this screen.
    pub fn encoder(&self) -> Encoder<'_> {
        let columns = Lines::new(self.columns.next_multiple_of(4));
        Encoder { screen: self, columns }
    }
}

impl Encoder<'_> {
    /// Fills `tiles` with the rows at `places`. `order` has the row at each place, or is empty
    /// where they are in their own order. Spare lanes repeat the last row.
    pub fn encode(
        &mut self,
        rows: &Rows,
        order: &[u32],
        places: Range<usize>,
        tiles: &mut [Lanes],
    ) {
        let frame = &self.screen.frame;
        match (rows.values, rows.factors, frame.direct()) {
            (Values::F32(values), None, Some(direct)) => with_simd!(simd => {
                let source = Source { rows, values, order, places };
                self.encode_with(simd, direct, &source, tiles);
            }),
            _ => with_values!(rows, simd, values => {
                let source = Source { rows, values, order, places };
                self.encode_with(simd, frame.widened(), &source, tiles);
            }),
        }
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn encode_with<S: Simd, T: Stored>(
        &mut self,
        simd: S,
        reader: impl Reader<T>,
        source: &Source<T>,
        tiles: &mut [Lanes],
    ) {
        let (screen, columns, mut padded) = (self.screen, &mut *self.columns, Vec::new());
        for (at, tile) in tiles.chunks_exact_mut(screen.words()).enumerate() {
            let mut sizes = [f32x8::splat(simd, 0.0); 2];
            for (half, size) in sizes.iter_mut().enumerate() {
                let eight = source.eight(at * LANES + half * HALF, &mut padded);
                *size = match screen.code.metric() {
                    Metric::Squared => turn(simd, reader, true, &eight, half, columns),
                    _ => turn(simd, reader, false, &eight, half, columns),
                };
            }
            let size = sizes[0].combine(sizes[1]);
            match screen.code {
                Code::Integer => quantise::on_own_steps(size, columns, tile),
                Code::Fixed(_) => quantise::on_one_step(size, columns, tile),
                Code::Float(_) => {
                    size.store_array(&mut tile[0]);
                    for (line, column) in tile[1..].iter_mut().zip(&*columns) {
                        f32x16::load_array_ref(simd, column).store_array(line);
                    }
                }
            }
        }
    }
}

/// Turns eight rows into one half of `columns`. Returns their costs from the centre, which are not
/// finite unless the rows are. Chebyshev takes Manhattan's: it is no smaller, and keeps a NaN.
#[cfg_attr(not(unoptimised), inline(always))]
fn turn<S: Simd, T: Stored>(
    simd: S,
    reader: impl Reader<T>,
    squared: bool,
    eight: &Eight<T>,
    half: usize,
    columns: &mut [Lanes],
) -> f32x8<S> {
    let (Eight { mut rows, factors, ahead }, fours) = (*eight, eight.rows[0].len());
    rows.iter_mut().for_each(|row| *row = &row[..fours]);
    let (reader, columns) = (reader.cut(fours), &mut columns.as_chunks_mut::<4>().0[..fours]);
    let mut totals = [f32x8::splat(simd, 0.0); 4];
    for four in 0..fours {
        if let Some(ahead) = ahead {
            for line in 0..4 * HALF * size_of::<T>() / 64 {
                prefetch(ahead.wrapping_add(4 * HALF * four + line * 64 / size_of::<T>()));
            }
        }
        let mut block = [f32x8::splat(simd, 0.0); 4];
        for (lane, pair) in block.iter_mut().enumerate() {
            let two = [&rows[lane][four], &rows[lane + 4][four]];
            *pair = reader.read(simd, four, two, [factors[lane], factors[lane + 4]]);
        }
        let ((a, b), (c, d)) = (weave(block[0], block[2]), weave(block[1], block[3]));
        let ((a, c), (b, d)) = (weave(a, c), weave(b, d));
        for ((column, total), turned) in columns[four].iter_mut().zip(&mut totals).zip([a, c, b, d])
        {
            turned.store_array(&mut column.as_chunks_mut().0[half]);
            *total = if squared {
                turned.mul_add_precise(turned, *total)
            } else {
                *total + turned.abs()
            };
        }
    }
    (totals[0] + totals[1]) + (totals[2] + totals[3])
}

/// Interleaves within each four lanes, which costs less than doing so across all eight.
#[cfg_attr(not(unoptimised), inline(always))]
fn weave<S: Simd>(a: f32x8<S>, b: f32x8<S>) -> (f32x8<S>, f32x8<S>) {
    // The compiler cancels these moves between halves against those inside `interleave`.
    let (low, high) = a.interleave(b);
    let (low, high) = (low.split(), high.split());
    (low.0.combine(high.0), low.1.combine(high.1))
}
