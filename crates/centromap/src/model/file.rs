//! A model as JSON.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use super::Model;
use crate::{Error, Result};

/// The version of the format that this release writes. It reads no later one.
const FORMAT_VERSION: u64 = 1;
const FORMAT: &str = "centromap model";

/// Read by itself first, since a later version may change all the rest.
#[derive(Serialize, Deserialize)]
struct Header {
    format: Option<String>,
    version: Option<u64>,
}

#[derive(Serialize)]
struct File<'a> {
    #[serde(flatten)]
    header: Header,
    #[serde(flatten)]
    model: &'a Model,
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::Input(format!("the model is damaged: {cause}"))
}

impl Model {
    /// The text of `model.json`. Every number reads back exactly.
    pub fn to_json(&self) -> String {
        let header = Header { format: Some(FORMAT.into()), version: Some(FORMAT_VERSION) };
        serde_json::to_string_pretty(&File { header, model: self }).expect("plain data") + "\n"
    }

    /// Reads `model.json`, and refuses a newer or damaged one.
    pub fn from_json(json: &str) -> Result<Self> {
        let not_a_model =
            || Error::Input("this is not a model; `fit --out` writes one as model.json".into());
        if !json.trim_start().starts_with('{') {
            return Err(not_a_model());
        }
        let header: Header = serde_json::from_str(json).map_err(damaged)?;
        match header.version {
            _ if header.format.as_deref() != Some(FORMAT) => return Err(not_a_model()),
            Some(FORMAT_VERSION) => {}
            Some(version) if version > FORMAT_VERSION => {
                return Err(Error::Input(format!(
                    "the model has format version {version}, newer than the {FORMAT_VERSION} that \
                     this centromap reads; upgrade centromap"
                )));
            }
            _ => return Err(damaged("it has no valid format version")),
        }
        let model: Self = serde_json::from_str(json).map_err(damaged)?;
        model.check()?;
        Ok(model)
    }

    /// Refuses a model whose parts do not fit together.
    pub(super) fn check(&self) -> Result<()> {
        if self.clusters.is_empty() || self.recipe.features.is_empty() {
            return Err(damaged("it has no clusters or no features"));
        }
        let mut names = HashSet::new();
        for feature in &self.recipe.features {
            if !feature.is_sound() || !names.insert(&feature.name) {
                return Err(damaged(format!("feature {:?} is not valid", feature.name)));
            }
        }
        let width = self.recipe.width();
        let valid =
            |weights: &Vec<f64>| weights.len() == width && weights.iter().all(|&w| w >= 0.0);
        if !self.weights.as_ref().is_none_or(valid) {
            return Err(damaged(format!("it needs {width} weights, none of them negative")));
        }
        let mut cells = HashSet::new();
        for (number, cluster) in self.clusters.iter().enumerate() {
            let fault = if cluster.centroid.len() != width {
                format!("has a centroid of {} numbers, not {width}", cluster.centroid.len())
            } else if !self.grid.contains(cluster.cell) || !cells.insert(cluster.cell) {
                "has no cell of its own on the grid".into()
            } else if cluster.outlier_limit < 0.0 {
                "has a negative outlier limit".into()
            } else {
                continue;
            };
            return Err(damaged(format!("cluster {number} {fault}")));
        }
        Ok(())
    }
}
