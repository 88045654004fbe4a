//! How long to search. It is counted in steps, never in time, so that a seed gives one map.

/// How much searching an objective deserves. A sweep tries as many steps as there are clusters.
pub(super) struct Effort {
    /// The sweeps of all runs together, up to [`FULL_EFFORT_CLUSTERS`].
    pub sweeps: f64,
    /// The sweeps of one run, for each cluster: larger maps need slower cooling.
    pub run_length: f64,
}

/// Larger maps get fewer sweeps: each costs k², and luck matters less.
const FULL_EFFORT_CLUSTERS: f64 = 50.0;
/// The most pairs of clusters that a search visits: a few seconds' worth.
const MOST_PAIR_VISITS: f64 = 6e9;
const MOST_ROUNDS: f64 = 10.0;

/// Rounds of runs. The runs of one round are independent, and build on the best so far.
pub(super) struct Plan {
    pub rounds: usize,
    /// The runs of one round.
    pub runs: usize,
    /// The sweeps of one run.
    pub sweeps: usize,
    /// How many poses a run tries before it anneals the best.
    pub poses: usize,
}

impl Plan {
    pub fn new(k: usize, effort: Effort) -> Self {
        let k = k as f64;
        let total = effort.sweeps / (k / FULL_EFFORT_CLUSTERS).max(1.0).sqrt();
        let total = total.min(MOST_PAIR_VISITS / (k * k));
        let runs = (total / (effort.run_length * k)).max(2.0);
        let rounds = (runs / 4.0).sqrt().clamp(1.0, MOST_ROUNDS) as usize;
        // An even number keeps two cores busy.
        let runs = (runs / rounds as f64 / 2.0).round() as usize * 2;
        let sweeps = total as usize / (rounds * runs);
        Self { rounds, runs, sweeps, poses: (sweeps / 25).clamp(4, 32) }
    }

    /// How many maps are kept after a round: half as many as it made, then a quarter, a sixth…
    pub fn survivors(&self, round: usize) -> usize {
        (self.runs / (2 + 2 * round)).max(1)
    }
}
