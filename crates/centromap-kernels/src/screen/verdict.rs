//! From scores to labels.

use fearless_simd::{f32x16, prelude::*, u32x16};

use super::{Code, LANES, Lanes, Lines, MAX_CENTROIDS, Panel, Screen, Ticket, number};

/// The scores of the tile in hand.
#[derive(Debug)]
pub struct Scratch {
    /// The centroids that were scored, in the order of `scores`.
    pub(super) listed: Vec<Ticket>,
    pub(super) scores: Lines,
    /// For each listed centroid, the least by which any row's score exceeds its threshold.
    pub(super) gaps: Vec<f32>,
    /// The score above which a centroid cannot be nearest.
    pub(super) threshold: Lanes,
}

/// What the screen says of a tile.
#[derive(Clone, Copy, Debug)]
pub struct Verdict {
    /// The nearest centroid of each row, unless it is `unsure`.
    pub labels: [u32; LANES],
    /// A bit for each row with several [`Scratch::rivals`].
    pub unsure: u16,
    /// The most that each row's distance to its nearest centroid can be, in the screen's units.
    pub upper: Lanes,
}

impl Scratch {
    /// Working space for screening against `panel`.
    pub fn new(panel: &Panel) -> Self {
        let count = panel.tickets.len();
        Self {
            listed: panel.tickets.clone(),
            scores: Lines::new(count),
            gaps: vec![0.0; count],
            threshold: [0.0; LANES],
        }
    }

    /// The centroids that the last verdict left open for one row, in no particular order.
    pub fn rivals(&self, lane: usize) -> impl Iterator<Item = u32> {
        let ruled_out = move |scores: &Lanes| scores[lane] > self.threshold[lane];
        self.listed
            .iter()
            .zip(self.scores.iter())
            .filter(move |(_, scores)| !ruled_out(scores))
            .map(|(&ticket, _)| number(ticket) as u32)
    }
}

impl Screen {
    /// Screens a tile against every centroid.
    pub fn nearest(&self, tile: &[Lanes], panel: &Panel, scratch: &mut Scratch) -> Verdict {
        let lowest = self.score_every(tile, panel, scratch);
        self.judge(tile, panel, &lowest, scratch)
    }

    /// Screens a tile against every centroid, leaving each row's two nearest among its rivals.
    pub fn two_nearest(&self, tile: &[Lanes], panel: &Panel, scratch: &mut Scratch) {
        self.score_every(tile, panel, scratch);
        let second = with_simd!(simd => {
            let [mut first, mut second] = [f32x16::splat(simd, f32::INFINITY); 2];
            for scores in scratch.scores.iter() {
                let scores = f32x16::load_array_ref(simd, scores);
                (first, second) = (first.min(scores), second.min(first.max(scores)));
            }
            second.to_array()
        });
        self.judge(tile, panel, &second, scratch);
    }

    fn score_every(&self, tile: &[Lanes], panel: &Panel, scratch: &mut Scratch) -> Lanes {
        // A full list is complete already, and its order does not matter.
        if scratch.listed.len() < panel.tickets.len() {
            scratch.listed.clone_from(&panel.tickets);
        }
        let mut lowest = [f32::INFINITY; LANES];
        self.score(tile, panel, &scratch.listed, &mut scratch.scores, &mut lowest);
        lowest
    }

    /// Finds, for each row, the listed centroids that may be as near as one that scored `lowest`.
    pub(super) fn judge(
        &self,
        tile: &[Lanes],
        panel: &Panel,
        lowest: &Lanes,
        scratch: &mut Scratch,
    ) -> Verdict {
        with_simd!(simd => {
            let margins = self.margin.of(simd, self.code, tile);
            let lowest = f32x16::load_array_ref(simd, lowest);
            let upper = margins.upper(lowest);
            let mut threshold = margins.threshold(upper);
            if self.code == Code::Integer {
                let tighter = lowest + margins.score_error(panel.longest) * 2.0;
                threshold = tighter.simd_lt(threshold).select(tighter, threshold);
            }
            threshold.store_array(&mut scratch.threshold);
            // Clamping after each batch keeps the sum of tickets from wrapping.
            let mut tally = u32x16::splat(simd, 0);
            for (listed, scores) in scratch.listed.chunks(120).zip(scratch.scores.chunks(120)) {
                for (&ticket, scores) in listed.iter().zip(scores) {
                    let open = f32x16::load_array_ref(simd, scores).simd_le(threshold).to_vector();
                    tally += open.bitcast::<u32x16<_>>() & ticket;
                }
                tally = tally.min(2 * MAX_CENTROIDS);
            }
            let labels = tally - MAX_CENTROIDS;
            let sure = labels.simd_lt(MAX_CENTROIDS) & threshold.simd_lt(f32::INFINITY);
            Verdict { labels: labels.to_array(), unsure: !sure.to_bitmask() as u16, upper: upper.to_array() }
        })
    }
}
