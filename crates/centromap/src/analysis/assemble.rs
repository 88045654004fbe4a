//! From clusters to an [`Analysis`], whatever made them: the map, the explanation and the scores.

use ndarray::Array2;

use super::{Analysis, Origin, Settings};
use crate::classes::{self, ClassScores};
use crate::explain::words::counted;
use crate::explain::{self, Describing, Scope, Space, Subject};
use crate::layout::{self, Earlier, Members, Request};
use crate::options::Options;
use crate::prepare::{Prepared, Role};
use crate::table::Table;
use crate::weights::Weights;
use crate::{KMeans, Monitor, Points, Result, labelled, notes};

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
        let known = self.class.map(|class| table.column(class).cells.to_categories());
        let score = |known: &_| classes::score_rows(known, self.rows.iter().copied(), labels, k);
        let classes = known.as_deref().map(score).transpose()?.flatten();
        let dimensions = prepared.recipe.dimension_names();
        let request = Request {
            earlier: self.earlier,
            members: has_rows.then_some(Members { points, labels }),
            weights: self.weights.map(|weights| &weights.values[..]),
            names: Some(&dimensions),
            ..options.map_request(self.centroids.view())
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
        let mut warnings = self.warnings(classes.as_ref());
        let members = labelled::members(labels, k);
        let subject = Subject { table, prepared, points, rows: self.rows, labels, members, space };
        let explanation = explain::explain(&subject, &map.cells, &scope, monitor)?;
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
    fn warnings(&self, scores: Option<&ClassScores>) -> Vec<String> {
        let mut warnings = notes::on_rows(self.table, self.prepared);
        let unlabelled = self.prepared.points.rows() - self.rows.len();
        if unlabelled > 0 {
            warnings.push(format!("left out {} with no label", counted(unlabelled, "row")));
        }
        if let Some(class) = self.class.map(|class| &self.table.names()[class]) {
            warnings.extend(match scores {
                Some(scores) => notes::on_classes(class, scores.names.len(), self.rows.len()),
                None => Some(format!("no clustered row has a class in {class:?}")),
            });
        }
        warnings
    }
}
