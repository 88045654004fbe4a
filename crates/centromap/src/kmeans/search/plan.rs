//! What each effort may spend. All of it is counted in rows and rounds, never timed.

use super::projection;
use super::sample::is_worthwhile;
use crate::Effort;
use crate::kmeans::space::Space;

/// The budget of a search.
#[derive(Clone, Copy, Debug)]
pub(in crate::kmeans) struct Plan {
    /// Whether to try the search on a projection of the rows first.
    pub projects: bool,
    /// The rows to draw seeds from.
    pub seeding_rows: usize,
    /// Candidates for each seed.
    pub trials: usize,
    /// The sample to breathe on first. There is none if it would be most of the rows.
    pub sample: Option<(usize, Breathing)>,
    /// Breathing on all rows.
    pub whole: Breathing,
    /// Whether the search is followed by Lloyd's rounds over all rows, or only by their labels.
    pub polishes: bool,
}

/// The budget for breathing on one set of rows.
#[derive(Clone, Copy, Debug)]
pub(in crate::kmeans) struct Breathing {
    /// The most centroids that one breath adds and removes.
    pub depth: usize,
    pub breaths: usize,
    /// The breaths in a row that may fail to improve.
    pub patience: usize,
    /// The most rounds after splitting.
    pub rounds_in: usize,
    /// The most rounds after seeding or merging.
    pub rounds_out: usize,
    /// The most passes of Hartigan's moves after a breath that comes close to the best.
    pub nudges: usize,
    /// Rounds stop once they gain less than this share.
    pub tolerance: f64,
}

impl Plan {
    /// There is none for [`Effort::Plain`].
    pub fn of(effort: Effort, k: usize, space: &Space) -> Option<Self> {
        let (rows, per_row) = (space.count(), cycles_per_row(k, space));
        let (sample_rows, seeding_rows, trials) = match effort {
            Effort::Plain => return None,
            Effort::Fast => ((256 * k).clamp(2048, 14_000).max(10 * k), (3 * k).max(1024), 2),
            Effort::Balanced => {
                let wanted = (256 * k).max(rows / 8).clamp(2048, 32_768);
                (wanted.min(100_000_000 / per_row).max(32 * k), (4 * k).max(2048), 4)
            }
            Effort::Thorough => ((128 * k).max(65_536), (16 * k).max(8192), 8),
        };
        let samples = is_worthwhile(rows, sample_rows);
        let shape = Shape { k, rows, searched: if samples { sample_rows } else { rows }, per_row };
        let (first, whole_breaths) = match effort {
            Effort::Fast => (shape.fast(), 0),
            // With many clusters of few rows, a sample misjudges which need another centroid.
            Effort::Balanced if k >= 32 => (shape.balanced(), 1 + usize::from(rows < 4096 * k)),
            Effort::Balanced => (shape.balanced(), 0),
            _ => (shape.thorough(space.columns()), 6),
        };
        let whole = if samples {
            Breathing { depth: shape.depth(4), breaths: whole_breaths, ..first }
        } else {
            first
        };
        let (sample, polishes) =
            (samples.then_some((sample_rows, first)), effort != Effort::Fast || !samples);
        let projects = effort == Effort::Balanced && projection::is_worthwhile(space, k);
        Some(Self { projects, seeding_rows, trials, sample, whole, polishes })
    }

    /// Far less than the fast effort: seeds, and one round on a few rows for each.
    pub(super) fn sketch(k: usize, space: &Space) -> Self {
        let rows = (12 * k).max(128);
        let whole = Breathing { breaths: 0, ..Breathing::brief(k, space) };
        let sample = Some((rows, Breathing { depth: 0, ..whole }));
        Self { projects: false, seeding_rows: rows, trials: 1, sample, whole, polishes: false }
    }
}

impl Breathing {
    /// For centroids that are nearly right already.
    pub(super) fn brief(k: usize, space: &Space) -> Self {
        let rows = space.count();
        let shape = Shape { k, rows, searched: rows, per_row: cycles_per_row(k, space) };
        Self {
            depth: shape.depth(12),
            breaths: shape.afford(100_000, 1, 6),
            patience: 3,
            rounds_in: 1,
            rounds_out: 1,
            nudges: 0,
            tolerance: 0.0,
        }
    }
}

/// Roughly the processor cycles that a row takes in a round. Cheap rounds can be many.
fn cycles_per_row(k: usize, space: &Space) -> usize {
    (12 + k * (space.columns() / 2 + 4) / 16) * space.distance.round_cost()
}

/// The size of a search, from which its budgets follow.
struct Shape {
    k: usize,
    rows: usize,
    /// The rows that are breathed on first.
    searched: usize,
    per_row: usize,
}

impl Shape {
    /// How many rounds on the searched rows `cycles` buys, within limits.
    fn afford(&self, cycles: usize, least: usize, most: usize) -> usize {
        (cycles / (self.searched * self.per_row)).clamp(least, most)
    }

    /// The same on all rows. Where even those take next to no time, the search can be long.
    fn afford_on_all(&self, cycles: usize, least: usize, most: usize) -> usize {
        (cycles / (self.rows * self.per_row)).clamp(least, most)
    }

    /// A few centroids, and one in every `share` of them.
    fn depth(&self, share: usize) -> usize {
        (6 + self.k / share).min(self.k).min(self.rows.saturating_sub(self.k))
    }

    fn fast(&self) -> Breathing {
        Breathing {
            depth: self.depth(3),
            breaths: self.afford(4_000_000, 1, 1 + usize::from(self.k > 8)),
            patience: 1,
            rounds_in: 2,
            rounds_out: self.afford(4_000_000, 2, 3),
            nudges: 0,
            tolerance: 3e-3,
        }
    }

    fn balanced(&self) -> Breathing {
        // Fitting a sample closely is worth only a part of what the rounds on all rows cost.
        let worth = if self.searched < self.rows { 2 * (self.rows / self.searched) } else { 10 };
        let breaths = self.afford(400_000_000, 2, (self.k / 6).clamp(10, 24).min(worth));
        let breaths = breaths.max(self.afford_on_all(1_500_000, 12, 52) - 12);
        Breathing {
            depth: self.depth(2),
            breaths,
            // Among many clusters, a few failures say little about the others.
            patience: if self.k > 64 { breaths } else { self.afford_on_all(350_000, 3, 20) },
            rounds_in: self.afford_on_all(300_000, 3, 8),
            rounds_out: self.afford(20_000_000, 1, 3).max(self.afford_on_all(350_000, 0, 12)),
            nudges: 0,
            tolerance: 1e-3,
        }
    }

    fn thorough(&self, columns: usize) -> Breathing {
        // Among few clusters of wide rows, a breath goes mostly into exact costs and sums.
        let shape = Self { per_row: self.per_row + 2 * columns, ..*self };
        let breaths = shape.afford(1_500_000_000, 12, (80 * self.k).min(4000));
        Breathing {
            depth: self.depth(4),
            breaths,
            patience: (breaths / 2).max(6),
            rounds_in: 8,
            rounds_out: 30,
            // One row only shifts the mean of a small cluster enough to matter.
            nudges: if self.rows < 200 * self.k { shape.afford(20_000_000, 0, 20) } else { 0 },
            tolerance: 1e-4,
        }
    }
}
