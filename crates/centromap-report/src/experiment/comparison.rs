//! The tables of a comparison.

use centromap::Distance;
use centromap::classes::Agreement;
use centromap::compare::{Comparison, DatasetResult, MethodResult, PAPER_DISTANCES};
use centromap::explain::words::{count, number};
use centromap::layout::Method;
use centromap::weights::Weighting;
use indexmap::IndexSet;

use super::table::{TextTable, UNDEFINED};

const CLASS_SCORES: [&str; 6] =
    ["Accuracy", "F-measure", "Recall", "Precision", "Matched", "Adj. Rand"];

/// All the tables, for the terminal.
pub fn comparison_text(comparison: &Comparison) -> String {
    tables(comparison).iter().map(TextTable::to_string).collect::<Vec<_>>().join("\n")
}

/// The paper's Tables 1 to 4 and the numbers behind its figures, as far as they apply.
pub fn tables(comparison: &Comparison) -> Vec<TextTable> {
    let all = [datasets, class_scores, mean_class_scores, errors, dbm2, compatibility];
    all.iter().map(|table| table(comparison)).filter(|table| !table.rows.is_empty()).collect()
}

/// How the figures were averaged.
pub(super) fn seeds(comparison: &Comparison) -> String {
    match comparison.runs {
        1 => "One seed".into(),
        runs => format!("Means of {runs} seeds"),
    }
}

/// The unweighted SSE by one distance and, in brackets, the weighted one.
pub(super) fn both_errors(result: &MethodResult, distance: Distance) -> String {
    match (result.sse_by_distance.get(&distance), result.weighted_sse_by_distance.get(&distance)) {
        (Some(&sse), Some(&weighted)) => format!("{} ({})", number(sse), number(weighted)),
        (sse, _) => or_undefined(sse.copied()),
    }
}

pub(super) fn or_undefined(value: Option<f64>) -> String {
    value.map_or_else(|| UNDEFINED.into(), number)
}

/// The datasets whose maps can differ in DBM2.
pub(super) fn mapped(comparison: &Comparison) -> impl Iterator<Item = &DatasetResult> {
    comparison.datasets.iter().filter(|dataset| dataset.k >= 3 && !dataset.methods.is_empty())
}

fn datasets(comparison: &Comparison) -> TextTable {
    let mut table = TextTable::new("Datasets", &["Dataset"], ["Rows", "Features", "k", "Grid"]);
    for DatasetResult { name, rows, features, k, grid, .. } in &comparison.datasets {
        table.push(&[name], [count(*rows), count(features.len()), count(*k), grid.to_string()]);
    }
    table.note = format!(
        "{}. Maps and class scores use {} distance.",
        seeds(comparison),
        comparison.distance
    );
    table
}

fn percentages(scores: &Agreement) -> [String; 6] {
    let &Agreement { accuracy, matched, precision, recall, f_measure, adjusted_rand } = scores;
    [accuracy, f_measure, recall, precision, matched, adjusted_rand]
        .map(|share| format!("{:.2}", 100.0 * share))
}

/// A row for each clustering that has `figures`. A dataset is named in its first row only.
fn by_clustering<const N: usize>(
    comparison: &Comparison,
    title: &str,
    header: [impl ToString; N],
    figures: impl Fn(&MethodResult) -> Option<[String; N]>,
) -> TextTable {
    let mut table = TextTable::new(title, &["Dataset", "Weights"], header);
    for dataset in &comparison.datasets {
        let mut name = Some(dataset.name.as_str());
        for (weighting, result) in dataset.clusterings() {
            if let Some(figures) = figures(result) {
                table.push(&[name.take().unwrap_or_default(), &weighting.to_string()], figures);
            }
        }
    }
    table
}

