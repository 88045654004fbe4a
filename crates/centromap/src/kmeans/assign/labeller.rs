//! Screening a tile of rows, and deciding exactly where the screen cannot.

use centromap_kernels::screen::{Code, Encoder, LANES, Lines, Panel, Scratch, Screen, Verdict};
use centromap_kernels::{Metric, Rows, exact};

/// Up to this width, integer code saves less arithmetic than its scaling adds.
const FLOAT_COLUMNS: usize = 4;
/// The rows whose medians make the centre.
const CENTRE_SAMPLE: usize = 31;

/// A screen centred among `rows`, for centroids with no value beyond `largest`.
pub(in crate::kmeans) fn choose_screen(rows: &Rows, metric: Metric, largest: f64) -> Screen {
    let integer = metric == Metric::Squared
        && (FLOAT_COLUMNS + 1..=Code::MAX_INTEGER_COLUMNS).contains(&rows.columns);
    let (count, mut sample) = (rows.count(), Vec::new());
    let taken = count.min(CENTRE_SAMPLE);
    // Medians, since one far row would drag a mean away from all the others.
    let median = |column| {
        sample.clear();
        sample.extend((0..taken).map(|at| rows.get(at * count / taken, column)));
        *sample.select_nth_unstable_by(taken / 2, f64::total_cmp).1
    };
    let centre = (0..rows.columns).map(median).collect();
    Screen::new(if integer { Code::Integer } else { Code::Float(metric) }, centre, largest)
}

/// Roughly what screening one tile against `k` centroids costs.
pub(in crate::kmeans) fn cycles_per_tile(screen: &Screen, k: usize) -> usize {
    200 + k * (screen.words() + 4)
}

/// One thread's means of labelling tiles against one set of centroids.
pub(super) struct Labeller<'a> {
    pub encoder: Encoder<'a>,
    pub scratch: Scratch,
    /// Room for a tile that is not kept.
    pub tile: Lines,
    pub doubts: Doubts<'a>,
}

/// The pairs of a row and a centroid that a screen left open. Settling them in batches lets the
/// rows be fetched ahead.
pub(super) struct Doubts<'a> {
    metric: Metric,
    rows: Rows<'a>,
    centroids: &'a [f64],
    pairs: Vec<[u32; 2]>,
    costs: Vec<f64>,
    /// For each doubtful row, where its answer goes and how many pairs it has.
    places: Vec<(usize, usize)>,
}

impl<'a> Labeller<'a> {
    pub fn new(screen: &'a Screen, panel: &Panel, rows: Rows<'a>, centroids: &'a [f64]) -> Self {
        let metric = screen.code().metric();
        Self {
            encoder: screen.encoder(),
            scratch: Scratch::new(panel),
            tile: Lines::new(screen.words()),
            doubts: Doubts {
                metric,
                rows,
                centroids,
                pairs: Vec::new(),
                costs: Vec::new(),
                places: Vec::new(),
            },
        }
    }

    /// Writes the labels of the rows `numbers` from `place` on, and notes those still in doubt.
    #[inline]
    pub fn record(&mut self, verdict: &Verdict, numbers: &[u32], place: usize, labels: &mut [u32]) {
        match labels[place..].first_chunk_mut() {
            Some(labels) => *labels = verdict.labels,
            None => copy_last(&verdict.labels, &mut labels[place..]),
        }
        if verdict.unsure != 0 {
            for (lane, &row) in
                numbers.iter().enumerate().filter(|(lane, _)| verdict.unsure >> lane & 1 == 1)
            {
                self.doubts.add(place + lane, row, self.scratch.rivals(lane));
            }
        }
    }
}

/// Kept apart, so that whole tiles are copied without a call.
#[cold]
#[inline(never)]
fn copy_last(tile: &[u32; LANES], labels: &mut [u32]) {
    labels.copy_from_slice(&tile[..labels.len()]);
}

impl Doubts<'_> {
    pub fn add(&mut self, place: usize, row: u32, rivals: impl Iterator<Item = u32>) {
        let before = self.pairs.len();
        self.pairs.extend(rivals.map(|rival| [row, rival]));
        self.places.push((place, self.pairs.len() - before));
    }

    /// Gives `answer` each doubtful row's place, and its two lowest costs with their centroids.
    /// Returns how many costs that took.
    pub fn settle(&mut self, mut answer: impl FnMut(usize, [(f64, u32); 2])) -> usize {
        let count = self.pairs.len();
        self.costs.resize(count, 0.0);
        exact::costs(self.metric, &self.rows, self.centroids, &self.pairs, &mut self.costs);
        let mut found = self.costs.iter().zip(&self.pairs).map(|(&cost, pair)| (cost, pair[1]));
        for (place, rivals) in self.places.drain(..) {
            let mut two = [(f64::INFINITY, 0); 2];
            for rival in found.by_ref().take(rivals) {
                if rival < two[0] {
                    two = [rival, two[0]];
                } else if rival < two[1] {
                    two[1] = rival;
                }
            }
            answer(place, two);
        }
        self.pairs.clear();
        count
    }
}

/// The numbers of the rows in a tile that starts at row `first`.
#[inline]
pub(in crate::kmeans) fn consecutive(first: usize) -> [u32; LANES] {
    std::array::from_fn(|lane| (first + lane) as u32)
}
