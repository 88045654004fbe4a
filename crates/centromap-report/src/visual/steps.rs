//! A page that plays k-means round by round.

use askama::Template;
use askama::filters::Safe;
use centromap::explain::words::{count, counted, listed, number};
use centromap::steps::{Round, Steps};
use serde::Serialize;
use serde_json::json;

use super::chart::Axis;
use super::colour::{self, Colour};
use super::{font, page};
use crate::Source;

/// More rows than this are drawn as an even sample.
const MOST_DRAWN: usize = 1500;
/// The most rows that are named in the plot, and listed in each round's table.
const MOST_NAMED: usize = 30;
/// The most clusters, and the most coordinates, that the tables have room for.
const MOST_TABLED: usize = 12;

/// One state of the player. `assets/script/types.d.ts` describes the same shape.
#[derive(Serialize)]
struct Frame {
    title: String,
    text: String,
    centroids: Vec<[f64; 2]>,
    labels: Vec<u32>,
    moved: Vec<usize>,
    round: Option<usize>,
}

#[derive(Template)]
#[template(path = "steps.html", whitespace = "minimize")]
struct Lesson<'a> {
    steps: &'a Steps,
    source: &'a Source,
    /// The coordinates along x and y. A lone one lies on a line.
    shown: Vec<usize>,
    x: Axis,
    y: Axis,
    /// One row in this many is drawn.
    stride: usize,
}

/// A page that plays a run forwards and backwards.
pub fn steps_html(steps: &Steps, source: &Source) -> String {
    let along = |at: usize| steps.points.iter().map(move |point| point.values[at]);
    let last = steps.rounds.last().map_or(&[][..], |round| &round.centroids);
    let apart = |&at: &usize| {
        let values = last.iter().map(|centroid| centroid[at]);
        values.clone().fold(f64::MIN, f64::max) - values.fold(f64::MAX, f64::min)
    };
    let mut shown: Vec<usize> = (0..steps.features.len()).collect();
    shown.sort_by(|a, b| apart(b).total_cmp(&apart(a)));
    shown.truncate(2);
    shown.sort_unstable();

    let x = Axis::over(along(shown[0]), [60.0, 550.0]);
    let y = Axis::over(shown.get(1).into_iter().flat_map(|&at| along(at)), [500.0, 10.0]);
    // One scale both ways, so that the nearest centroid also looks nearest.
    let span = 1.2 * if shown.len() == 2 { x.span().max(y.span()) } else { x.span() };
    let (x, y) = (x.spanning(span), y.spanning(span));
    let stride = steps.points.len().div_ceil(MOST_DRAWN);
    let body = Lesson { steps, source, shown, x, y, stride }.to_string();
    page::page("K-means, step by step", &body, page::STEPS_SCRIPTS, "mountSteps(document.body);")
}

impl Lesson<'_> {
    fn place(&self, values: &[f64]) -> [f64; 2] {
        let up = self.shown.get(1).map_or(0.0, |&at| values[at]);
        [self.x.place(values[self.shown[0]]), self.y.place(up)]
    }

    fn start(&self, cluster: &usize) -> [f64; 2] {
        self.place(&self.steps.points[self.steps.start[*cluster]].values)
    }

    fn places(&self) -> Vec<[f64; 2]> {
        self.steps
            .points
            .iter()
            .step_by(self.stride)
            .map(|point| self.place(&point.values))
            .collect()
    }

    /// The title of the x axis (0) or the y axis (1).
    fn title(&self, axis: usize) -> String {
        font::shorten(&self.steps.features[self.shown[axis]], 13.0, 480.0)
    }

    fn colour(&self, cluster: &usize) -> Colour {
        colour::numbered(*cluster)
    }

    fn chip(&self, cluster: &usize) -> Safe<String> {
        self.colour(cluster).chip(*cluster)
    }

    fn size(&self, round: &Round, cluster: &usize) -> String {
        count(round.members(*cluster).count())
    }

    fn coordinates(&self, values: &[f64]) -> String {
        let shown: Vec<String> =
            values.iter().take(MOST_TABLED).map(|&value| number(value)).collect();
        format!("({}{})", shown.join(", "), if values.len() > MOST_TABLED { ", …" } else { "" })
    }

    fn names(&self, points: &[usize]) -> String {
        let names: Vec<&str> =
            points.iter().map(|&at| self.steps.points[at].name.as_str()).collect();
        listed(&names, 6)
    }

    fn data(&self) -> serde_json::Value {
        let colours: Vec<String> =
            (0..self.steps.k).map(|at| self.colour(&at).to_string()).collect();
        json!({ "places": self.places(), "colours": colours, "frames": self.frames() })
    }

    fn frames(&self) -> Vec<Frame> {
        let places = |centroids: &[Vec<f64>]| centroids.iter().map(|c| self.place(c)).collect();
        let start = (0..self.steps.k).map(|cluster| self.start(&cluster));
        let mut frames = vec![Frame {
            title: "Start".into(),
            text: format!(
                "The centroids (diamonds) start on rows {}.",
                self.names(&self.steps.start)
            ),
            centroids: start.collect(),
            labels: Vec::new(),
            moved: Vec::new(),
            round: None,
        }];
        for (at, round) in self.steps.rounds.iter().enumerate() {
            let labels: Vec<u32> = round.labels.iter().step_by(self.stride).copied().collect();
            let drawn = round.moved.iter().filter(|&point| point % self.stride == 0);
            let is_final = at + 1 == self.steps.rounds.len();
            frames.push(Frame {
                title: format!("Round {}: assign", at + 1),
                text: self.assignment(round, at == 0, is_final),
                centroids: places(&round.centroids),
                labels: labels.clone(),
                moved: drawn.map(|point| point / self.stride).collect(),
                round: Some(at),
            });
            if !is_final {
                frames.push(Frame {
                    title: format!("Round {}: average", at + 1),
                    text:
                        "Each centroid moves to the middle of its rows, and leaves a dotted trail."
                            .into(),
                    centroids: places(&round.new_centroids),
                    labels,
                    moved: Vec::new(),
                    round: Some(at),
                });
            }
        }
        frames
    }

    fn assignment(&self, round: &Round, is_first: bool, is_final: bool) -> String {
        let change = match round.moved.len() {
            _ if is_first => "Each row joins its nearest centroid.".into(),
            0 => "No row changes cluster.".into(),
            1 => {
                format!("Row {} (ringed) is now nearer another centroid.", self.names(&round.moved))
            }
            _ => format!(
                "Rows {} (ringed) are now nearer another centroid.",
                self.names(&round.moved)
            ),
        };
        let end = match (is_final, self.steps.converged) {
            (true, true) => " K-means has converged.",
            (true, false) => " The run stops here, short of a standstill.",
            (false, _) => "",
        };
        format!("{change} The SSE is {}.{end}", number(round.sse))
    }
}
