//! What each cluster is: its name and, where there are few clusters, its make-up and its rule.

use centromap::analysis::Analysis;
use centromap::explain::words::percent;
use centromap::explain::{Cluster, Trait};

use super::style::{Style, Tone, pack, shorten, wrap};

/// The lines that all the cards together may take.
const LINES: usize = 26;
const CATEGORY_WIDTH: usize = 20;

/// How much a card says.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Depth {
    OneLine,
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
    let detailed = [Depth::Rule, Depth::MakeUp, Depth::Name]
        .into_iter()
        .map(cards)
        .find(|lines| lines.len() <= LINES);
    detailed.unwrap_or_else(|| cards(Depth::OneLine))
}

fn card(cluster: &Cluster, depth: Depth, digits: usize, style: &Style) -> Vec<String> {
    let width = style.width - digits - 1;
    let most = if depth == Depth::OneLine { 1 } else { 3 };
    let mut lines: Vec<(Tone, String)> =
        wrap(&cluster.name, width, most).into_iter().map(|line| (Tone::Strong, line)).collect();
    if depth >= Depth::MakeUp {
        let parts: Vec<String> = cluster.make_up.iter().take(2).map(make_up).collect();
        lines.extend(pack(&parts, ", ", width).into_iter().map(|line| (Tone::Plain, line)));
    }
    if let Some(rule) = cluster.rule.as_ref().filter(|_| depth == Depth::Rule) {
        let figures =
            format!("(precision {}, coverage {})", percent(rule.precision), percent(rule.coverage));
        lines.extend(
            pack(&[rule.text.clone(), figures], " ", width)
                .into_iter()
                .map(|line| (Tone::Faint, line)),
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
    // Of a long text, an aside in brackets is the first to go.
    let brief = |text: &str| {
        let long = text.chars().count() > CATEGORY_WIDTH;
        shorten(
            text.split_once(" (").filter(|_| long).map_or(text, |parts| parts.0),
            CATEGORY_WIDTH,
        )
    };
    let category = part.category.as_deref().unwrap_or_default();
    format!("{} = {} ({})", brief(&part.column), brief(category), percent(part.value))
}
