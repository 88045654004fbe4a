//! A page of all methods side by side.

use std::collections::BTreeMap;

use askama::Template;
use centromap::compare::{Comparison, DatasetResult, MethodResult};
use centromap::explain::words::{counted, number};
use centromap::layout::Method;
use centromap::weights::Weighting;

use super::map::{Drawing, Format, Plan, Subject};
use super::{colour, page, words};
use crate::experiment;

#[derive(Template)]
#[template(path = "compare.html", whitespace = "minimize")]
struct Overview<'a> {
    comparison: &'a Comparison,
}

/// One method's map of one dataset.
struct Tile<'a> {
    method: Method,
    result: &'a MethodResult,
    drawing: Drawing,
    has_least_stress: bool,
    has_least_dbm2: bool,
}

/// Every method's map and scores as one page, which makes no request.
pub fn compare_html(comparison: &Comparison) -> String {
    page::page("Mapping methods side by side", &compare_body(comparison), &[], "")
}

/// The content of [`compare_html`], for a page that has [`STYLES`](super::STYLES) already.
pub fn compare_body(comparison: &Comparison) -> String {
    Overview { comparison }.to_string()
}

fn tiles(dataset: &DatasetResult) -> Vec<Tile<'_>> {
    let is_least = |result: &MethodResult, score: fn(&MethodResult) -> Option<f64>| {
        let least = dataset.methods.values().filter_map(score).fold(f64::INFINITY, f64::min);
        dataset.k > 2 && score(result) == Some(least)
    };
    // Methods with one weighting map the same clusters, which must keep their colours.
    let clusterings = dataset.clusterings();
    let tiles = dataset.methods.iter().map(|(&method, result)| {
        let colours = colour::of_clusters(&clusterings[&result.weighting].map.cells);
        let subjects: Vec<Subject> = (result.map.sizes.iter().zip(colours))
            .map(|(&size, colour)| Subject {
                name: counted(size, "row"),
                note: None,
                size: size as f64,
                colour,
            })
            .collect();
        let (cells, axes) = (&result.map.cells, result.map.axes.as_ref());
        let plan = Plan { grid: dataset.grid, cells, axes, neighbours: BTreeMap::new() };
        Tile {
            method,
            result,
            drawing: Drawing::new(&plan, &subjects, Format::Tile),
            has_least_stress: is_least(result, |result| result.stress),
            has_least_dbm2: is_least(result, |result| result.dbm2),
        }
    });
    tiles.collect()
}

/// What a method does, in a few words.
pub fn method_summary(method: Method) -> &'static str {
    match method {
        Method::Distances => "truest distances",
        Method::Neighbours => "neighbours side by side",
        Method::Dbm2 => "least DBM2",
        Method::Ks => "self-organising map",
        Method::Kp => "principal components",
        Method::B2fm => "the best two features",
        Method::Kq => "genetic search",
        Method::Wmc => "weighted by correlation",
        Method::Wmg => "weighted by gain ratio",
        Method::Wmi => "weighted by information gain",
        Method::Wmr => "weighted by ReliefF",
    }
}
