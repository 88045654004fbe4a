//! Runs on clusters that something else made.

use super::assemble::Clustered;
use super::{Analysis, Origin, Outcome};
use crate::explain::distinct_names;
use crate::explain::words::count;
use crate::kmeans::centroids_of;
use crate::layout::MAX_CLUSTERS;
use crate::options::Options;
use crate::prepare::{Role, Scale, Selection, prepare};
use crate::table::Table;
use crate::weights::{self, Weighting, Weights};
use crate::{Error, Monitor, Points, Result, labelled};

/// Each row is a centroid.
pub(super) fn centroids(
    table: &Table,
    options: &Options,
    monitor: &dyn Monitor,
) -> Result<Outcome> {
    if options.weighting() != Weighting::None {
        return Err(Error::Usage("weights are scored on rows, so they need --labels".into()));
    }
    if table.rows() > MAX_CLUSTERS {
        return Err(Error::Input(format!(
            "a map holds at most {} centroids, and this table has {} rows; if they are data rows, \
             name their cluster column with --labels",
            count(MAX_CLUSTERS),
            count(table.rows())
        )));
    }
    let (scale, distance) =
        (options.scale.unwrap_or(Scale::None), options.distance.unwrap_or_default());
    let prepared = prepare(table, &options.selection(), Some(scale), distance, monitor)?;
    let (points, k) = (&prepared.points, prepared.points.rows());
    let labels: Vec<u32> = (0..k as u32).collect();
    let clustered = Clustered {
        origin: Origin::Centroids,
        table,
        prepared: &prepared,
        points,
        rows: prepared.rows.iter().collect(),
        labels: &labels,
        centroids: &points.gather(&Vec::from_iter(0..k)),
        weights: None,
        class: None,
        kmeans: None,
        earlier: None,
    };
    let mut analysis = clustered.assemble(options, monitor)?;
    let naming = prepared.class.iter().chain(&prepared.ids).map(|&at| table.column(at).cells);
    if let Some(cells) = naming.min_by_key(|cells| cells.numbers().is_some()) {
        name_by(&mut analysis, prepared.rows.iter().map(|row| cells.text(row).map(String::from)));
    }
    Ok(Outcome { analysis, labels: prepared.rows.spread(&labels), model: None })
}

/// A column holds each row's cluster.
pub(super) fn labels(
    table: &Table,
    column: &str,
    options: &Options,
    monitor: &dyn Monitor,
) -> Result<Outcome> {
    let at = table.find(column)?;
    let class = options.class.as_deref().map(|name| table.find(name)).transpose()?;
    let used = |at| options.use_columns.iter().any(|name| table.find(name) == Ok(at));
    let class =
        class.or(table.default_class().filter(|&class| !used(class))).filter(|&class| class != at);
    // The labels take the class's place in the selection, which keeps both out of the features.
    let mut selection = Selection { class: Some(column.into()), ..options.selection() };
    selection.ignore.extend(class.map(|class| table.names()[class].clone()));
    let distance = options.distance.unwrap_or_default();
    let prepared = prepare(table, &selection, options.scale, distance, monitor)?;

    let given = table.column(at).cells.to_categories();
    let (kept, codes): (Vec<usize>, Vec<usize>) = prepared
        .rows
        .iter()
        .enumerate()
        .filter_map(|(point, row)| Some((point, given.code(row)?)))
        .unzip();
    let (names, labels) = number_clusters(&given.levels, &codes);
    if names.is_empty() || names.len() > MAX_CLUSTERS {
        return Err(Error::Input(format!(
            "column {column:?} has {} distinct labels, and a map holds from 1 to {}",
            count(names.len()),
            count(MAX_CLUSTERS)
        )));
    }
    let some =
        (kept.len() < prepared.points.rows()).then(|| prepared.points.select(&kept)).transpose()?;
    let unweighted: &Points = some.as_ref().unwrap_or(&prepared.points);
    let weights = match options.weighting() {
        Weighting::None => None,
        weighting => Some(Weights::new(weights::score_by_source(
            unweighted,
            &prepared.recipe.feature_of_dimensions(),
            &labels,
            weighting,
            options.seed,
            monitor,
        )?)),
    };
    let weighted = weights.as_ref().map(|weights| weights.apply(unweighted)).transpose()?;
    let points = weighted.as_ref().unwrap_or(unweighted);

    let k = names.len();
    let sse = |points| labelled::sse(points, &labels, k, distance);
    let rows: Vec<usize> = kept.iter().map(|&point| prepared.rows.table_row(point)).collect();
    let mut by_row = vec![None; table.rows()];
    rows.iter().zip(&labels).for_each(|(&row, &label)| by_row[row] = Some(label));
    let clustered = Clustered {
        origin: Origin::Labels(table.names()[at].clone()),
        table,
        prepared: &prepared,
        points,
        rows,
        labels: &labels,
        centroids: &centroids_of(points, &labels, k, distance)?,
        weights: weights.as_ref(),
        class,
        kmeans: None,
        earlier: None,
    };
    let mut analysis = clustered.assemble(options, monitor)?;
    analysis.sse = Some(sse(unweighted)?);
    analysis.weighted_sse = weighted.as_ref().map(sse).transpose()?;
    analysis.columns[at].reason = "the given clusters".into();
    if let Some(decision) = class.map(|class| &mut analysis.columns[class]) {
        (decision.role, decision.reason) = (Role::Class, "the known classes".into());
    }
    name_by(&mut analysis, names.into_iter().map(Some));
    Ok(Outcome { analysis, labels: by_row, model: None })
}

/// The levels that occur, in their order, and each code's position among them.
fn number_clusters(levels: &[String], codes: &[usize]) -> (Vec<String>, Vec<u32>) {
    let mut numbers = vec![None; levels.len()];
    codes.iter().for_each(|&code| numbers[code] = Some(0));
    let mut names = Vec::new();
    for (level, number) in levels.iter().zip(&mut numbers).filter(|pair| pair.1.is_some()) {
        *number = Some(names.len() as u32);
        names.push(level.clone());
    }
    (names, codes.iter().filter_map(|&code| numbers[code]).collect())
}

/// Names the clusters as the table does. A bare number says little, so it keeps the generated name.
fn name_by(analysis: &mut Analysis, labels: impl Iterator<Item = Option<String>>) {
    for (cluster, label) in analysis.clusters.iter_mut().zip(labels) {
        match label.as_deref() {
            Some(text) if text.parse::<f64>().is_err() => cluster.name = text.into(),
            Some(number) if number != cluster.id.to_string() => {
                cluster.name = format!("{number}: {}", cluster.name)
            }
            _ => {}
        }
        cluster.label = label;
    }
    let names = distinct_names(analysis.names());
    analysis.clusters.iter_mut().zip(names).for_each(|(cluster, name)| cluster.name = name);
}
