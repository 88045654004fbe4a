//! The experiment of Doğan et al. (2018): every method on every dataset, over several seeds.

mod dataset;
mod result;
mod summary;
mod trial;

use std::sync::atomic::{AtomicUsize, Ordering};

use indexmap::IndexSet;
use strum::VariantArray;

pub use result::{Comparison, DatasetResult, MethodResult, SampleMap};

use crate::layout::Method;
use crate::options::Options;
use crate::table::Table;
use crate::weights::Weighting;
use crate::{Distance, Error, Monitor, Result, threads};
use dataset::Dataset;

/// The distances for which the paper gives the SSE.
pub const PAPER_DISTANCES: [Distance; 3] =
    [Distance::Euclidean, Distance::Manhattan, Distance::Chebyshev];

/// The most seeds that can be asked for.
const MAX_RUNS: usize = 1000;

/// What to compare.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Plan {
    /// The methods, in the order in which they are shown. By default, all.
    pub methods: Vec<Method>,
    /// How many seeds to average over, counting up from the options' seed. By default, 5.
    pub runs: usize,
}

impl Default for Plan {
    fn default() -> Self {
        Self { methods: Method::VARIANTS.to_vec(), runs: 5 }
    }
}

/// Runs each method on each table. A dataset takes its table's name.
///
/// As in the paper, k defaults to the number of classes, the effort to plain, and categories are
/// used. `options.weights` applies to the methods that have no weighting of their own, and
/// `options.method` is not read.
pub fn compare(
    tables: &[Table],
    options: &Options,
    plan: &Plan,
    monitor: &dyn Monitor,
) -> Result<Comparison> {
    if !(1..=MAX_RUNS).contains(&plan.runs) {
        return Err(Error::Usage(format!("runs must be from 1 to {MAX_RUNS}, not {}", plan.runs)));
    }
    if tables.is_empty() || plan.methods.is_empty() {
        return Err(Error::Usage("a comparison needs at least one table and one method".into()));
    }
    let experiment = Experiment::new(tables.len(), options, plan, monitor);
    let datasets = threads::run(options.threads, || {
        // Every table is checked before the first is run, so that a refusal comes at once.
        let check = |table| naming(table, Dataset::new(table, &experiment));
        let datasets: Vec<Dataset> = tables.iter().map(check).collect::<Result<_>>()?;
        let run = |(dataset, table): (Dataset, _)| naming(table, dataset.run());
        datasets.into_iter().zip(tables).map(run).collect::<Result<Vec<_>>>()
    })??;
    Ok(Comparison {
        runs: plan.runs,
        distance: experiment.distance,
        mean_classes: summary::mean_classes(&datasets),
        compatibility: summary::compatibility(&datasets),
        datasets,
    })
}

/// Says which table a failure is about.
fn naming<T>(table: &Table, result: Result<T>) -> Result<T> {
    result.map_err(|error| match error {
        _ if table.name.is_empty() => error,
        Error::Cancelled => error,
        Error::Usage(message) => Error::Usage(format!("{}: {message}", table.name)),
        other => Error::Input(format!("{}: {other}", table.name)),
    })
}

/// What is the same for all datasets.
struct Experiment<'a> {
    options: &'a Options,
    methods: IndexSet<Method>,
    weightings: IndexSet<Weighting>,
    /// The distance of the maps and the class scores.
    distance: Distance,
    /// That one and the paper's three.
    distances: IndexSet<Distance>,
    seeds: Vec<u64>,
    monitor: &'a dyn Monitor,
    done: AtomicUsize,
    total: usize,
}

impl<'a> Experiment<'a> {
    fn new(tables: usize, options: &'a Options, plan: &Plan, monitor: &'a dyn Monitor) -> Self {
        let distance = options.distance.unwrap_or_default();
        let distances: IndexSet<_> = [distance].into_iter().chain(PAPER_DISTANCES).collect();
        let weightings: IndexSet<_> =
            plan.methods.iter().map(|&method| weighting_of(method, options)).collect();
        Self {
            options,
            methods: plan.methods.iter().copied().collect(),
            total: tables * distances.len() * plan.runs * weightings.len(),
            weightings,
            distance,
            distances,
            seeds: (0..plan.runs as u64).map(|run| options.seed.wrapping_add(run)).collect(),
            monitor,
            done: AtomicUsize::new(0),
        }
    }

    /// Counts one clustering, with its maps, as done.
    fn advance(&self) -> Result<()> {
        self.monitor.step("comparing", self.done.fetch_add(1, Ordering::Relaxed) + 1, self.total)
    }
}

fn weighting_of(method: Method, options: &Options) -> Weighting {
    match method.weighting() {
        Weighting::None => options.weights.unwrap_or_default(),
        own => own,
    }
}
