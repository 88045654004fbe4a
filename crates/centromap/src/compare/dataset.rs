//! One table's part in the experiment.

use indexmap::IndexMap;
use rayon::prelude::*;

use super::trial::{self, Trial};
use super::{DatasetResult, Experiment, MethodResult, PAPER_DISTANCES, SampleMap, weighting_of};
use crate::classes::Agreement;
use crate::layout::{Grid, Method, Placement};
use crate::options::ClusterCount;
use crate::prepare::{Categories, Prepared, prepare};
use crate::table::{Categorical, Table};
use crate::weights::Weighting;
use crate::{Distance, Error, Quietly, Result, notes};

/// Above this many cells, one clustering fills the cores, and running seeds at once only costs memory.
const LARGE: usize = 2_000_000;

/// Each seed's trial, or why one of them failed.
type Trials = IndexMap<(Distance, Weighting), Result<Vec<Trial>, String>>;

/// A table that has been checked, with what the experiment makes of it.
pub(super) struct Dataset<'a> {
    table: &'a Table<'a>,
    pub experiment: &'a Experiment<'a>,
    /// The class of each table row.
    pub classes: Option<Categorical>,
    pub k: usize,
    pub grid: Grid,
    rows: usize,
    features: Vec<String>,
    warnings: Vec<String>,
}

impl<'a> Dataset<'a> {
    pub fn new(table: &'a Table, experiment: &'a Experiment) -> Result<Self> {
        let prepared = prepare_for(table, experiment, experiment.distance)?;
        let classes = prepared.class.map(|at| table.column(at).cells.to_categories().into_owned());
        let k = match (experiment.options.k.map(ClusterCount::check).transpose()?, &classes) {
            (Some(ClusterCount::Exactly(k)), _) => k,
            (Some(range), _) => {
                return Err(Error::Usage(format!("compare takes one k, not the range {range}")));
            }
            (None, Some(classes)) => class_count(classes)?,
            (None, None) => {
                return Err(Error::Usage(
                    "k is the number of classes, so name them with --class, or give -k".into(),
                ));
            }
        };
        let grid = experiment.options.grid.unwrap_or(Grid::for_clusters(k));
        grid.check_room(k)?;
        let features =
            prepared.recipe.features.iter().map(|feature| feature.name.clone()).collect();
        let warnings = notes::on_cells(table, &prepared);
        Ok(Self {
            table,
            experiment,
            classes,
            k,
            grid,
            rows: prepared.points.rows(),
            features,
            warnings,
        })
    }

    pub fn run(self) -> Result<DatasetResult> {
        let trials = self.trials()?;
        let Self { table, experiment, k, grid, rows, features, mut warnings, .. } = self;
        for (&(distance, weighting), trials) in &trials {
            match trials.as_deref() {
                Err(reason) => warnings.push(format!("no result by {distance} distance: {reason}")),
                Ok([Trial { sampled_rows: Some(sampled), .. }, ..])
                    if distance == experiment.distance =>
                {
                    warnings.push(format!(
                        "a seeded sample of {sampled} rows gave the {weighting} weights"
                    ));
                }
                Ok(_) => {}
            }
        }
        let result = |&method: &Method| Some((method, average(method, &trials, experiment)?));
        let methods = experiment.methods.iter().filter_map(result).collect();
        Ok(DatasetResult { name: table.name.clone(), rows, features, k, grid, methods, warnings })
    }

    fn trials(&self) -> Result<Trials> {
        let Experiment { seeds, weightings, distances, .. } = self.experiment;
        let mut trials = Trials::new();
        for &distance in distances {
            let prepared = prepare_for(self.table, self.experiment, distance)?;
            let large = prepared.points.rows() * prepared.points.columns() > LARGE;
            let seeds = seeds.par_iter().with_min_len(if large { seeds.len() } else { 1 });
            let by_seed: Vec<_> =
                seeds.map(|&seed| trial::run(self, &prepared, distance, seed)).collect();
            let mut by_seed: Vec<_> =
                by_seed.into_iter().map(|one| one.map(Vec::into_iter)).collect::<Result<_>>()?;
            for &weighting in weightings {
                let all: Vec<_> = by_seed.iter_mut().filter_map(Iterator::next).collect();
                trials.insert((distance, weighting), all.into_iter().collect());
            }
        }
        Ok(trials)
    }
}

/// How categories are coded depends on the distance, so each has points of its own.
fn prepare_for<'t>(
    table: &'t Table,
    experiment: &Experiment,
    distance: Distance,
) -> Result<Prepared<'t>> {
    let mut selection = experiment.options.selection();
    selection.categories.get_or_insert(Categories::Use);
    prepare(table, &selection, experiment.options.scale, distance, &Quietly(experiment.monitor))
}

fn class_count(classes: &Categorical) -> Result<usize> {
    let counts = classes.counts();
    let (count, rows) =
        (counts.iter().filter(|&&count| count > 0).count(), counts.iter().sum::<usize>());
    if count < 2 || (count > 20 && count * 2 > rows) {
        return Err(Error::Input(format!(
            "k is the number of classes, but that is {count} in {rows} rows; give -k, or another --class"
        )));
    }
    Ok(count)
}

/// A method's means over the seeds, unless its clustering failed.
fn average(method: Method, trials: &Trials, experiment: &Experiment) -> Option<MethodResult> {
    let weighting = weighting_of(method, experiment.options);
    let by = |distance| trials[&(distance, weighting)].as_deref().ok();
    let main = by(experiment.distance)?;
    let by_distance = |of: fn(&Trial) -> Option<f64>| {
        let one = |distance| Some((distance, mean(by(distance)?, of)?));
        PAPER_DISTANCES.into_iter().filter_map(one).collect()
    };
    let of_maps = |of: fn(&Placement) -> Option<f64>| mean(main, |trial| of(&trial.maps[&method]));
    let agreements: Vec<Agreement> = main.iter().filter_map(|trial| trial.classes).collect();
    let Placement { cells, axes, dbm2, stress, .. } = main[0].maps[&method].clone();
    Some(MethodResult {
        weighting,
        sse: mean(main, |trial| Some(trial.sse))?,
        weighted_sse: mean(main, |trial| trial.weighted_sse),
        sse_by_distance: by_distance(|trial| Some(trial.sse)),
        weighted_sse_by_distance: by_distance(|trial| trial.weighted_sse),
        dbm2: of_maps(|map| map.dbm2),
        stress: of_maps(|map| map.stress),
        neighbours_kept: of_maps(|map| map.neighbours_kept),
        classes: Agreement::mean(&agreements),
        map: SampleMap { cells, sizes: main[0].sizes.clone(), axes, dbm2, stress },
    })
}

/// Undefined if the figure is undefined in any trial.
fn mean(trials: &[Trial], of: impl Fn(&Trial) -> Option<f64>) -> Option<f64> {
    Some(trials.iter().map(of).sum::<Option<f64>>()? / trials.len() as f64)
}
