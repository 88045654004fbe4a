//! From a tile's scores to the centroids that each row may be nearest to.

use fearless_simd::{f32x16, prelude::*, u32x16};

use super::margin::{Quick, RowMargins};
use super::{Code, Lanes, MAX_CENTROIDS, Panel, Ticket, number};

/// What the scores prove about sixteen rows.
pub(super) struct Verdict<S: Simd> {
    /// A higher score rules its centroid out.
    threshold: f32x16<S>,
    /// A bit for each row that has just one centroid left.
    pub sure: u16,
    /// That centroid.
    pub found: u32x16<S>,
}

/// The rivals for each row's nearest centroid, whose score is about `lowest`. It may change `scores`.
#[cfg_attr(not(unoptimised), inline(always))]
pub(super) fn of_nearest<S: Simd>(
    code: Code,
    margins: &RowMargins<S>,
    panel: &Panel,
    quick: Quick,
    listed: &[Ticket],
    scores: &mut [Lanes],
    lowest: f32x16<S>,
) -> Verdict<S> {
    if !margins.squared {
        return within(listed, scores, tightest(margins, quick, lowest));
    }
    if code == Code::Integer && !panel.each_quick.is_empty() {
        let threshold = allow_for_each(margins, panel, listed, scores, lowest);
        return within(listed, scores, threshold);
    }
    // This test waits for no square root, and mostly suffices.
    let verdict = within(listed, scores, margins.quick_threshold(lowest, quick));
    if verdict.sure == u16::MAX {
        return verdict;
    }
    within(listed, scores, tightest(margins, quick, lowest))
}

/// The lowest score that either bound proves to be beyond `score`.
#[cfg_attr(not(unoptimised), inline(always))]
fn tightest<S: Simd>(margins: &RowMargins<S>, quick: Quick, score: f32x16<S>) -> f32x16<S> {
    let careful = margins.threshold(margins.upper(score));
    if !margins.squared {
        return careful;
    }
    let quick = margins.quick_threshold(score, quick);
    careful.simd_lt(quick).select(careful, quick)
}

/// The rivals for the two nearest, with no row sure.
#[cfg_attr(not(unoptimised), inline(always))]
pub(super) fn of_second<S: Simd>(
    simd: S,
    margins: &RowMargins<S>,
    quick: Quick,
    scores: &[Lanes],
) -> Verdict<S> {
    let [mut first, mut second] = [f32x16::splat(simd, f32::INFINITY); 2];
    for scores in scores {
        let scores = f32x16::load_array_ref(simd, scores);
        (first, second) = (first.min(scores), second.min(first.max(scores)));
    }
    Verdict { threshold: tightest(margins, quick, second), sure: 0, found: u32x16::splat(simd, 0) }
}

/// Lowers each score by its own centroid's error, so that a few long centroids do not widen the
/// margin among the short ones. Returns the most that the true lowest score can be.
#[cfg_attr(not(unoptimised), inline(always))]
fn allow_for_each<S: Simd>(
    margins: &RowMargins<S>,
    panel: &Panel,
    listed: &[Ticket],
    scores: &mut [Lanes],
    lowest: f32x16<S>,
) -> f32x16<S> {
    let (simd, careful) = (lowest.token(), margins.threshold(margins.upper(lowest)));
    let endless = f32x16::splat(simd, f32::INFINITY);
    let mut most = endless;
    for (&ticket, stored) in listed.iter().zip(scores) {
        let score = f32x16::load_array_ref(simd, stored);
        let error = margins.error(panel.each_quick[number(ticket)]);
        most = most.min(score + error);
        score.simd_gt(careful).select(endless, score - error).store_array(stored);
    }
    most
}

/// Counts the centroids within `threshold`.
#[cfg_attr(not(unoptimised), inline(always))]
fn within<S: Simd>(listed: &[Ticket], scores: &[Lanes], threshold: f32x16<S>) -> Verdict<S> {
    // Clamping after this many keeps the sum of tickets from wrapping.
    const BATCH: usize = 120;
    let simd = threshold.token();
    let mut tally = u32x16::splat(simd, 0);
    for (batch, listed) in listed.chunks(BATCH).enumerate() {
        for (&ticket, scores) in listed.iter().zip(&scores[batch * BATCH..]) {
            let open = f32x16::load_array_ref(simd, scores).simd_le(threshold).to_vector();
            tally += open.bitcast::<u32x16<S>>() & ticket;
        }
        tally = tally.min(2 * MAX_CENTROIDS);
    }
    let found = tally - MAX_CENTROIDS;
    let sure = found.simd_lt(MAX_CENTROIDS) & threshold.simd_lt(f32::INFINITY);
    Verdict { threshold, found, sure: sure.to_bitmask() as u16 }
}

impl<S: Simd> Verdict<S> {
    /// Writes the labels of a tile that has rows in doubt, or fewer than sixteen, and lists the doubts.
    #[inline(never)]
    pub fn record(
        self,
        listed: &[Ticket],
        scores: &[Lanes],
        first: usize,
        labels: &mut [u32],
        doubts: &mut Vec<[u32; 2]>,
    ) {
        for (lane, label) in labels.iter_mut().enumerate() {
            *label = self.found[lane];
            if self.sure >> lane & 1 == 0 {
                for (&ticket, scores) in listed.iter().zip(scores) {
                    // Written so that a NaN rules out nothing.
                    let ruled_out = scores[lane] > self.threshold[lane];
                    if !ruled_out {
                        doubts.push([(first + lane) as u32, number(ticket) as u32]);
                    }
                }
            }
        }
    }
}
