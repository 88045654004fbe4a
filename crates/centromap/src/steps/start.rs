//! The rows that a run starts from.

use super::NamedPoint;
use crate::kmeans::plus_plus;
use crate::options::ClusterCount;
use crate::{Error, KMeans, Points, Result};

/// The number of clusters, from `k` or from the number of rows named.
pub(super) fn count(k: Option<ClusterCount>, names: &[String]) -> Result<usize> {
    let refusal = match (k.map(ClusterCount::check).transpose()?, names.len()) {
        (None, 0) => {
            "give the number of clusters with -k, or the first centroids with --start".into()
        }
        (None, named) => return Ok(named),
        (Some(ClusterCount::Exactly(k)), named) if named == 0 || named == k => return Ok(k),
        (Some(ClusterCount::Exactly(k)), named) => {
            format!("k is {k}, so --start needs {k} rows, not {named}")
        }
        (Some(range), _) => format!("steps takes one k, not the range {range}"),
    };
    Err(Error::Usage(refusal))
}

/// The positions of the named points or, with no names, of those that k-means++ picks.
pub(super) fn rows(
    names: &[String],
    named: &[NamedPoint],
    points: &Points,
    kmeans: &KMeans,
) -> Result<Vec<usize>> {
    if names.is_empty() {
        return plus_plus(points, kmeans.k, kmeans.distance, kmeans.seed);
    }
    let mut rows: Vec<usize> = Vec::new();
    for name in names {
        let row = find(name.trim(), named)?;
        if let Some(&twin) = rows.iter().find(|&&other| named[other].values == named[row].values) {
            return Err(Error::Usage(format!(
                "the first centroids must differ, but {:?} and {name:?} are the same point",
                named[twin].name
            )));
        }
        rows.push(row);
    }
    Ok(rows)
}

fn find(name: &str, points: &[NamedPoint]) -> Result<usize> {
    let mut found = (0..points.len()).filter(|&row| points[row].name == name);
    match (found.next(), found.next()) {
        (Some(row), None) => Ok(row),
        (Some(_), Some(_)) => Err(Error::Input(format!("several rows are called {name:?}"))),
        (None, _) => Err(Error::Input(format!(
            "there is no row {name:?} to start from; the rows run from {:?} to {:?}",
            points[0].name,
            points[points.len() - 1].name
        ))),
    }
}
