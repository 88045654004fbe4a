//! The report on one analysis.

mod choice;
mod classes;
mod data;
mod heat;
mod measures;
mod verdict;

use askama::Template;
use askama::filters::Safe;
use centromap::analysis::Analysis;
use centromap::explain::MAX_CLUSTERS_IN_DEPTH;
use centromap::explain::words::{count, counted, percent};
use centromap::prepare::Role;

use super::map::{Caption, Drawing, Format, MOST_NAMED, Plan, Subject};
use super::words;
use crate::{Source, phrases};
use classes::Confusion;
use heat::Heat;
use measures::Measure;

/// The most clusters in the table of rules. Every cluster has a card.
const MOST_TABLED: usize = 20;
/// How many columns are listed for a decision before the rest are folded away.
const MOST_LISTED: usize = 12;

#[derive(Template)]
#[template(path = "report/body.html", whitespace = "minimize")]
struct Report<'a> {
    analysis: &'a Analysis,
    source: &'a Source,
    subjects: &'a [Subject],
    drawings: Vec<(&'static str, Drawing)>,
    caption: Caption,
    heat: Heat<'a>,
    data: data::Data<'a>,
}

/// The content of [`report_html`](super::report_html), for a page that has
/// [`STYLES`](super::STYLES) and [`REPORT_SCRIPTS`](super::REPORT_SCRIPTS) already.
pub fn report_body(analysis: &Analysis, source: &Source) -> String {
    let (plan, subjects) = (Plan::of(&analysis.map), Subject::all_of(analysis));
    let full = Drawing::new(&plan, &subjects, Format::Full).zoomable();
    let caption = Caption::new(analysis, &full);
    // Names would be too small to read on a phone, so it gets the map without them.
    let drawings = if analysis.k <= MOST_NAMED {
        vec![("wide", full), ("narrow", Drawing::new(&plan, &subjects, Format::Compact))]
    } else {
        vec![("any", full)]
    };
    let measures = Measure::all_of(analysis);
    let (heat, data) = (Heat::new(analysis, &measures), data::data(analysis, &subjects, &measures));
    Report { analysis, source, subjects: &subjects, drawings, caption, heat, data }.to_string()
}

/// Columns that got the same treatment for the same reason.
struct Decision<'a> {
    role: Role,
    reason: &'a str,
    names: Vec<String>,
}

impl Report<'_> {
    fn chip(&self, cluster: &usize) -> Safe<String> {
        self.subjects[*cluster].colour.chip(*cluster)
    }

    /// A cluster's size as a percentage of the largest.
    fn bar_widths(&self) -> Vec<f64> {
        let largest = self.subjects.iter().map(|s| s.size).fold(f64::MIN_POSITIVE, f64::max);
        self.subjects.iter().map(|subject| (100.0 * subject.size / largest).round()).collect()
    }

    fn decisions(&self) -> Vec<Decision<'_>> {
        let mut decisions = indexmap::IndexMap::new();
        let weight_of = |name: &String| self.analysis.weights.as_ref()?.get(name).copied();
        let mut columns: Vec<_> =
            self.analysis.columns.iter().map(|column| (column, weight_of(&column.name))).collect();
        columns.sort_by(|a, b| b.1.unwrap_or(0.0).total_cmp(&a.1.unwrap_or(0.0)));
        for (column, weight) in columns {
            let weight = weight.map(|weight| format!("weight {weight:.2}"));
            let missing = (column.missing > 0 && column.role == Role::Feature)
                .then(|| format!("{} missing", count(column.missing)));
            let name = match weight.into_iter().chain(missing).collect::<Vec<_>>().join(", ") {
                remarks if remarks.is_empty() => column.name.clone(),
                remarks => format!("{} ({remarks})", column.name),
            };
            let (role, reason) = (column.role, column.reason.as_str());
            let decision = Decision { role, reason, names: Vec::new() };
            decisions.entry((role as usize, reason)).or_insert(decision).names.push(name);
        }
        decisions.sort_by_key(|key, _| key.0);
        decisions.into_values().collect()
    }

    fn example_rows(&self) -> usize {
        self.analysis.clusters.iter().map(|c| c.typical.len() + c.unusual.len()).sum()
    }
}
