//! Clusters a stream's remembered groups afresh, keeping the clusters' numbers where it can.
//!
//! Lloyd's rounds alone cannot bring a centroid to a cluster that arrives late. So after each round,
//! two clusters merge wherever that costs less than splitting a third one gains.

use ndarray::{Array2, ArrayView1};

use super::cluster::{Cluster, aim};
use super::group::{Group, squared_distance};
use crate::kmeans::{Assigner, Neighbour, Start};
use crate::{Distance, Error, KMeans, Matrix, Monitor, Points, Result};

const MAX_ROUNDS: usize = 40;
const SPLIT_ROUNDS: usize = 3;
/// The review ends once a round lowers SSE by less than this share.
const SETTLED: f64 = 1e-3;
/// Up to this k, one misplaced centroid costs much, and a search from scratch costs little.
const SEARCHED_CLUSTERS: usize = 8;
/// The bound on memory: this many groups for each cluster, and at least `MIN_GROUPS` in all.
const GROUPS_PER_CLUSTER: usize = 8;
const MIN_GROUPS: usize = 256;

/// Shares out `groups` among as many clusters as `before` has, and moves `centroids` to their means.
pub(super) fn review(
    groups: Vec<Group>,
    before: &[Cluster],
    centroids: &mut Array2<f64>,
    monitor: &dyn Monitor,
) -> Result<Vec<Cluster>> {
    let (k, columns) = centroids.dim();
    let means = groups.iter().flat_map(|group| &group.mean).copied().collect();
    let means = Array2::from_shape_vec((groups.len(), columns), means).expect("a mean a group");
    let means = Matrix::from(means);
    if k <= SEARCHED_CLUSTERS {
        search_afresh(&groups, &means, centroids, monitor)?;
    }
    let (mut last_sse, mut round) = (f64::INFINITY, 0);
    let (labels, splits) = loop {
        let labels =
            Assigner::new(centroids.view(), Distance::Euclidean)?.labels(&means, monitor)?;
        let members = share_out(&groups, &labels, k);
        let splits: Vec<Split> = members.iter().map(|groups| Split::of(groups, columns)).collect();
        move_to_means(centroids, splits.iter().map(|split| &split.whole));
        let sse: f64 = splits.iter().map(|split| split.whole.scatter).sum();
        round += 1;
        if round == MAX_ROUNDS || sse >= last_sse * (1.0 - SETTLED) {
            break (labels, splits);
        }
        trade(&splits, centroids, monitor)?;
        last_sse = sse;
    };
    let mut members = share_out(groups, &labels, k);
    thin(&mut members, MIN_GROUPS.max(GROUPS_PER_CLUSTER * k));
    let rebuild = |((parts, split), before): ((_, Split), &Cluster)| {
        let mut axis = before.axis.clone();
        aim(&mut axis, &split.halves);
        Cluster::new(parts, axis)
    };
    Ok(members.into_iter().zip(splits).zip(before).map(rebuild).collect())
}

/// Replaces `centroids` with the nearest of freshly searched ones, if those end clearly better.
fn search_afresh(
    groups: &[Group],
    means: &Matrix,
    centroids: &mut Array2<f64>,
    monitor: &dyn Monitor,
) -> Result<()> {
    let (k, weights) = (centroids.nrows(), groups.iter().map(|group| group.weight).collect());
    let search = || {
        let points = Points::new(means.clone())?.with_weights(weights)?;
        let carried = KMeans { start: Start::Given(centroids.clone()), ..KMeans::new(k) };
        Ok((
            carried.fit_watched(&points, monitor)?.sse,
            KMeans::new(k).fit_watched(&points, monitor)?,
        ))
    };
    let fresh = match search() {
        Ok((carried, fresh)) if fresh.sse < 0.99 * carried => fresh.centroids,
        Err(Error::Cancelled) => return Err(Error::Cancelled),
        // Nothing better was found, or the groups are too few to fill the clusters.
        _ => return Ok(()),
    };
    let old = Matrix::from(centroids.clone());
    let apart = Assigner::new(fresh.view(), Distance::Euclidean)?.distances(&old, monitor)?;
    let costs: Vec<f64> = apart.iter().map(|distance| distance * distance).collect();
    let (numbers, matches) = lsap::solve(k, k, &costs, false).expect("distances are finite");
    for (number, matched) in numbers.into_iter().zip(matches) {
        centroids.row_mut(number).assign(&fresh.row(matched));
    }
    Ok(())
}

/// A cluster with no rows keeps its centroid.
pub(super) fn move_to_means<'a>(
    centroids: &mut Array2<f64>,
    wholes: impl Iterator<Item = &'a Group>,
) {
    for (cluster, whole) in wholes.enumerate().filter(|(_, whole)| !whole.is_empty()) {
        move_to(centroids, cluster, whole);
    }
}

fn move_to(centroids: &mut Array2<f64>, cluster: usize, group: &Group) {
    centroids.row_mut(cluster).assign(&ArrayView1::from(&group.mean));
}

