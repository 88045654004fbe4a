//! The whole job: a table goes in, and clusters, their map and their explanation come out.
//!
//! ```
//! use centromap::analysis::analyze;
//! use centromap::options::Options;
//! use centromap::table::{Column, Table};
//!
//! let table = Table::new(vec![
//!     Column::numbers("income", vec![21.5, 24.0, 19.5, 80.5, 92.0, 88.0]),
//!     Column::numbers("visits", vec![14.0, 12.0, 15.0, 2.0, 4.0, 1.0]),
//! ])?;
//! let options = Options { k: Some(2.into()), ..Options::default() };
//! let outcome = analyze(&table, &options, None, &())?;
//!
//! let wealthy = outcome.labels[3].unwrap() as usize;
//! assert!(outcome.analysis.clusters[wealthy].name.contains("high income"));
//! # Ok::<(), centromap::Error>(())
//! ```

mod assemble;
mod fit;
mod given;
mod like;
mod redraw;
mod result;

pub use result::{Analysis, Origin, Settings};

use crate::model::Model;
use crate::options::Options;
use crate::table::Table;
use crate::{Error, Monitor, Result, threads};

/// The longest name that a cluster can be given, in characters.
const MAX_NAME_LENGTH: usize = 200;

/// All that a run gives.
#[derive(Clone, Debug)]
pub struct Outcome {
    /// The result, for people and for JSON.
    pub analysis: Analysis,
    /// The cluster of each table row, unless it could not be labelled.
    pub labels: Vec<Option<u32>>,
    /// What labels new rows. Only clusters that k-means made have one.
    pub model: Option<Model>,
}

impl Outcome {
    /// Renames a cluster, in the analysis and in the model.
    pub fn rename(&mut self, cluster: usize, name: &str) -> Result<()> {
        let (name, clusters) = (name.trim(), &mut self.analysis.clusters);
        if name.is_empty() || name.chars().count() > MAX_NAME_LENGTH {
            return Err(Error::Usage(format!("a name has 1 to {MAX_NAME_LENGTH} characters")));
        }
        if let Some(other) = clusters.iter().find(|other| other.name == name && other.id != cluster)
        {
            return Err(Error::Usage(format!("cluster {} is already called {name:?}", other.id)));
        }
        let Some(renamed) = clusters.get_mut(cluster) else {
            return Err(Error::Usage(format!("there is no cluster {cluster}")));
        };
        renamed.name = name.into();
        if let Some(model) = &mut self.model {
            model.clusters[cluster].name = name.into();
        }
        Ok(())
    }
}

/// Clusters a table, maps the clusters and explains them.
///
/// With `like`, clusters that match that model's keep their number, name and cell, and the model
/// settles the options that were left open.
pub fn analyze(
    table: &Table,
    options: &Options,
    like: Option<&Model>,
    monitor: &dyn Monitor,
) -> Result<Outcome> {
    options.check()?;
    threads::run(options.threads, || fit::fit(table, options, like, monitor))?
}

/// Maps and explains clusters that something else made: those in the column `labels`, or without
/// one, a centroid in each row.
pub fn map(
    table: &Table,
    labels: Option<&str>,
    options: &Options,
    monitor: &dyn Monitor,
) -> Result<Outcome> {
    if options.k.is_some() {
        return Err(Error::Usage("a map of given clusters takes no k".into()));
    }
    options.check()?;
    threads::run(options.threads, || match labels {
        Some(column) => given::labels(table, column, options, monitor),
        None => given::centroids(table, options, monitor),
    })?
}
