//! The lines about the run as a whole: its verdict, its choices and its scores.

use centromap::Distance;
use centromap::analysis::{Analysis, Origin};
use centromap::explain::Choice;
use centromap::explain::words::{count, counted, listed, number, percent};
use centromap::prepare::{Decision, Role, Scale};

use super::style::{Style, Tone, shorten, wrap};
use crate::phrases;

/// The most of a column's name that a list shows.
const NAME_WIDTH: usize = 28;

pub(super) fn verdict(analysis: &Analysis, style: &Style) -> Vec<String> {
    let rows = match analysis.rows_used {
        all if all == analysis.rows => counted(all, "row"),
        used => format!("{} of {}", count(used), counted(analysis.rows, "row")),
    };
    let clusters = counted(analysis.k, "cluster");
    let mut parts = vec![shorten(&analysis.source, 48)];
    parts.push(match &analysis.origin {
        Origin::Fit => format!("{clusters} in {rows}"),
        Origin::Labels(column) => {
            format!("{clusters} of {} in {rows}", shorten(column, NAME_WIDTH))
        }
        Origin::Centroids => counted(analysis.k, "given centroid"),
    });
    let structure = analysis.structure.filter(|_| analysis.k > 1);
    parts.extend(structure.map(|structure| format!("structure: {structure}")));
    parts.retain(|part| !part.is_empty());
    let title = wrap(&parts.join(" · "), style.width, 3)
        .into_iter()
        .map(|line| style.paint(Tone::Strong, &line));
    let meaning = phrases::structure(analysis);
    title.chain(meaning.into_iter().flat_map(|meaning| wrap(meaning, style.width, 3))).collect()
}

pub(super) fn choices(analysis: &Analysis, style: &Style) -> Vec<String> {
    // As many items as fit on `lines` lines.
    let list = |items: Vec<String>, lines: usize| {
        let mut room = (style.width * lines).saturating_sub(24 + 8 * lines);
        let fits = |item: &&String| {
            room.checked_sub(item.chars().count() + 2).map(|left| room = left).is_some()
        };
        let most = items.iter().take_while(fits).count().max(1);
        listed(&items, if most + 1 == items.len() { most + 1 } else { most })
    };
    let with_role = |roles: &[Role], show: fn(&Decision) -> String| -> Vec<String> {
        analysis.columns.iter().filter(|column| roles.contains(&column.role)).map(show).collect()
    };
    let name = |column: &Decision| shorten(&column.name, NAME_WIDTH);
    let with_reason =
        |column: &Decision| format!("{} ({})", shorten(&column.name, NAME_WIDTH), column.reason);
    let mut weights: Vec<(&String, &f64)> = analysis.weights.iter().flatten().collect();
    weights.sort_by(|a, b| b.1.total_cmp(a.1));
    let weights =
        weights.iter().map(|(name, weight)| format!("{} {weight:.2}", shorten(name, NAME_WIDTH)));
    let facts = [
        ("Features", list(with_role(&[Role::Feature], name), 2)),
        ("Prepared", preparation(analysis)),
        ("Weights", list(weights.collect(), 1)),
        ("Described", list(with_role(&[Role::Category, Role::Class], name), 1)),
        ("Skipped", list(with_role(&[Role::Id, Role::Skipped], with_reason), 2)),
        (
            "Chose k",
            analysis
                .choice
                .as_ref()
                .map_or_else(String::new, |choice| how_chosen(analysis.k, choice)),
        ),
    ];
    facts.into_iter().flat_map(|(label, text)| style.fact(label, &[text])).collect()
}

fn preparation(analysis: &Analysis) -> String {
    let settings = analysis.settings;
    let mut parts = vec![match settings.scale {
        Scale::None => "not scaled".into(),
        scale => format!("{scale} scaling"),
    }];
    parts.extend(
        (settings.distance != Distance::Euclidean)
            .then(|| format!("{} distance", settings.distance)),
    );
    parts.extend(analysis.weights.is_some().then(|| format!("{} weights", settings.weights)));
    let filled = counted(analysis.filled, "missing cell");
    parts.extend((analysis.filled > 0).then(|| format!("{filled} filled with the column's mean")));
    parts.join(", ")
}

fn how_chosen(k: usize, choice: &Choice) -> String {
    let scored = |k: &usize| {
        let candidate = choice.candidates.iter().find(|candidate| candidate.k == *k)?;
        Some(format!("{k} ({:.2})", candidate.silhouette))
    };
    let ends = [choice.candidates.first(), choice.candidates.last()];
    let [low, high] = ends.map(|end| end.map_or(k, |end| end.k));
    let sample = choice
        .sample
        .map_or_else(String::new, |rows| format!(" on a sample of {}", counted(rows, "row")));
    let others: Vec<String> = choice.runners_up.iter().filter_map(scored).collect();
    let next = if others.is_empty() {
        String::new()
    } else {
        format!("; next best {}", listed(&others, others.len()))
    };
    format!("{} from {low}..{high}, by silhouette{sample}{next}", scored(&k).unwrap_or_default())
}

pub(super) fn scores(analysis: &Analysis, style: &Style) -> Vec<String> {
    let map = &analysis.map;
    let truth = [
        Some(format!("{} on {}", map.method, map.grid)),
        map.stress.map(|stress| format!("{:.1}% error (stress)", 100.0 * stress)),
        map.neighbours_kept.map(|kept| format!("{} of neighbours kept", percent(kept))),
        map.dbm2.map(|dbm2| format!("DBM2 {}", number(dbm2))),
    ];
    let axes = map.axes.as_ref().map_or([None, None], |axes| {
        [
            Some(format!("across: {}", axes.x.label)),
            axes.y.as_ref().map(|y| format!("up: {}", y.label)),
        ]
    });
    let sample =
        analysis.sample.map_or_else(String::new, |rows| format!(" (sample of {})", count(rows)));
    let fit = [
        analysis.sse.map(|sse| format!("SSE {}", precise(sse))),
        analysis.weighted_sse.map(|sse| format!("weighted SSE {}", precise(sse))),
        analysis.silhouette.map(|silhouette| format!("silhouette {silhouette:.2}{sample}")),
    ];
    let classes = analysis.classes.iter().flat_map(|scores| {
        let shares = [
            ("matched", scores.matched),
            ("accuracy", scores.accuracy),
            ("precision", scores.precision),
            ("recall", scores.recall),
            ("F", scores.f_measure),
        ];
        let shares = shares.into_iter().map(|(name, share)| format!("{name} {}", percent(share)));
        shares.chain([format!("adjusted Rand {:.2}", scores.adjusted_rand)])
    });
    let known = |phrases: &[Option<String>]| phrases.iter().flatten().cloned().collect();
    let facts: [(&str, Vec<String>); 4] = [
        ("Map", known(&truth)),
        ("Axes", known(&axes)),
        ("Fit", known(&fit)),
        ("Classes", classes.collect()),
    ];
    facts.iter().flat_map(|(label, phrases)| style.fact(label, phrases)).collect()
}

/// Seven digits, since SSE is compared between runs.
fn precise(value: f64) -> String {
    if !(1e-3..1e6).contains(&value) {
        return number(value);
    }
    format!("{value:.6e}").parse().unwrap_or(value).to_string()
}
