//! Maps of centroids.

use centromap::layout::{self, Cell, Earlier, Members, Method, Placement, Request};
use centromap::options::Options;
use centromap::table::Table;
use centromap::{Distance, analysis};
use centromap_report::{Source, visual};
use numpy::{PyReadonlyArray1, PyReadonlyArray2};
use pyo3::prelude::*;

use crate::analysis::options;
use crate::arrays::{Rows, points};
use crate::convert::{choice, from_json, to_json};
use crate::runner::{run, thread_count};

/// The placement of the centroids, as JSON.
#[pyfunction]
pub fn place(
    centroids: PyReadonlyArray2<f64>,
    json: &str,
    start: Option<Vec<Option<Cell>>>,
    members: Option<(Rows, PyReadonlyArray1<u32>)>,
    weights: Option<Vec<f64>>,
) -> PyResult<String> {
    let (py, options, centroids) = (centroids.py(), options(json)?, centroids.as_array());
    let members = members.as_ref().map(|(rows, labels)| (rows.view(), labels.as_array().to_vec()));
    let placement = run(py, options.threads, |monitor| {
        let rows = members.as_ref().map(|(rows, _)| points(*rows, None)).transpose()?;
        let members = rows.as_ref().zip(members.as_ref());
        let request = Request {
            earlier: start.as_deref().map(Earlier::StartFrom),
            members: members.map(|(points, (_, labels))| Members { points, labels }),
            weights: weights.as_deref(),
            ..options.map_request(centroids.view())
        };
        layout::place(&request, monitor)
    })?;
    to_json(&placement)
}

/// Draws a placement that [`place`] gave, as SVG.
#[pyfunction]
pub fn draw(
    centroids: PyReadonlyArray2<f64>,
    distance: &Bound<PyAny>,
    placement: &str,
) -> PyResult<String> {
    let (py, centroids) = (centroids.py(), centroids.as_array());
    let distance: Distance = choice("distance", distance)?;
    let placement: Placement = from_json(placement)?;
    // The analysis is wanted for its names and legend. Its own map is replaced, so take a quick one.
    let options = Options {
        distance: Some(distance),
        method: Some(Method::Kp),
        threads: thread_count(None),
        ..Options::default()
    };
    run(py, options.threads, |monitor| {
        let table = Table::from_matrix(centroids)?;
        let mut analysis = analysis::map(&table, None, &options, monitor)?.analysis;
        for (cluster, &cell) in analysis.clusters.iter_mut().zip(&placement.cells) {
            cluster.cell = cell;
        }
        analysis.options.method = Some(placement.method);
        analysis.map = placement;
        Ok(visual::map_svg(&analysis, &Source::default()))
    })
}
