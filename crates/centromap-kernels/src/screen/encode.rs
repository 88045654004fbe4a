//! From rows to tiles, and from centroids to a panel.

use fearless_simd::{f32x4, f32x16, f64x4, prelude::*, u32x16};

use super::{Code, LANES, Lanes, Lines, MAX_CENTROIDS, Screen, Ticket};
use crate::rows::Stored;
use crate::{Metric, Rows};

/// The length of a vector in integer steps. A dot product then stays near 2^30.
const STEPS: f32 = 32_000.0;
/// Shorter vectors share this one's step, since their own squares are not reliable.
const SHORTEST: f32 = 1.0 / (1u64 << 48) as f32;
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
}

impl Screen {
    /// An encoder for this screen.
    pub fn encoder(&self) -> Encoder<'_> {
        Encoder { screen: self, columns: Lines::new(self.centre.len()) }
    }

    /// Encodes row-major centroids.
    pub fn panel(&self, centroids: &[f64]) -> Panel {
        let rows = Rows::plain(centroids, self.columns);
        let numbers: Vec<u32> = (0..rows.count() as u32).collect();
        let mut words = Vec::with_capacity(numbers.len() * self.words());
        let (mut encoder, mut tile) = (self.encoder(), Lines::new(self.words()));
        for numbers in numbers.chunks(LANES) {
            encoder.encode(&rows, numbers, &mut tile);
            for lane in 0..numbers.len() {
                words.extend(tile.iter().map(|word| word[lane]));
            }
        }
        let longest = words.iter().step_by(self.words()).copied().fold(0.0, f32::max).sqrt();
        Panel {
            words,
            tickets: numbers.iter().map(|number| number + MAX_CENTROIDS).collect(),
            longest,
        }
    }
}

impl Encoder<'_> {
    /// Fills `tiles` with rows, by their numbers. Spare lanes repeat the last row.
    pub fn encode(&mut self, rows: &Rows, numbers: &[u32], tiles: &mut [Lanes]) {
        let (screen, columns) = (self.screen, &mut *self.columns);
        let scattered = numbers
            .last()
            .is_some_and(|&last| last.wrapping_sub(numbers[0]) as usize + 1 != numbers.len());
        with_values!(rows, simd, values => {
            for (at, (lanes, tile)) in numbers.chunks(LANES).zip(tiles.chunks_exact_mut(screen.words())).enumerate() {
                if scattered {
                    numbers.iter().skip((at + 1) * LANES).take(LANES).for_each(|&row| rows.prefetch(row as usize));
                }
                transpose(simd, screen, rows, values, lanes, columns);
                // The spare columns hold the start of the next row.
                for spare in columns.iter_mut().skip(screen.columns).take(3) {
                    *spare = [0.0; LANES];
                }
                let size = match screen.code.metric() {
                    Metric::Squared => size(simd, Metric::Squared, columns),
                    _ => size(simd, Metric::Manhattan, columns),
                };
                if screen.code == Code::Integer {
                    quantise(size, columns, tile);
                } else {
                    size.store_array(&mut tile[0]);
                    tile[1..].copy_from_slice(&columns[..screen.columns]);
                }
            }
        });
    }
}

/// Centres and scales the rows, and turns them into columns, four by four.
#[inline(always)]
fn transpose<S: Simd, T: Stored>(
    simd: S,
    screen: &Screen,
    rows: &Rows,
    values: &[T],
    numbers: &[u32],
    columns: &mut [Lanes],
) {
    for quarter in 0..LANES / 4 {
        let (mut starts, mut factors) = ([0; 4], [1.0; 4]);
        for lane in 0..4 {
            let row = numbers[(4 * quarter + lane).min(numbers.len() - 1)] as usize;
            (starts[lane], factors[lane]) = (row * rows.columns, rows.factor(row));
        }
        let fours = columns.as_chunks_mut::<4>().0.iter_mut().zip(screen.centre.as_chunks::<4>().0);
        for (four, (columns, centre)) in fours.enumerate() {
            let centre = f64x4::load_array_ref(simd, centre);
            let mut block = [f32x4::splat(simd, 0.0); 4];
            for lane in 0..4 {
                let row = T::four_from(simd, values, starts[lane] + 4 * four) * factors[lane];
                let row = (row - centre) * screen.unit;
                block[lane] = row.narrow(row).split().0;
            }
            let ((a, b), (c, d)) = (block[0].interleave(block[2]), block[1].interleave(block[3]));
            let ((a, c), (b, d)) = (a.interleave(c), b.interleave(d));
            for (column, turned) in columns.iter_mut().zip([a, c, b, d]) {
                turned.store_slice(&mut column[4 * quarter..][..4]);
            }
        }
    }
}

/// Each row's cost from the centre. It is not finite unless the row is.
#[inline(always)]
fn size<S: Simd>(simd: S, metric: Metric, columns: &[Lanes]) -> f32x16<S> {
    let mut totals = [f32x16::splat(simd, 0.0); 4];
    for four in columns.as_chunks::<4>().0 {
        for (total, column) in totals.iter_mut().zip(four) {
            let column = f32x16::load_array_ref(simd, column);
            // Chebyshev takes the sum too: it is no smaller than the maximum, and keeps a NaN.
            *total += if metric == Metric::Squared { column * column } else { column.abs() };
        }
    }
    (totals[0] + totals[1]) + (totals[2] + totals[3])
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
        let low: u32x16<S> = (f32x16::load_array_ref(simd, low) * inverse + ROUNDER).bitcast();
        let high: u32x16<S> = (f32x16::load_array_ref(simd, high) * inverse + ROUNDER).bitcast();
        let pair: f32x16<S> = ((low & 0xFFFF) | (high << 16)).bitcast();
        square += super::score::dot(pair, pair);
        pair.store_array(word);
    }
    // Adding 0 × size hands on a NaN, which `max` may have dropped.
    (square.to_float::<f32x16<S>>() * step * step + size * 0.0).store_array(&mut header[0]);
    step.store_array(&mut header[1]);
}
