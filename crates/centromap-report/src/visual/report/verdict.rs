//! What the reader sees first.

use centromap::analysis::{Analysis, Origin};
use centromap::explain::words::{count, counted, listed, number};
use centromap::weights::Weighting;

use crate::visual::words::{self, fine_percent};

/// A figure with its name and a line of small print.
pub type Fact = (&'static str, String, String);

pub fn facts(analysis: &Analysis) -> Vec<Fact> {
    let mut facts = vec![("Clusters", count(analysis.k), how_many(analysis))];
    if words::has_sizes(analysis) {
        let note = match analysis.rows - analysis.rows_used {
            0 => "all that were read".into(),
            left_out => format!("of {}; {} left out", count(analysis.rows), count(left_out)),
        };
        facts.push(("Rows used", count(analysis.rows_used), note));
    }
    let columns = format!("of {}", counted(analysis.columns.len(), "column"));
    facts.push(("Features", count(analysis.features.len()), columns));
    if let Some(structure) = analysis.structure {
        let note = analysis.silhouette.map(|score| format!("silhouette {score:.2}"));
        facts.push(("Structure", structure.to_string(), note.unwrap_or_default()));
    }
    if let Some(stress) = analysis.map.stress {
        facts.push(("Map error", fine_percent(stress), "in its distances".into()));
    }
    facts
}

fn how_many(analysis: &Analysis) -> String {
    let tried =
        analysis.choice.as_ref().and_then(|c| c.candidates.first().zip(c.candidates.last()));
    match (tried, &analysis.origin) {
        (Some((first, last)), _) => format!("the best from {} to {}", first.k, last.k),
        (None, Origin::Fit) => "as asked".into(),
        (None, _) => "as given".into(),
    }
}

/// The runners-up and the sample behind the choice of k.
pub fn choice_note(analysis: &Analysis) -> String {
    let Some(choice) = &analysis.choice else { return String::new() };
    let mut note = format!("k = {} was chosen (filled dot).", analysis.k);
    if !choice.runners_up.is_empty() {
        let others: Vec<String> = choice.runners_up.iter().map(usize::to_string).collect();
        note += &format!(" Also worth a look: {} (rings).", listed(&others, others.len()));
    }
    if let Some(rows) = choice.sample {
        note += &format!(" The scores come from a seeded sample of {}.", counted(rows, "row"));
    }
    note
}

/// How the run was made, as names and values.
pub fn settings(analysis: &Analysis) -> Vec<(&'static str, String)> {
    let (settings, fitted) = (analysis.settings, analysis.origin == Origin::Fit);
    let all = [
        ("Scale", Some(settings.scale.to_string())),
        ("Distance", Some(settings.distance.to_string())),
        ("Weights", (settings.weights != Weighting::None).then(|| settings.weights.to_string())),
        ("Effort", fitted.then(|| settings.effort.to_string())),
        ("Seed", Some(analysis.options.seed.to_string())),
        ("SSE", analysis.sse.map(number)),
        ("Weighted SSE", analysis.weighted_sse.map(number)),
        ("Converged", analysis.converged.map(|done| if done { "yes" } else { "no" }.into())),
    ];
    all.into_iter().filter_map(|(name, value)| Some((name, value?))).collect()
}
