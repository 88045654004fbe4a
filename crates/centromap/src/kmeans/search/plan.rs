//! What each effort may spend. All of it is counted in rows and rounds, never timed.

use super::sample::is_worthwhile;
use crate::Effort;
use crate::kmeans::space::Space;

/// The budget of a search.
#[derive(Clone, Copy, Debug)]
pub(in crate::kmeans) struct Plan {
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
        let (rows, columns) = (space.count(), space.columns());
        // Roughly the processor cycles that a row takes in a round. Cheap rounds can be many.
        let per_row = (12 + k * (columns / 2 + 4) / 16) * space.distance.round_cost();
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
        let searched = if samples { sample_rows } else { rows };
        let afford =
            |cycles: usize, least, most| (cycles / (searched * per_row)).clamp(least, most);
        // Where even a round over all rows takes next to no time, the search can be long.
        let tiny = |cycles: usize, least, most| (cycles / (rows * per_row)).clamp(least, most);
        let deep = |share: usize| (6 + k / share).min(k).min(rows - k);
        let (first, whole_breaths) = match effort {
            Effort::Fast => {
                let breaths = afford(4_000_000, 1, 1 + usize::from(k > 8));
                (
                    Breathing {
                        depth: deep(3),
                        breaths,
                        patience: 1,
                        rounds_in: 2,
                        rounds_out: afford(4_000_000, 1, 3),
                        nudges: 0,
                        tolerance: 3e-3,
                    },
                    0,
                )
            }
            Effort::Balanced => {
                let breaths = afford(400_000_000, 2, 10).max(tiny(1_000_000, 0, 40));
                let (rounds_in, rounds_out) =
                    (tiny(300_000, 3, 8), afford(20_000_000, 1, 3).max(tiny(350_000, 0, 12)));
                let breathing = Breathing {
                    depth: deep(2),
                    breaths,
                    patience: tiny(350_000, 3, 20),
                    rounds_in,
                    rounds_out,
                    nudges: 0,
                    tolerance: 1e-3,
                };
                // With many clusters, a sample misjudges which of them need another centroid.
                (breathing, usize::from(k >= 32))
            }
            _ => {
                let breaths = afford(1_000_000_000, 12, (80 * k).min(4000));
                // One row only shifts the mean of a small cluster enough to matter.
                let breathing = Breathing {
                    depth: deep(4),
                    breaths,
                    patience: (breaths / 2).max(6),
                    rounds_in: 8,
                    rounds_out: 30,
                    nudges: if rows < 200 * k { afford(20_000_000, 0, 20) } else { 0 },
                    tolerance: 1e-4,
                };
                (breathing, 6)
            }
        };
        let whole = if samples {
            Breathing { depth: deep(4), breaths: whole_breaths, ..first }
        } else {
            first
        };
        Some(Self {
            seeding_rows,
            trials,
            sample: samples.then_some((sample_rows, first)),
            whole,
            polishes: effort != Effort::Fast || !samples,
        })
    }
}