fn class_scores(comparison: &Comparison) -> TextTable {
    let title = "Agreement with the known classes, in % (the paper's Table 2)";
    let figures = |result: &MethodResult| result.classes.as_ref().map(percentages);
    let note = "Accuracy counts true negatives, so it is high wherever there are many classes.\n\
                Matched is the share of rows in their class's cluster.";
    TextTable { note: note.into(), ..by_clustering(comparison, title, CLASS_SCORES, figures) }
}

fn mean_class_scores(comparison: &Comparison) -> TextTable {
    let accuracy = |dataset: &DatasetResult, weighting| {
        Some(dataset.clusterings().get(&weighting)?.classes?.accuracy)
    };
    let title = "Mean agreement over the datasets, in % (the paper's Table 3)";
    let mut table =
        TextTable::new(title, &["Weights"], CLASS_SCORES.into_iter().chain(["Better", "Worse"]));
    if comparison.datasets.len() < 2 {
        return table;
    }
    for (&weighting, scores) in &comparison.mean_classes {
        let gain =
            |dataset| Some(accuracy(dataset, weighting)? - accuracy(dataset, Weighting::None)?);
        let gains: Vec<f64> = comparison.datasets.iter().filter_map(gain).collect();
        let tally = [1.0, -1.0].map(|sign| match weighting {
            _ if gains.is_empty() => UNDEFINED.into(),
            Weighting::None => UNDEFINED.into(),
            _ => count(gains.iter().filter(|&gain| sign * gain > 1e-9).count()),
        });
        table.push(&[&weighting.to_string()], percentages(scores).into_iter().chain(tally));
    }
    table.note =
        "Better and Worse count the datasets on which the weights raise or lower accuracy.".into();
    table
}

fn errors(comparison: &Comparison) -> TextTable {
    let title = "SSE when clustering by each distance (the paper's Figure 3)";
    let figures =
        |result: &MethodResult| Some(PAPER_DISTANCES.map(|distance| both_errors(result, distance)));
    let note = "In brackets is the SSE of the weighted features, which any weights below 1 shrink.\n\
                Only the first figure compares across weightings.";
    TextTable { note: note.into(), ..by_clustering(comparison, title, PAPER_DISTANCES, figures) }
}

fn dbm2(comparison: &Comparison) -> TextTable {
    let methods: IndexSet<&Method> =
        mapped(comparison).flat_map(|dataset| dataset.methods.keys()).collect();
    let mut table = TextTable::new(
        "DBM2 of the maps, lower is better (the paper's Figure 2)",
        &["Dataset"],
        &methods,
    );
    for dataset in mapped(comparison) {
        let figure =
            |method| or_undefined(dataset.methods.get(method).and_then(|result| result.dbm2));
        table.push(&[&dataset.name], methods.iter().copied().map(figure));
    }
    if table.rows.len() < comparison.datasets.len() {
        table.note = "Any map of two clusters scores 0, so those datasets are left out.".into();
    }
    table
}

fn compatibility(comparison: &Comparison) -> TextTable {
    let title = "How true the maps are, in % (the paper's Table 4)";
    let mut table =
        TextTable::new(title, &["Method"], ["Compatibility", "Stress", "Neighbours kept"]);
    for (method, points) in &comparison.compatibility {
        let mean = |of: fn(&MethodResult) -> Option<f64>| {
            let sum: Option<f64> =
                mapped(comparison).map(|dataset| of(dataset.methods.get(method)?)).sum();
            let datasets = mapped(comparison).count() as f64;
            sum.map_or_else(|| UNDEFINED.into(), |sum| format!("{:.1}", 100.0 * sum / datasets))
        };
        let (stress, kept) = (mean(|result| result.stress), mean(|result| result.neighbours_kept));
        table.push(&[&method.to_string()], [format!("{points:.1}"), stress, kept]);
    }
    table.note = "Compatibility gives the best DBM2 of these methods 100 and the worst 0, on each dataset.\n\
                  Stress is the error of the map's distances, so lower is better.\n\
                  A weighted method maps its own clusters, and is scored in its weighted space."
        .into();
    table
}