fn share_out<T>(items: impl IntoIterator<Item = T>, labels: &[u32], k: usize) -> Vec<Vec<T>> {
    let mut members: Vec<Vec<T>> = std::iter::repeat_with(Vec::new).take(k).collect();
    items.into_iter().zip(labels).for_each(|(item, &label)| members[label as usize].push(item));
    members
}

/// A cluster, and a good way to cut it in two, the heavier half first.
struct Split {
    whole: Group,
    halves: [Group; 2],
    gain: f64,
}

impl Split {
    /// Two-means, started from the mean and the group that pulls hardest on it.
    fn of(groups: &[&Group], columns: usize) -> Self {
        let whole = Group::union(columns, groups.iter().copied());
        let pulls = groups.iter().map(|&group| (group.pull_on(&whole.mean), group));
        let outlying = pulls.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(&whole, |(_, group)| group);
        let (mut halves, mut sides) = ([whole.clone(), outlying.clone()], Vec::new());
        for _ in 0..SPLIT_ROUNDS {
            let side = |group: &&Group| {
                let [a, b] =
                    halves.each_ref().map(|half| squared_distance(&group.mean, &half.mean));
                usize::from(b < a)
            };
            let new_sides: Vec<usize> = groups.iter().map(side).collect();
            if new_sides == sides {
                break;
            }
            sides = new_sides;
            halves = [(); 2].map(|()| Group::empty(columns));
            groups.iter().zip(&sides).for_each(|(group, &side)| halves[side].absorb(group));
        }
        halves.sort_by(|a, b| b.weight.total_cmp(&a.weight));
        Self { gain: halves[0].merge_cost(&halves[1]), whole, halves }
    }
}

/// Pays for the best splits with the cheapest merges, while that lowers SSE.
fn trade(splits: &[Split], centroids: &mut Array2<f64>, monitor: &dyn Monitor) -> Result<()> {
    let k = splits.len();
    if k == 1 {
        return Ok(());
    }
    let neighbours = Assigner::new(centroids.view(), Distance::Euclidean)?
        .two_nearest(&centroids.view().into(), monitor)?;
    let merge = |(cluster, pair): (usize, &[Neighbour; 2])| {
        let other = pair[usize::from(pair[0].cluster as usize == cluster)].cluster as usize;
        let (ours, theirs) = (&splits[cluster].whole, &splits[other].whole);
        // The lighter cluster gives up its number.
        let (freed, kept) =
            if ours.weight <= theirs.weight { (cluster, other) } else { (other, cluster) };
        (ours.merge_cost(theirs), freed, kept)
    };
    let mut merges: Vec<(f64, usize, usize)> = neighbours.iter().enumerate().map(merge).collect();
    merges.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut by_gain: Vec<usize> = (0..k).collect();
    by_gain.sort_by(|&a, &b| splits[b].gain.total_cmp(&splits[a].gain));

    let mut traded = vec![false; k];
    for split in by_gain {
        let mut affordable = merges.iter().take_while(|merge| merge.0 < splits[split].gain);
        let free = |cluster: usize| cluster != split && !traded[cluster];
        let found = affordable.find(|&&(_, freed, kept)| free(freed) && free(kept));
        let Some(&(_, freed, kept)) = found.filter(|_| !traded[split]) else { continue };
        if !splits[freed].whole.is_empty() {
            let pair = [&splits[kept].whole, &splits[freed].whole];
            move_to(centroids, kept, &Group::union(centroids.ncols(), pair));
            traded[kept] = true;
        }
        move_to(centroids, split, &splits[split].halves[0]);
        move_to(centroids, freed, &splits[split].halves[1]);
        (traded[split], traded[freed]) = (true, true);
    }
    Ok(())
}

/// Merges the most alike groups of a cluster until at most `limit` are left in all.
fn thin(members: &mut [Vec<Group>], limit: usize) {
    loop {
        let surplus = members.iter().map(Vec::len).sum::<usize>().saturating_sub(limit);
        if surplus == 0 {
            return;
        }
        let mut pairs = Vec::new();
        for (cluster, groups) in members.iter().enumerate() {
            for (later, group) in groups.iter().enumerate() {
                let costs = groups[..later].iter().map(|earlier| earlier.merge_cost(group));
                let cheapest = costs.enumerate().min_by(|a, b| a.1.total_cmp(&b.1));
                pairs.extend(cheapest.map(|(earlier, cost)| (cost, cluster, earlier, later)));
            }
        }
        pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
        pairs.truncate(surplus);
        for (_, cluster, earlier, later) in pairs {
            let [into, from] = members[cluster].get_disjoint_mut([earlier, later]).expect("a pair");
            if !into.is_empty() && !from.is_empty() {
                into.absorb(from);
                from.weight = 0.0;
            }
        }
        members.iter_mut().for_each(|groups| groups.retain(|group| !group.is_empty()));
    }
}
