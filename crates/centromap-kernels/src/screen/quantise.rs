//! Rounding a tile's columns to sixteen bits, two columns to a word.

use fearless_simd::{f32x16, i32x16, prelude::*, u32x16};

use super::Lanes;
use super::score::dot;

/// The length of a vector in integer steps. A dot product then stays near 2^30.
const STEPS: f32 = 32_000.0;
/// Shorter vectors share this one's step, since their own squares are not reliable.
const SHORTEST: f32 = 1.0 / (1u64 << 48) as f32;
/// The most steps in a column of fixed code, so that any difference fits sixteen bits.
const FIXED_STEPS: f32 = 16_383.0;
/// With this step they span 2^32, which nothing within the range of the frame reaches.
pub(super) const FIXED_STEP: f32 = (1u64 << 32) as f32 / (FIXED_STEPS - 1.0);
/// Adding this leaves a small number's nearest integer in the low bits.
const ROUNDER: f32 = (3 << 22) as f32;

/// Rounds each row to integers on a step of its own.
#[cfg_attr(not(unoptimised), inline(always))]
pub(super) fn on_own_steps<S: Simd>(size: f32x16<S>, columns: &[Lanes], tile: &mut [Lanes]) {
    let simd = size.token();
    let step = size.sqrt().max(SHORTEST) * (1.0 / STEPS);
    let inverse = f32x16::splat(simd, 1.0) / step;
    let (header, words) = tile.split_at_mut(2);
    let mut square = i32x16::splat(simd, 0);
    for (word, [low, high]) in words.iter_mut().zip(columns.as_chunks::<2>().0) {
        let pair =
            pack(f32x16::load_array_ref(simd, low), f32x16::load_array_ref(simd, high), inverse);
        square += dot(pair, pair);
        pair.store_array(word);
    }
    // Adding 0 × size hands on a NaN, which `max` may have dropped.
    (square.to_float::<f32x16<S>>() * step * step + size * 0.0).store_array(&mut header[0]);
    step.store_array(&mut header[1]);
}

/// Rounds all rows to integers on the same step. The size of a row that does not fit becomes NaN.
#[cfg_attr(not(unoptimised), inline(always))]
pub(super) fn on_one_step<S: Simd>(size: f32x16<S>, columns: &[Lanes], tile: &mut [Lanes]) {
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
#[cfg_attr(not(unoptimised), inline(always))]
fn pack<S: Simd>(low: f32x16<S>, high: f32x16<S>, per_step: f32x16<S>) -> f32x16<S> {
    let low: u32x16<S> = low.mul_add_precise(per_step, ROUNDER).bitcast();
    let high: u32x16<S> = high.mul_add_precise(per_step, ROUNDER).bitcast();
    ((low & 0xFFFF) | (high << 16)).bitcast()
}
