//! A new map of the same clusters, for a change of options that only the map depends on.

use super::Outcome;
use crate::layout::{self, Method, Request};
use crate::options::{ClusterCount, Options};
use crate::{Monitor, Result};

impl Outcome {
    /// What [`analyze`](super::analyze) would give for the same table under `options`, if that
    /// can be had without the rows: only the grid, the method or the generations may differ.
    pub fn redraw(&self, options: &Options, monitor: &dyn Monitor) -> Result<Option<Self>> {
        options.check()?;
        let (before, space) = (&self.analysis.options, &self.analysis.space);
        let method = options.method.unwrap_or_default();
        let clustering = |options: &Options| Options {
            // A small grid narrows the range that k is chosen from.
            k: options.k.or(Some(ClusterCount::for_rows(
                self.analysis.rows_used,
                options.grid.unwrap_or_default().area(),
            ))),
            weights: Some(options.weighting()),
            method: None,
            grid: None,
            generations: None,
            ..options.clone()
        };
        let needs_rows = matches!(method, Method::Kp | Method::B2fm);
        let follows_a_model = !self.analysis.changes.is_empty();
        let Some(model) = &self.model else { return Ok(None) };
        if needs_rows || follows_a_model || clustering(options) != clustering(before) {
            return Ok(None);
        }

        let names = model.recipe.dimension_names();
        let request = Request {
            weights: model.weights.as_deref(),
            names: Some(&names),
            ..options.map_request(space.centroids.view())
        };
        let map = layout::place(&request, monitor)?;
        let (mut analysis, mut model) = (self.analysis.clone(), model.clone());
        for (id, &cell) in map.cells.iter().enumerate() {
            (analysis.clusters[id].cell, model.clusters[id].cell) = (cell, cell);
        }
        (model.grid, analysis.options, analysis.map) = (map.grid, options.clone(), map);
        Ok(Some(Self { analysis, model: Some(model), labels: self.labels.clone() }))
    }
}
