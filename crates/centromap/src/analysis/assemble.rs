//! From clusters to an [`Analysis`], whatever made them: the map, the explanation and the scores.

use ndarray::Array2;

use super::{Analysis, Origin, Settings};
use crate::classes::{self, ClassScores};
use crate::explain::words::counted;
use crate::explain::{self, Describing, Scope, Space, Subject};
use crate::layout::{self, DEFAULT_GENERATIONS, Earlier, Members, Request};
use crate::options::Options;
use crate::prepare::{Prepared, Role};
use crate::table::Table;
use crate::weights::Weights;
use crate::{KMeans, Monitor, Points, Result};

/// The most numeric columns, left out by `--use`, that still describe the clusters.
const DESCRIBING_NUMBERS: usize = 50;

/// A table and its clusters.
pub(super) struct Clustered<'a> {
    pub origin: Origin,
    pub table: &'a Table<'a>,
    pub prepared: &'a Prepared<'a>,
    /// The rows that have a cluster, scaled and weighted.
    pub points: &'a Points<'a>,
    /// The table row of each point.
    pub rows: Vec<usize>,
    pub labels: &'a [u32],
    /// In the space of `points`.
    pub centroids: &'a Array2<f64>,
    /// From each point to its centroid.
    pub distances: &'a [f64],
    pub weights: Option<&'a Weights>,
    /// The table column of known classes.
    pub class: Option<usize>,
    /// The run that made the clusters, if one did.
    pub kmeans: Option<&'a KMeans>,
    pub earlier: Option<Earlier<'a>>,
}

impl Clustered<'_> {
    /// The analysis, less what only the maker of the clusters knows, such as SSE.
    pub fn assemble(self, options: &Options, monitor: &dyn Monitor) -> Result<Analysis> {
        let Self { table, prepared, points, labels, .. } = self;
        let (k, distance) = (self.centroids.nrows(), options.distance.unwrap_or_default());
        let has_rows = self.origin != Origin::Centroids;
        let classes = self.class.map(|class| self.score_classes(class)).transpose()?.flatten();
        let dimensions = prepared.recipe.dimension_names();
        let request = Request {
            distance,
            method: options.method.unwrap_or_default(),
            grid: options.grid,
            seed: options.seed,
            generations: options.generations.unwrap_or(DEFAULT_GENERATIONS),
            earlier: self.earlier,
            members: has_rows.then_some(Members { points, labels }),
            weights: self.weights.map(|weights| &weights.values[..]),
            names: Some(&dimensions),
            ..Request::new(self.centroids.view())
        };
        let map = layout::place(&request, monitor)?;

        let features: Vec<String> =
            prepared.recipe.features.iter().map(|one| one.name.clone()).collect();
        let space = Space {
            centroids: self.centroids.as_standard_layout().into_owned(),
            features: features.clone(),
            feature_of: prepared.recipe.feature_of_dimensions(),
            distance,
        };
        let scope = Scope {
            describing: self.describing(options),
            kmeans: self.kmeans,
            examples: has_rows && !options.no_examples,
            seed: options.seed,
        };
        let mut warnings = self.warnings(classes.is_some());
        let members = explain::members(labels, k);
        let subject = Subject { table, prepared, points, rows: self.rows, labels, members, space };
        let explanation = explain::explain(&subject, self.distances, &map.cells, &scope, monitor)?;
        warnings.extend(explanation.warnings);

        let space = subject.space;
        let by_feature = |weights: &Weights| {
            let values = prepared.recipe.spans().into_iter().map(|span| weights.values[span.start]);
            features.iter().cloned().zip(values).collect()
        };
        Ok(Analysis {
            source: table.name.clone(),
            origin: self.origin,
            rows: table.rows(),
            rows_used: labels.len(),
            filled: prepared.filled(),
            k,
            sse: None,
            weighted_sse: None,
            converged: None,
            silhouette: explanation.silhouette,
            sample: explanation.sample,
            weights: self.weights.map(by_feature),
            features,
            columns: prepared.columns.clone(),
            clusters: explanation.clusters,
            classes,
            structure: None,
            evidence: None,
            choice: None,
            profiles: explanation.profiles,
            differences: space.listed_differences(&map),
            map,
            changes: Vec::new(),
            warnings,
            options: options.clone(),
            settings: Settings {
                scale: prepared.recipe.scale,
                distance,
                weights: options.weighting(),
                effort: options.effort.unwrap_or_default(),
            },
            space,
        })
    }

    /// The scores against the class column, unless no clustered row has a class.
    fn score_classes(&self, class: usize) -> Result<Option<ClassScores>> {
        let known = self.table.column(class).cells.to_categories();
        let pair = |(&row, &label): (&usize, &u32)| Some((label, known.code(row)? as u32));
        let mut pairs = self.rows.iter().zip(self.labels).filter_map(pair).peekable();
        if pairs.peek().is_none() {
            return Ok(None);
        }
        classes::score(pairs, self.centroids.nrows(), &known.levels).map(Some)
    }

    fn describing(&self, options: &Options) -> Describing {
        let table = self.table;
        let categories =
            self.class.into_iter().chain(self.prepared.describing.iter().copied()).collect();
        let ignored: Vec<usize> =
            options.ignore.iter().filter_map(|name| table.find(name).ok()).collect();
        let is_left_out = |at: &usize| {
            self.prepared.columns[*at].role == Role::Skipped
                && table.column(*at).cells.numbers().is_some()
                && !ignored.contains(at)
                && self.class != Some(*at)
        };
        let most = if options.use_columns.is_empty() { 0 } else { DESCRIBING_NUMBERS };
        Describing {
            categories,
            numbers: (0..table.width()).filter(is_left_out).take(most).collect(),
        }
    }

    /// What the reader did, and the rows that play no part.
    fn warnings(&self, scored: bool) -> Vec<String> {
        let mut warnings = self.table.notes.clone();
        let (empty, unlabelled) =
            (self.prepared.rows.left_out(), self.prepared.points.rows() - self.rows.len());
        if empty > 0 {
            warnings
                .push(format!("left out {} with no value in any feature", counted(empty, "row")));
        }
        if unlabelled > 0 {
            warnings.push(format!("left out {} with no label", counted(unlabelled, "row")));
        }
        if let Some(class) = self.class.filter(|_| !scored) {
            warnings
                .push(format!("no clustered row has a class in {:?}", self.table.names()[class]));
        }
        warnings
    }
}
