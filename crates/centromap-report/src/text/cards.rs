//! What each cluster is: its name and, where there are few clusters, its make-up and its rule.

use centromap::analysis::Analysis;
use centromap::explain::words::percent;
use centromap::explain::{Cluster, Trait};

use super::style::{Style, Tone, shorten, wrap};

/// The lines that all the cards together may take.
const LINES: usize = 24;
const CATEGORY_WIDTH: usize = 20;

/// How much a card says.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Depth {
    Name,
    MakeUp,
    Rule,
}

/// As much about each cluster as fits in about a screen.
pub(super) fn describe(analysis: &Analysis, clusters: &[&Cluster], style: &Style) -> Vec<String> {
    let digits = (analysis.k - 1).to_string().len();
    let cards = |depth| -> Vec<String> {
        clusters.iter().flat_map(|cluster| card(cluster, depth, digits, style)).collect()
    };
    let detailed =
        [Depth::Rule, Depth::MakeUp].into_iter().map(cards).find(|lines| lines.len() <= LINES);
    detailed.unwrap_or_else(|| cards(Depth::Name))
}

fn card(cluster: &Cluster, depth: Depth, digits: usize, style: &Style) -> Vec<String> {
    let width = style.width - digits - 1;
    let most = if depth == Depth::Name { 1 } else { 2 };
    let mut lines: Vec<(Tone, String)> =
        wrap(&cluster.name, width, most).into_iter().map(|line| (Tone::Strong, line)).collect();
    if depth >= Depth::MakeUp && !cluster.make_up.is_empty() {
        let parts: Vec<String> = cluster.make_up.iter().take(2).map(make_up).collect();
        lines.extend(wrap(&parts.join(", "), width, 2).into_iter().map(|line| (Tone::Plain, line)));
    }
    if let Some(rule) = cluster.rule.as_ref().filter(|_| depth == Depth::Rule) {
        // No-break spaces keep the two figures together.
        let figures =
            format!("({} right, finds {})", percent(rule.precision), percent(rule.coverage));
        let text = format!("{} {}", rule.text, figures.replace(' ', "\u{a0}"));
        lines.extend(
            wrap(&text, width, 3)
                .into_iter()
                .map(|line| (Tone::Faint, line.replace('\u{a0}', " "))),
        );
    }
    let line = |(at, (tone, text)): (usize, (Tone, String))| {
        let number = if at == 0 { cluster.id.to_string() } else { String::new() };
        format!(
            "{} {}",
            style.paint(Tone::Mark, &format!("{number:>digits$}")),
            style.paint(tone, &text)
        )
    };
    lines.into_iter().enumerate().map(line).collect()
}

fn make_up(part: &Trait) -> String {
    let category = shorten(part.category.as_deref().unwrap_or_default(), CATEGORY_WIDTH);
    format!("{} {} = {category}", percent(part.value), shorten(&part.column, CATEGORY_WIDTH))
}
