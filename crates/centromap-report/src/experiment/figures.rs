//! The paper's Figures 2 and 3.

use centromap::compare::{Comparison, DatasetResult, MethodResult, PAPER_DISTANCES};
use centromap::layout::Method;
use centromap::weights::Weighting;

use super::bars::{self, Bar, Panel};
use super::comparison::{both_errors, mapped, or_undefined, seeds};

const FAMILIES: [&str; 3] = ["The paper's proposals", "The paper's baselines", "centromap's own"];
const SPACES: [&str; 2] = ["SSE, unweighted", "SSE of the weighted features (in brackets)"];

/// Each method's DBM2, a panel for each dataset of three or more clusters, if there is one.
pub fn dbm2_svg(comparison: &Comparison) -> Option<String> {
    let bar = |(&method, result): (&Method, &MethodResult)| {
        let family = match method {
            Method::Ks | Method::Kp | Method::B2fm => 1,
            _ if method.is_from_paper() => 0,
            _ => 2,
        };
        let values = result.dbm2.map(|dbm2| (family, dbm2)).into_iter().collect();
        Bar { label: method.to_string(), values, text: or_undefined(result.dbm2) }
    };
    let panel = |dataset: &DatasetResult| Panel {
        title: dataset.name.clone(),
        detail: format!("k = {}", dataset.k),
        bars: dataset.methods.iter().map(bar).collect(),
    };
    let panels: Vec<Panel> = mapped(comparison).map(panel).collect();
    let subtitle = format!(
        "Lower is better. {}, {} distance. Each panel has its own scale.",
        seeds(comparison),
        comparison.distance
    );
    (!panels.is_empty())
        .then(|| bars::draw("DBM2 of each mapping method", &subtitle, &FAMILIES, &panels))
}

/// Each weighting's SSE, weighted and not, a panel for each dataset and distance.
pub fn sse_svg(comparison: &Comparison) -> String {
    let panel = |dataset: &DatasetResult, distance| {
        let bar = |(weighting, result): (Weighting, &MethodResult)| {
            let spaces = [&result.sse_by_distance, &result.weighted_sse_by_distance];
            let values =
                (0..).zip(spaces).filter_map(|(series, all)| Some((series, *all.get(&distance)?)));
            Bar {
                label: weighting.to_string(),
                values: values.collect(),
                text: both_errors(result, distance),
            }
        };
        let bars = dataset.clusterings().into_iter().map(bar).collect();
        Panel { title: dataset.name.clone(), detail: distance.to_string(), bars }
    };
    let row = |dataset| PAPER_DISTANCES.map(|distance| panel(dataset, distance));
    let panels: Vec<Panel> = comparison.datasets.iter().flat_map(row).collect();
    let subtitle = format!(
        "{}. Any weights below 1 shrink the weighted SSE, so only the unweighted bars compare.",
        seeds(comparison)
    );
    bars::draw("SSE with and without feature weights", &subtitle, &SPACES, &panels)
}
