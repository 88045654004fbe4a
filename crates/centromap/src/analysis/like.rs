//! Refitting like an earlier model: its settings are the defaults, and its clusters live on.

use ndarray::Axis;

use super::Analysis;
use crate::explain::words::{number, percent};
use crate::kmeans::Assigner;
use crate::model::{Continued, Matching, Model};
use crate::options::Options;
use crate::weights::Weighting;
use crate::{Clustering, Distance, Monitor, Points, Result};

/// The options, with those left open taken from the model.
pub(super) fn inherit(options: &Options, model: &Model) -> Options {
    let mut options = options.clone();
    let k = *options.k.get_or_insert(model.clusters.len().into());
    if options.method.unwrap_or_default().weighting() == Weighting::None {
        options.weights.get_or_insert(model.weighting);
    }
    options.distance.get_or_insert(model.distance);
    options.scale.get_or_insert(model.recipe.scale);
    if model.grid.check_room(k.most()).is_ok() {
        options.grid.get_or_insert(model.grid);
    }
    if options.use_columns.is_empty() && options.ignore.is_empty() && options.categories.is_none() {
        let names = model.recipe.features.iter().map(|feature| feature.name.clone());
        options.use_columns = names.filter(|name| options.class.as_ref() != Some(name)).collect();
    }
    options
}

/// The same clusters under their final numbers.
pub(super) fn renumber(
    clustering: &Clustering,
    matching: &Matching,
    points: &Points,
    distance: Distance,
    monitor: &dyn Monitor,
) -> Result<Clustering> {
    let mut order: Vec<usize> = (0..matching.numbers.len()).collect();
    order.sort_by_key(|&cluster| matching.numbers[cluster]);
    let centroids = clustering.centroids.select(Axis(0), &order);
    // A tie goes to the lowest number, so the rows are assigned again.
    let labels = Assigner::new(centroids.view(), distance)?.labels(points, monitor)?;
    Ok(Clustering { centroids, labels, ..*clustering })
}

/// Gives the clusters that live on their earlier names, and says what moved.
pub(super) fn carry_over(analysis: &mut Analysis, matching: &Matching, model: &Model) {
    let kept: Vec<&str> = matching.clusters.iter().flatten().map(|old| old.name.as_str()).collect();
    for (cluster, earlier) in analysis.clusters.iter_mut().zip(&matching.clusters) {
        match earlier {
            Some(earlier) => cluster.name.clone_from(&earlier.name),
            None if kept.contains(&cluster.name.as_str()) => {
                cluster.name += &format!(" ({})", cluster.id)
            }
            None => {}
        }
    }
    let story = |id: usize| match &matching.clusters[id] {
        Some(earlier) => {
            Some(format!("cluster {id} ({}) {}", earlier.name, movement(id, earlier)?))
        }
        None => {
            let cluster = &analysis.clusters[id];
            Some(format!(
                "cluster {id} ({}) is new, with {} of the rows",
                cluster.name,
                percent(cluster.share)
            ))
        }
    };
    let gone = matching
        .gone
        .iter()
        .map(|&old| format!("the earlier cluster {old} ({}) is gone", model.clusters[old].name));
    let changes: Vec<String> = gone.chain((0..analysis.k).filter_map(story)).collect();
    analysis.changes = if changes.is_empty() { vec!["no cluster moved".into()] } else { changes };
}

/// What changed enough to show in rounded figures.
fn movement(id: usize, earlier: &Continued) -> Option<String> {
    let mut parts = Vec::new();
    if earlier.was != id {
        parts.push(format!("was number {}", earlier.was));
    }
    let (before, now) = (percent(earlier.share_before), percent(earlier.share_now));
    if before != now {
        parts.push(format!("went from {before} to {now} of the rows"));
    }
    if let Some((column, before, now)) = &earlier.moved_most {
        let (before, now) = (number(*before), number(*now));
        parts.extend(
            (before != now).then(|| format!("moved most in {column}, from {before} to {now}")),
        );
    }
    (!parts.is_empty()).then(|| parts.join(", and "))
}
