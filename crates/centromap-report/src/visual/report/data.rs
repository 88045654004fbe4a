//! What the report's script is given. `assets/script/types.d.ts` describes the same shape.

use std::collections::HashMap;

use centromap::Distance;
use centromap::analysis::Analysis;
use centromap::explain::words::{number_to, percent};
use centromap::explain::{Example, Space, Trait, Value};
use serde::Serialize;
use serde_json::{Value as Json, json};

use super::measures::{Measure, shortened};
use crate::visual::map::Subject;

/// By column, the least decimals that its numbers are shown with.
type Decimals<'a> = HashMap<&'a str, usize>;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Data<'a> {
    clusters: Vec<Json>,
    example_columns: &'a [String],
    measures: &'a [Measure<'a>],
    space: ShortSpace<'a>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ShortSpace<'a> {
    centroids: Vec<Vec<f64>>,
    features: &'a [String],
    feature_of: &'a [usize],
    distance: Distance,
}

pub fn data<'a>(analysis: &'a Analysis, subjects: &[Subject], measures: &'a [Measure]) -> Data<'a> {
    let decimals: Decimals =
        analysis.profiles.iter().map(|profile| (&*profile.column, profile.decimals())).collect();
    let (standout, cells) = (|one| standout(one, &decimals), |one| cells(one, &decimals));
    let clusters = analysis.clusters.iter().zip(subjects).zip(&analysis.map.clusters);
    let clusters = clusters.map(|((cluster, subject), fidelity)| {
        json!({
            "name": cluster.name,
            "note": subject.note,
            "colour": subject.colour.to_string(),
            "ink": subject.colour.ink().to_string(),
            "cell": cluster.cell,
            "size": cluster.size,
            "silhouette": cluster.silhouette.map(|score| shortened(score, 0.0)),
            "stability": cluster.stability.map(|score| shortened(score, 0.0)),
            "error": shortened(fidelity.error_share, 0.0),
            "nearest": fidelity.nearest.iter().take(3).map(|near| near.cluster).collect::<Vec<_>>(),
            "traits": cluster.traits.iter().chain(&cluster.make_up).map(standout).collect::<Vec<_>>(),
            "rule": cluster.rule.as_ref().map(|rule| {
                [rule.text.clone(), percent(rule.precision), percent(rule.coverage)]
            }),
            "typical": cluster.typical.iter().map(cells).collect::<Vec<_>>(),
            "unusual": cluster.unusual.iter().map(cells).collect::<Vec<_>>(),
        })
    });
    let example = analysis.clusters.iter().find_map(|cluster| cluster.typical.first());
    Data {
        clusters: clusters.collect(),
        example_columns: example.map_or(&[], |example| &example.values.columns),
        measures,
        space: space(&analysis.space),
    }
}

/// Label, the cluster's value, the whole table's, and the gap in standard deviations.
fn standout(standout: &Trait, decimals: &Decimals) -> Json {
    let Trait { column, category, value, overall, effect } = standout;
    let (label, [value, overall]) = match category {
        Some(category) => (format!("{column}: {category}"), [*value, *overall].map(percent)),
        None => (column.clone(), [*value, *overall].map(|x| number_to(x, decimals[&**column]))),
    };
    json!([label, value, overall, shortened(*effect, 0.0)])
}

/// An example row as it is shown, so that the page holds no more of it than the reader sees.
fn cells(example: &Example, decimals: &Decimals) -> Vec<String> {
    let name = example.id.clone().unwrap_or_else(|| format!("row {}", example.row));
    let values = example.values.iter().map(|(column, value)| match value {
        Value::Number(value) => number_to(*value, decimals[column]),
        other => other.to_string(),
    });
    [name].into_iter().chain(values).collect()
}

fn space(space: &Space) -> ShortSpace<'_> {
    // Digits are kept from the first centroid on, so that a shared offset costs no precision.
    let origin = space.centroids.row(0);
    let centroids = space.centroids.rows().into_iter().map(|centroid| {
        centroid.iter().zip(origin).map(|(&value, &origin)| shortened(value, origin)).collect()
    });
    let Space { features, feature_of, distance, .. } = space;
    ShortSpace { centroids: centroids.collect(), features, feature_of, distance: *distance }
}
