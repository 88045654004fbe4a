//! The inner loop: one tile against a few centroids at a time.

use fearless_simd::{f32x16, i16x32, i32x16, prelude::*};

use super::quantise::FIXED_STEP;
use super::{Code, Lanes, Panel, Ticket, number};
use crate::Metric;

/// Writes the tile's scores against the listed centroids, and lowers `least` to the lowest.
#[cfg_attr(not(unoptimised), inline(always))]
pub(super) fn score<S: Simd>(
    code: Code,
    tile: &[Lanes],
    panel: &Panel,
    listed: &[Ticket],
    scores: &mut [Lanes],
    least: &mut f32x16<S>,
) {
    let (panel, mut rest) = (panel.words.as_slice(), (listed, &mut scores[..listed.len()]));
    // Eight registers of totals hide the latency of the arithmetic.
    if S::f32s::LEN == 16 {
        rest = score_by::<S, 8>(code, tile, panel, rest, least);
    }
    if S::f32s::LEN >= 8 {
        rest = score_by::<S, 4>(code, tile, panel, rest, least);
        rest = score_by::<S, 2>(code, tile, panel, rest, least);
    }
    score_by::<S, 1>(code, tile, panel, rest, least);
}

/// Scores `N` centroids at a time, and returns the few that are left.
#[cfg_attr(not(unoptimised), inline(always))]
fn score_by<'a, S: Simd, const N: usize>(
    code: Code,
    tile: &[Lanes],
    panel: &[f32],
    (listed, scores): (&'a [Ticket], &'a mut [Lanes]),
    least: &mut f32x16<S>,
) -> (&'a [Ticket], &'a mut [Lanes]) {
    let simd = least.token();

    let (groups, listed_rest) = listed.as_chunks::<N>();
    let (scores, scores_rest) = scores.as_chunks_mut::<N>();
    for (group, scores) in groups.iter().zip(scores) {
        let mut centroids = [panel; N];
        for (centroid, &ticket) in centroids.iter_mut().zip(group) {
            let start = number(ticket) * tile.len();
            *centroid = &panel[start..start + tile.len()];
        }
        let mut totals = [f32x16::splat(simd, 0.0); N];
        for word in code.header()..tile.len() {
            let rows = f32x16::load_array_ref(simd, &tile[word]);
            for (total, centroid) in totals.iter_mut().zip(centroids) {
                *total = accumulate(code, *total, rows, f32x16::splat(simd, centroid[word]));
            }
        }
        for ((mut total, centroid), score) in totals.into_iter().zip(centroids).zip(scores) {
            let whole: i32x16<S> = total.bitcast();
            total = match code {
                Code::Integer => (whole.to_float::<f32x16<S>>() * centroid[1])
                    .mul_add_precise(f32x16::load_array_ref(simd, &tile[1]), centroid[0]),
                Code::Fixed(Metric::Chebyshev) => {
                    (whole >> 16).max(whole & 0xFFFF).to_float::<f32x16<S>>() * FIXED_STEP
                }
                Code::Fixed(_) => whole.to_float::<f32x16<S>>() * FIXED_STEP,
                Code::Float(_) => total,
            };
            *least = least.min(total);
            total.store_array(score);
        }
    }
    (listed_rest, scores_rest)
}

/// Adds one word's share to a total. In the short codes the total's bits are those of integers.
#[cfg_attr(not(unoptimised), inline(always))]
fn accumulate<S: Simd>(
    code: Code,

    total: f32x16<S>,
    rows: f32x16<S>,
    centroid: f32x16<S>,
) -> f32x16<S> {
    match code {
        Code::Integer => (total.bitcast::<i32x16<S>>() + dot(rows, centroid)).bitcast(),
        Code::Fixed(metric) => {
            let gaps = (rows.bitcast::<i16x32<S>>() - centroid.bitcast::<i16x32<S>>()).abs();
            match metric {
                Metric::Chebyshev => gaps.max(total.bitcast::<i16x32<S>>()).bitcast(),
                _ => (total.bitcast::<i32x16<S>>() + gaps.pairwise_widening_add()).bitcast(),
            }
        }
        Code::Float(Metric::Squared) => (rows - centroid).mul_add_precise(rows - centroid, total),
        Code::Float(Metric::Manhattan) => total + (rows - centroid).abs(),
        Code::Float(Metric::Chebyshev) => total.max((rows - centroid).abs()),
    }
}

/// The dot products of words that each hold two 16-bit integers.
#[cfg_attr(not(unoptimised), inline(always))]
pub(super) fn dot<S: Simd>(a: f32x16<S>, b: f32x16<S>) -> i32x16<S> {
    a.bitcast::<i16x32<S>>().pairwise_dot_product(b.bitcast::<i16x32<S>>())
}
