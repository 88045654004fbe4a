//! From rows to tiles, and from centroids to a panel.

use std::ops::Range;

use fearless_simd::{f32x8, f32x16, prelude::*, u32x16};

use super::frame::Reader;
use super::margin::{Margin, Quick};
use super::source::{Eight, HALF, Source};
use super::{Code, LANES, Lanes, Lines, MAX_CENTROIDS, Screen, Ticket};
use crate::memory::prefetch;
use crate::rows::Stored;
use crate::{Metric, Rows, Values};

/// The length of a vector in integer steps. A dot product then stays near 2^30.
const STEPS: f32 = 32_000.0;
/// Shorter vectors share this one's step, since their own squares are not reliable.
const SHORTEST: f32 = 1.0 / (1u64 << 48) as f32;
/// The most steps in a column of fixed code, so that any difference fits sixteen bits.
const FIXED_STEPS: f32 = 16_383.0;
/// With this step they span 2^32, which no centroid can reach in its frame.
pub(super) const FIXED_STEP: f32 = (1u64 << 32) as f32 / (FIXED_STEPS - 1.0);
/// Adding this leaves a small number's nearest integer in the low bits.
const ROUNDER: f32 = (3 << 22) as f32;

/// Encodes rows. It holds the working space for one tile.
pub struct Encoder<'a> {
    screen: &'a Screen,
    columns: Lines,
}

/// Encoded centroids, one after another.
#[derive(Clone, Debug)]
pub struct Panel {
    pub(super) words: Vec<f32>,
    pub(super) tickets: Vec<Ticket>,
    /// In integer code, the length of the longest.
    pub(super) longest: f32,
    pub(super) margin: Margin,
    /// Where most are far shorter than that, the quick bound for each.
    pub(super) each_quick: Vec<Quick>,
}

impl Screen {
    /// An encoder for this screen.
    pub fn encoder(&self) -> Encoder<'_> {
        let columns = Lines::new(self.columns.next_multiple_of(4));
        Encoder { screen: self, columns }
    }

    /// Encodes row-major centroids.
    pub fn panel(&self, centroids: &[f64]) -> Panel {
        let rows = Rows::plain(centroids, self.columns);
        let numbers: Vec<u32> = (0..rows.count() as u32).collect();
        let mut words = Vec::with_capacity(numbers.len() * self.words());
        let (mut encoder, mut tile) = (self.encoder(), Lines::new(self.words()));
        for numbers in numbers.chunks(LANES) {
            encoder.encode(
                &rows,
                &[],
                numbers[0] as usize..numbers[0] as usize + numbers.len(),
                &mut tile,
            );
            for lane in 0..numbers.len() {
                words.extend(tile.iter().map(|word| word[lane]));
            }
        }
        if self.code == Code::Integer {
            // A score needs −2 times the dot product.
            words.iter_mut().skip(1).step_by(self.words()).for_each(|step| *step *= -2.0);
        }
        let sizes = || words.iter().step_by(self.words()).copied();
        let longest = sizes().fold(0.0, f32::max).sqrt();
        let margin = if sizes().all(f32::is_finite) {
            Margin::new(self.code, self.columns)
        } else {
            Margin::ENDLESS
        };
        let short = sizes().filter(|size| 64.0 * size < longest * longest).count();
        // On narrow rows, the error is too small to repay another pass over the scores.
        let uneven = self.code == Code::Integer && self.columns >= 64 && 2 * short > numbers.len();
        let each_quick =
            sizes().filter(|_| uneven).map(|size| margin.quick(self.code, size.sqrt())).collect();
        Panel {
            each_quick,
            words,
            tickets: numbers.iter().map(|number| number + MAX_CENTROIDS).collect(),
            longest,
            margin,
        }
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
                self.encode_with(simd, direct, &Source { rows, values, order, places }, tiles);
            }),
            _ => with_values!(rows, simd, values => {
                self.encode_with(simd, frame.widened(), &Source { rows, values, order, places }, tiles);
            }),
        }
    }

    #[inline(always)]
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
                Code::Integer => quantise(size, columns, tile),
                Code::Fixed(_) => quantise_fixed(size, columns, tile),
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
#[inline(always)]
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
#[inline(always)]
fn weave<S: Simd>(a: f32x8<S>, b: f32x8<S>) -> (f32x8<S>, f32x8<S>) {
    // The compiler cancels these moves between halves against those inside `interleave`.
    let (low, high) = a.interleave(b);
    let (low, high) = (low.split(), high.split());
    (low.0.combine(high.0), low.1.combine(high.1))
}

/// Rounds each row to integers on a step of its own, two columns to a word.
#[inline(always)]
fn quantise<S: Simd>(size: f32x16<S>, columns: &[Lanes], tile: &mut [Lanes]) {
    let simd = size.token();
    let step = size.sqrt().max(SHORTEST) * (1.0 / STEPS);
    let inverse = f32x16::splat(simd, 1.0) / step;
    let (header, words) = tile.split_at_mut(2);
    let mut square = fearless_simd::i32x16::splat(simd, 0);
    for (word, [low, high]) in words.iter_mut().zip(columns.as_chunks::<2>().0) {
        let pair =
            pack(f32x16::load_array_ref(simd, low), f32x16::load_array_ref(simd, high), inverse);
        square += super::score::dot(pair, pair);
        pair.store_array(word);
    }
    // Adding 0 × size hands on a NaN, which `max` may have dropped.
    (square.to_float::<f32x16<S>>() * step * step + size * 0.0).store_array(&mut header[0]);
    step.store_array(&mut header[1]);
}

/// Rounds all rows to integers on the same step. The size of a row that does not fit becomes NaN.
#[inline(always)]
fn quantise_fixed<S: Simd>(size: f32x16<S>, columns: &[Lanes], tile: &mut [Lanes]) {
    let simd = size.token();
    let mut largest = f32x16::splat(simd, 0.0);
    for (word, [low, high]) in tile[1..].iter_mut().zip(columns.as_chunks::<2>().0) {
        let (low, high) = (f32x16::load_array_ref(simd, low), f32x16::load_array_ref(simd, high));
        largest = largest.max(low.abs().max(high.abs()));
        pack(low, high, f32x16::splat(simd, 1.0 / FIXED_STEP)).store_array(word);
    }
    let fits = largest.simd_le(FIXED_STEPS * FIXED_STEP);
    fits.select(size, f32x16::splat(simd, f32::NAN)).store_array(&mut tile[0]);
}

/// Two columns, each as a whole number of steps, in one word.
#[inline(always)]
fn pack<S: Simd>(low: f32x16<S>, high: f32x16<S>, per_step: f32x16<S>) -> f32x16<S> {
    let low: u32x16<S> = low.mul_add_precise(per_step, ROUNDER).bitcast();
    let high: u32x16<S> = high.mul_add_precise(per_step, ROUNDER).bitcast();
    ((low & 0xFFFF) | (high << 16)).bitcast()
}
