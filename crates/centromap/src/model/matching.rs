//! Matching a new fit's clusters to a model's, so that they keep their number, name and place.

use ndarray::Array2;
use serde::{Deserialize, Serialize};

use super::Model;
use crate::kmeans::centroids_of;
use crate::layout::Cell;
use crate::prepare::{Encoding, RowMap};
use crate::table::Table;
use crate::{Error, Monitor, Points, Result, labelled};

/// How a new fit relates to an earlier model.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Matching {
    /// The final number of each cluster of the new fit.
    pub numbers: Vec<u32>,
    /// By final number: the earlier cluster that it continues, or none if it is new.
    pub clusters: Vec<Option<Continued>>,
    /// The earlier clusters that nothing continues.
    pub gone: Vec<usize>,
}

/// An earlier cluster that lives on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Continued {
    /// Its earlier number. The final one differs only where k has fallen below it.
    pub was: usize,
    /// Its name.
    pub name: String,
    /// Its earlier cell.
    pub cell: Cell,
    /// Its share of the rows then.
    pub share_before: f64,
    /// Its share of the rows now.
    pub share_now: f64,
    /// How far its centroid moved, in the earlier model's space.
    pub shift: f64,
    /// The numeric column that moved most, with the centroid then and now in the file's units.
    pub moved_most: Option<(String, f64, f64)>,
}

impl Model {
    /// Matches the `k` clusters of a fit of `table`, whose points are `rows` and have `labels`.
    ///
    /// The new centroids are taken in this model's space and paired with its own for the least
    /// total distance. A pair holds if the old centroid is the new one's nearest, or has it within
    /// its outlier limit.
    pub fn match_clusters(
        &self,
        table: &Table,
        rows: &RowMap,
        labels: &[u32],
        k: usize,
        monitor: &dyn Monitor,
    ) -> Result<Matching> {
        self.check()?;
        let (centroids, sizes) =
            self.centroids_in_own_space(table, &rows.spread(labels), k, monitor)?;
        let seen: Vec<usize> = (0..k).filter(|&cluster| sizes[cluster] > 0).collect();
        let gaps = Array2::from_shape_fn((seen.len(), self.clusters.len()), |(new, old)| {
            self.distance.between(&centroids[seen[new]], &self.clusters[old].centroid)
        });
        let costs = gaps.iter().copied().collect();
        let (news, olds) =
            lsap::solve(gaps.nrows(), gaps.ncols(), &costs, false).map_err(|_| {
                Error::Input("the rows are too far from the model's to be matched".into())
            })?;

        // Shares also count the rows that this model cannot use.
        let whole_sizes = labelled::sizes(labels, k);
        let mut continued = vec![None; k];
        let mut gone = vec![true; self.clusters.len()];
        for (new, old) in news.into_iter().zip(olds) {
            let (shift, earlier) = (gaps[[new, old]], &self.clusters[old]);
            if shift <= earlier.outlier_limit || gaps.row(new).iter().all(|&gap| shift <= gap) {
                gone[old] = false;
                continued[seen[new]] = Some(Continued {
                    was: old,
                    name: earlier.name.clone(),
                    cell: earlier.cell,
                    share_before: earlier.share,
                    share_now: whole_sizes[seen[new]] as f64 / labels.len() as f64,
                    shift,
                    moved_most: self.moved_most(&earlier.centroid, &centroids[seen[new]]),
                });
            }
        }

        let mut free = (0..k).filter(|&number| gone.get(number).is_none_or(|&gone| gone));
        let (mut numbers, mut clusters) = (Vec::new(), vec![None; k]);
        for cluster in continued {
            let kept = cluster.as_ref().map(|cluster| cluster.was).filter(|&was| was < k);
            let number = kept.or_else(|| free.next()).expect("there are k numbers for k clusters");
            numbers.push(number as u32);
            clusters[number] = cluster;
        }
        Ok(Matching { numbers, clusters, gone: (0..gone.len()).filter(|&old| gone[old]).collect() })
    }

    /// The centroids and sizes of the clusters, over the rows that this model can use.
    fn centroids_in_own_space(
        &self,
        table: &Table,
        labels: &[Option<u32>],
        k: usize,
        monitor: &dyn Monitor,
    ) -> Result<(Vec<Vec<f64>>, Vec<usize>)> {
        let projected = self.project(table, monitor)?;
        let (shared, labels): (Vec<usize>, Vec<u32>) = projected
            .rows
            .iter()
            .enumerate()
            .filter_map(|(point, row)| Some((point, labels[row]?)))
            .unzip();
        let sizes = labelled::sizes(&labels, k);
        let mut points = Points::new(projected.matrix)?;
        if shared.len() < points.rows() {
            points = points.select(&shared)?;
        }
        let centroids = centroids_of(&points, &labels, k, self.distance)?;
        Ok((centroids.rows().into_iter().map(|row| row.to_vec()).collect(), sizes))
    }

    fn moved_most(&self, before: &[f64], now: &[f64]) -> Option<(String, f64, f64)> {
        // A cosine centroid is a direction, which has no value in the file's units.
        if self.distance == crate::Distance::Cosine {
            return None;
        }
        let numeric =
            self.recipe.features.iter().zip(self.recipe.spans()).filter_map(|(feature, span)| {
                let Encoding::Number { scaling, .. } = feature.encoding else { return None };
                Some((
                    (now[span.start] - before[span.start]).abs(),
                    &feature.name,
                    scaling,
                    span.start,
                ))
            });
        let (_, name, scaling, at) =
            numeric.filter(|moved| moved.0 > 0.0).max_by(|a, b| a.0.total_cmp(&b.0))?;
        let weight = self.weights.as_ref().map_or(1.0, |weights| weights[at]);
        Some((name.clone(), scaling.undo(before[at] / weight), scaling.undo(now[at] / weight)))
    }
}
