//! From scores to labels, for a run of tiles.

use fearless_simd::{f32x16, prelude::*};

use super::score::score;
use super::slack::{self, Bounds};
use super::{Code, LANES, Lanes, Lines, Panel, Screen, Ticket, rivals, with_code};
use crate::Metric;
use crate::memory::{prefetch, prefetch_to_write};

/// What to find out about a run of tiles.
pub enum Goal<'a> {
    /// Each row's nearest centroid.
    Nearest,
    /// That, and for each row an upper bound on its distance, in the screen's units.
    Distances(&'a mut [Lanes]),
    /// That, skipping the centroids that the bounds rule out, and renewing the bounds.
    Bounded(Bounds<'a>),
    /// No labels: every row is left in doubt, with its two nearest among its rivals.
    TwoNearest,
}

/// Working space for screening against one panel.
#[derive(Debug)]
pub struct Scratch {
    /// The rows that the screen could not decide: a pair of the row's place and a centroid for each
    /// rival. A row's pairs stand together. They pile up until the caller clears them.
    pub doubts: Vec<[u32; 2]>,
    /// The centroids in play for the tile in hand, with room to write a block past the end.
    pub(super) listed: Vec<Ticket>,
    pub(super) scores: Lines,
    pub(super) gaps: Vec<f32>,
}

impl Scratch {
    /// Working space for screening against `panel`.
    pub fn new(panel: &Panel) -> Self {
        let count = panel.tickets.len();
        Self {
            doubts: Vec::new(),
            listed: vec![0; count + LANES],
            scores: Lines::new(count),
            gaps: vec![0.0; count],
        }
    }
}

impl Screen {
    /// Screens the rows in `tiles`, which stand at places `first` onwards and have one of `labels`
    /// each. The label of a row that is added to the doubts means nothing.
    pub fn label(
        &self,
        tiles: &[Lanes],
        panel: &Panel,
        goal: Goal,
        first: usize,
        labels: &mut [u32],
        scratch: &mut Scratch,
    ) {
        const NARROW: Code = Code::Float(Metric::Squared);
        let job = Job { tiles, panel, goal, first, labels, scratch };
        with_simd!(simd => match (self.code, self.columns) {
            // On so few columns, the loop over them would cost as much as the arithmetic.
            (NARROW, 1) => job.run(simd, NARROW, 2),
            (NARROW, 2) => job.run(simd, NARROW, 3),
            (NARROW, 3) => job.run(simd, NARROW, 4),
            (NARROW, 4) => job.run(simd, NARROW, 5),
            _ => with_code!(self.code, code => job.run(simd, code, self.words())),
        });
    }
}

struct Job<'a, 'b> {
    tiles: &'a [Lanes],
    panel: &'a Panel,
    goal: Goal<'b>,
    first: usize,
    labels: &'a mut [u32],
    scratch: &'a mut Scratch,
}

impl Job<'_, '_> {
    #[cfg_attr(not(unoptimised), inline(always))]
    fn run<S: Simd>(self, simd: S, code: Code, words: usize) {
        let Self { tiles, panel, mut goal, first, labels, scratch } = self;
        let (k, scores, margin) = (panel.tickets.len(), &mut *scratch.scores, panel.margin);
        let quick = panel.quick;
        for (at, (tile, labels)) in
            tiles.chunks_exact(words).zip(labels.chunks_mut(LANES)).enumerate()
        {
            // A short tile is done before the processor would see that the next ones are wanted.
            for line in 0..words.min(24) {
                prefetch(tile.as_ptr().wrapping_add(words.max(48) + line));
            }
            prefetch_to_write(labels.as_ptr().wrapping_add(8 * LANES));
            let margins = margin.of(simd, code, tile);
            let mut lowest = f32x16::splat(simd, f32::INFINITY);
            let mut bounds = if let Goal::Bounded(bounds) = &mut goal {
                Some(bounds.of_tile(at, k))
            } else {
                None
            };

            // With bounds, the centroids that have no slack are scored first. Those give the rows'
            // new distances, which tell whose slack has run out since.
            let mut count = match &bounds {
                Some(bounds) => slack::list_spent(simd, bounds, k, &mut scratch.listed),
                None => k,
            };
            let (mut scored, mut aged) = (0, false);
            let listed = loop {
                let listed =
                    if bounds.is_some() { &scratch.listed[..count] } else { &panel.tickets };
                score(code, tile, panel, &listed[scored..], &mut scores[scored..], &mut lowest);
                match &mut bounds {
                    Some(bounds) if !aged => {
                        (scored, aged) = (count, true);
                        count = slack::age(
                            bounds,
                            margins.upper(lowest),
                            k,
                            &mut scratch.listed,
                            count,
                        );
                    }
                    Some(_) => break &scratch.listed[..count],
                    None => break &panel.tickets,
                }
            };

            let scores = &mut scores[..listed.len()];
            if let Some(bounds) = bounds {
                slack::renew(bounds, &margins, lowest, listed, scores, &mut scratch.gaps);
            }
            if let Goal::Distances(uppers) = &mut goal {
                margins.upper(lowest).store_array(&mut uppers[at]);
            }
            let verdict = match goal {
                Goal::TwoNearest => rivals::of_second(simd, &margins, quick, scores),
                _ => rivals::of_nearest(code, &margins, panel, quick, listed, scores, lowest),
            };
            match labels.first_chunk_mut() {
                Some(labels) if verdict.sure == u16::MAX => verdict.found.store_array(labels),
                _ => {
                    verdict.record(listed, scores, first + at * LANES, labels, &mut scratch.doubts)
                }
            }
        }
    }
}
