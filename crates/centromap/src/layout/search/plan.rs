//! How long to search. It is counted in steps, never in time, so that a seed gives one map.

/// How much searching an objective deserves.
pub(super) struct Effort {
    /// The steps to try for each cluster, over all runs, on a map of moderate size.
    pub sweeps: f64,
    /// The sweeps of one run, for each cluster: larger maps need slower cooling.
    pub run_length: f64,
    /// The time that a step takes, against one of `distances`.
    pub step_cost: f64,
}

/// The most pairs of clusters that a search visits: some seconds' worth.
const MOST_PAIR_VISITS: f64 = 1.2e10;

/// Rounds of runs. The runs of one round are independent, and build on the best so far.
pub(super) struct Plan {
    pub rounds: usize,
    pub runs: usize,
    pub sweeps: usize,
    /// How many poses a run tries before it anneals the best.
    pub poses: usize,
}

impl Plan {
    pub fn new(k: usize, effort: &Effort) -> Self {
        let k = k as f64;
        // Past a few dozen clusters a sweep costs k², and one slow run beats many quick ones.
        let total = (effort.sweeps / (k / 100.0).max(1.0).sqrt())
            .min(MOST_PAIR_VISITS / (k * k * effort.step_cost));
        let runs = (total / (effort.run_length * k)).max(2.0);
        let rounds = (runs / 4.0).sqrt().clamp(1.0, 6.0) as usize;
        // An even number keeps two cores busy.
        let runs = (runs / rounds as f64 / 2.0).round() as usize * 2;
        let sweeps = (total as usize / (rounds * runs)).max(20);
        Self { rounds, runs, sweeps, poses: (sweeps / 12).clamp(4, 32) }
    }
}
