//! The inner loop: one tile against a few centroids at a time.

use fearless_simd::{f32x16, i16x32, i32x16, prelude::*};

use super::{Code, Lanes, Panel, Ticket, number};
use crate::Metric;

/// Writes the tile's scores against the listed centroids, and lowers `least` to the lowest.
#[inline(always)]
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
#[inline(always)]
fn score_by<'a, S: Simd, const N: usize>(
    code: Code,
    tile: &[Lanes],
    panel: &[f32],
    (listed, scores): (&'a [Ticket], &'a mut [Lanes]),
    least: &mut f32x16<S>,
) -> (&'a [Ticket], &'a mut [Lanes]) {
    let (simd, one) = (least.token(), std::hint::black_box(1.0));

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
                *total = accumulate(code, one, *total, rows, f32x16::splat(simd, centroid[word]));
            }
        }
        for ((mut total, centroid), score) in totals.into_iter().zip(centroids).zip(scores) {
            if code == Code::Integer {
                let dot: f32x16<S> = total.bitcast::<i32x16<S>>().to_float();
                total = (dot * centroid[1])
                    .mul_add_precise(f32x16::load_array_ref(simd, &tile[1]), centroid[0]);
            }
            *least = least.min(total);
            total.store_array(score);
        }
    }
    (listed_rest, scores_rest)
}

/// Adds one word's share to a total. In integer code the total's bits are those of an i32.
#[inline(always)]
fn accumulate<S: Simd>(
    code: Code,
    one: f32,
    total: f32x16<S>,
    rows: f32x16<S>,
    centroid: f32x16<S>,
) -> f32x16<S> {
    match code {
        Code::Integer => (total.bitcast::<i32x16<S>>() + dot(rows, centroid)).bitcast(),
        Code::Float(Metric::Squared) => (rows - centroid).mul_add_precise(rows - centroid, total),
        // Multiplying by a 1 that the compiler cannot see leaves the adders to the differences.
        Code::Float(Metric::Manhattan) => (rows - centroid).abs().mul_add(one, total),
        Code::Float(Metric::Chebyshev) => {
            // Magnitudes order as their bits do, and an integer maximum spares the adders too.
            let gap: i32x16<S> = (rows - centroid).abs().bitcast();
            gap.max(total.bitcast::<i32x16<S>>()).bitcast()
        }
    }
}

/// The dot products of words that each hold two 16-bit integers.
#[inline(always)]
pub(super) fn dot<S: Simd>(a: f32x16<S>, b: f32x16<S>) -> i32x16<S> {
    a.bitcast::<i16x32<S>>().pairwise_dot_product(b.bitcast::<i16x32<S>>())
}
