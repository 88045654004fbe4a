//! Fayyad and Irani's discretisation: cut a number line where the classes separate best, and cut
//! each side again for as long as a cut saves more bits than it takes to describe.

use super::crosstab::{Count, Crosstab};
use super::information::x_log_x;
use crate::{Monitor, Result};

/// Rows of one class, between which no best cut can fall.
#[derive(Clone, Copy)]
struct Run {
    class: u32,
    weight: f64,
    /// The ranks of its lowest and highest value among the distinct values.
    ranks: (usize, usize),
}

/// Replaces each value by the number of its bin.
pub(super) fn discretise(table: Crosstab, monitor: &dyn Monitor) -> Result<Crosstab> {
    let runs = runs_of(&table);
    let mut search = Search::new(table.missing.len());
    let mut binned = Vec::with_capacity(runs.len());
    let mut pending = vec![&runs[..]];
    while let Some(part) = pending.pop() {
        monitor.check()?;
        if let Some(cut) = search.worthwhile_cut(part) {
            pending.extend([&part[cut..], &part[..cut]]);
        } else {
            let value = binned.len() as f64;
            binned.extend(part.iter().map(|&Run { class, weight, .. }| Count {
                value,
                class,
                weight,
            }));
        }
    }
    Ok(Crosstab::merged(binned, table.missing))
}

/// Neighbouring values that hold one and the same class join up, which shortens every search.
fn runs_of(table: &Crosstab) -> Vec<Run> {
    let mut runs: Vec<Run> = Vec::with_capacity(table.counts.len());
    let mut last_was_pure = false;
    for (rank, counts) in table.values().enumerate() {
        match (counts, runs.last_mut()) {
            ([only], Some(last)) if last_was_pure && last.class == only.class => {
                last.weight += only.weight;
                last.ranks.1 = rank;
            }
            _ => runs.extend(counts.iter().map(|count| Run {
                class: count.class,
                weight: count.weight,
                ranks: (rank, rank),
            })),
        }
        last_was_pure = counts.len() == 1;
    }
    runs
}

/// The rows on one side of a cut.
#[derive(Clone, Copy, Default)]
struct Side {
    weight: f64,
    /// Their weight times their class entropy.
    bits: f64,
    classes: f64,
}

impl Side {
    /// The term c·H of the cost of describing a cut.
    fn description(self) -> f64 {
        self.classes * self.bits / self.weight
    }
}

/// Buffers that all the searches of one column share.
struct Search {
    /// Each class's weight so far, and its x log x. All zero between sweeps.
    tally: Vec<(f64, f64)>,
    below: Vec<Side>,
    above: Vec<Side>,
}

impl Search {
    fn new(classes: usize) -> Self {
        Self { tally: vec![(0.0, 0.0); classes], below: Vec::new(), above: Vec::new() }
    }

    /// How many runs lie below the best cut, the lowest of equals, if it pays for itself.
    fn worthwhile_cut(&mut self, runs: &[Run]) -> Option<usize> {
        let candidates = runs.last()?.ranks.1 - runs[0].ranks.0;
        sweep(runs.iter(), &mut self.tally, &mut self.below);
        sweep(runs.iter().rev(), &mut self.tally, &mut self.above);
        let sides = |cut: usize| (self.below[cut - 1], self.above[runs.len() - cut - 1]);
        let whole = self.below[runs.len() - 1];
        let rounding = 1e-13 * x_log_x(whole.weight).abs();
        let (mut best, mut fewest_bits) = (None, whole.bits);
        for cut in (1..runs.len()).filter(|&cut| runs[cut - 1].ranks.1 < runs[cut].ranks.0) {
            let (below, above) = sides(cut);
            if below.bits + above.bits < fewest_bits - rounding {
                (best, fewest_bits) = (Some(cut), below.bits + above.bits);
            }
        }
        let (below, above) = sides(best?);
        // log₂(3^c − 2), in a form that survives thousands of classes.
        let partitions =
            whole.classes * 3f64.log2() + (1.0 - 2.0 * 3f64.powf(-whole.classes)).log2();
        let delta = partitions - (whole.description() - below.description() - above.description());
        best.filter(|_| whole.bits - fewest_bits > (candidates as f64).log2() + delta)
    }
}

/// Fills `sides` with the first run, the first two, and so on.
fn sweep<'a>(
    runs: impl Iterator<Item = &'a Run> + Clone,
    tally: &mut [(f64, f64)],
    sides: &mut Vec<Side>,
) {
    let (mut side, mut terms) = (Side::default(), 0.0);
    sides.clear();
    sides.extend(runs.clone().map(|run| {
        let (weight, term) = &mut tally[run.class as usize];
        side.classes += f64::from(*weight == 0.0);
        *weight += run.weight;
        let grown = x_log_x(*weight);
        terms += grown - std::mem::replace(term, grown);
        side.weight += run.weight;
        side.bits = x_log_x(side.weight) - terms;
        side
    }));
    runs.for_each(|run| tally[run.class as usize] = (0.0, 0.0));
}
