//! What the summary and the pages both say about an analysis.

use centromap::analysis::Analysis;
use centromap::explain::{Cluster, Structure};

/// On fewer rows than this, the test for structure has little power.
const FEW_ROWS: usize = 30;

/// Whether `none` only means that the test could not tell.
pub fn is_untested(analysis: &Analysis) -> bool {
    analysis.structure == Some(Structure::None)
        && (analysis.rows_used < FEW_ROWS || analysis.evidence.is_none())
}

/// The verdict on structure as a sentence, where there is one.
pub fn structure(analysis: &Analysis) -> Option<&'static str> {
    Some(match analysis.structure.filter(|_| analysis.k > 1)? {
        _ if is_untested(analysis) => {
            "Too few rows to tell natural groups from cuts through one cloud."
        }
        Structure::None => {
            "These are cuts through one cloud: useful as segments, but not natural groups."
        }
        Structure::Weak => "There is more than one cloud here, but the groups overlap.",
        Structure::Clear => "The groups are far better separated than cuts through one cloud.",
    })
}

/// The `most` largest clusters, by number.
pub fn largest(analysis: &Analysis, most: usize) -> Vec<&Cluster> {
    let mut clusters: Vec<&Cluster> = analysis.clusters.iter().collect();
    clusters.sort_by(|a, b| b.share.total_cmp(&a.share));
    clusters.truncate(most);
    clusters.sort_by_key(|cluster| cluster.id);
    clusters
}
