//! Phrases that the figure and the report share.

use centromap::analysis::{Analysis, Origin};
use centromap::explain::words::{counted, percent};
use centromap::explain::{Cluster, Structure};

use crate::{Source, phrases};

/// The verdict in a few words.
pub fn headline(analysis: &Analysis) -> String {
    let k = analysis.k;
    match (&analysis.origin, analysis.structure) {
        (Origin::Centroids, _) => format!("A map of {}", counted(k, "centroid")),
        (Origin::Labels(column), _) => format!("{} in “{column}”", counted(k, "group")),
        (_, Some(Structure::Clear)) => counted(k, "clear cluster"),
        (_, Some(Structure::Weak)) => counted(k, "overlapping cluster"),
        (_, Some(Structure::None)) if k > 1 && !phrases::is_untested(analysis) => {
            format!("{} of one cloud", counted(k, "segment"))
        }
        _ => counted(k, "cluster"),
    }
}

/// What was clustered: `customers.csv · 2,000 rows · 6 features`.
pub fn scope(analysis: &Analysis, source: &Source) -> String {
    let parts = [
        source.name.clone(),
        counted(analysis.rows_used, "row"),
        counted(analysis.features.len(), "feature"),
    ];
    parts[usize::from(source.name.is_empty())..].join(" · ")
}

/// Given centroids stand for no rows.
pub fn has_sizes(analysis: &Analysis) -> bool {
    analysis.origin != Origin::Centroids
}

/// A cluster's size: `412 rows · 21%`.
pub fn size(analysis: &Analysis, cluster: &Cluster) -> Option<String> {
    has_sizes(analysis)
        .then(|| format!("{} · {}", counted(cluster.size, "row"), percent(cluster.share)))
}

/// A score to a fixed number of decimals, or a dash where it is undefined.
pub fn fixed(score: impl Into<Option<f64>>, decimals: usize) -> String {
    score.into().map_or("–".into(), |score| format!("{score:.decimals$}"))
}

/// A fraction as a percentage to one decimal, or a dash where it is undefined.
pub fn fine_percent(share: impl Into<Option<f64>>) -> String {
    share.into().map_or("–".into(), |share| format!("{:.1}%", 100.0 * share))
}
