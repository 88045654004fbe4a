//! Labelling new rows, all at once or a batch at a time.

use ndarray::ArrayView1;
use serde::Serialize;

use super::drift::Tally;
use super::{Finding, Model};
use crate::kmeans::{Assigner, Neighbour};
use crate::prepare::Encoded;
use crate::table::Table;
use crate::{MatrixView, Monitor, Result};

/// Where one row belongs.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Assignment {
    /// The nearest cluster.
    pub cluster: u32,
    /// The distance to its centroid, in the scaled and weighted space.
    pub distance: f64,
    /// The second nearest, unless there is only one cluster.
    pub runner_up: Option<u32>,
    /// Whether the row is beyond its cluster's outlier limit.
    pub outlier: bool,
}

/// A whole table, labelled.
#[derive(Clone, Debug, PartialEq)]
pub struct Scored {
    /// One for each table row; none for a row with no usable feature.
    pub rows: Vec<Option<Assignment>>,
    /// The ways in which the table does not look like the one that was fitted.
    pub findings: Vec<Finding>,
}

/// Labels any number of batches in constant memory, and watches them for drift.
#[derive(Debug)]
pub struct Scorer<'m> {
    model: &'m Model,
    assigner: Assigner,
    tally: Tally,
}

impl Model {
    /// Labels a table whose columns are matched by name.
    pub fn assign(&self, table: &Table, monitor: &dyn Monitor) -> Result<Scored> {
        let mut scorer = self.scorer()?;
        let rows = scorer.assign(table, monitor)?;
        Ok(Scored { rows, findings: scorer.findings() })
    }

    /// Starts labelling batches.
    pub fn scorer(&self) -> Result<Scorer<'_>> {
        self.check()?;
        let assigner = Assigner::new(self.centroids().view(), self.distance)?;
        Ok(Scorer { model: self, assigner, tally: Tally::new(self) })
    }

    /// A table's rows in the space of the centroids.
    pub(super) fn project<'t>(
        &self,
        table: &'t Table,
        monitor: &dyn Monitor,
    ) -> Result<Encoded<'t>> {
        let Encoded { matrix, rows } = self.recipe.apply(table, monitor)?;
        let Some(weights) = &self.weights else { return Ok(Encoded { matrix, rows }) };
        let scaled = match matrix.view() {
            MatrixView::F32(view) => view.mapv(f64::from),
            MatrixView::F64(view) => view.to_owned(),
        };
        Ok(Encoded { matrix: (scaled * ArrayView1::from(weights)).into(), rows })
    }
}

impl Scorer<'_> {
    /// Labels one batch. A row with no usable feature gets none.
    pub fn assign(
        &mut self,
        table: &Table,
        monitor: &dyn Monitor,
    ) -> Result<Vec<Option<Assignment>>> {
        self.tally.add_cells(self.model, table, monitor)?;
        let Encoded { matrix, rows } = self.model.project(table, monitor)?;
        if matrix.rows() == 0 {
            return Ok(vec![None; table.rows()]);
        }
        let clusters = &self.model.clusters;
        let assignment = |[first, second]: [Neighbour; 2]| Assignment {
            cluster: first.cluster,
            distance: first.distance,
            runner_up: (clusters.len() > 1).then_some(second.cluster),
            outlier: first.distance > clusters[first.cluster as usize].outlier_limit,
        };
        let assigned: Vec<_> =
            self.assigner.two_nearest(&matrix, monitor)?.into_iter().map(assignment).collect();
        self.tally.add_assignments(&assigned);
        Ok(rows.spread(&assigned))
    }

    /// How the rows so far differ from those that were fitted.
    pub fn findings(&self) -> Vec<Finding> {
        self.tally.findings(self.model)
    }
}
