//! Short names for clusters. Each says as little as will tell its cluster from the others.

use std::collections::HashMap;

use super::Trait;
use super::words::number;

/// A trait weaker than this, in standard deviations, is not worth a mention.
const FAINT: f64 = 0.15;
/// How much a name says: the number of traits, and their wording.
const DETAILS: [(usize, Wording); 4] =
    [(2, Wording::Plain), (2, Wording::Graded), (3, Wording::Graded), (2, Wording::Figures)];

#[derive(Clone, Copy, PartialEq)]
enum Wording {
    Plain,
    Graded,
    Figures,
}

/// A distinct name for each cluster, from its traits, the strongest first.
pub(super) fn generate(traits: &[Vec<Trait>]) -> Vec<String> {
    if traits.len() == 1 {
        return vec!["all rows".into()];
    }
    let mut phrases: Vec<Vec<String>> =
        traits.iter().map(|own| describe(own, DETAILS[0])).collect();
    for detail in &DETAILS[1..] {
        // "high x, low y" and "low y, high x" are one name.
        let mut keys = phrases.clone();
        keys.iter_mut().for_each(|key| key.sort());
        for cluster in repeated(&keys) {
            phrases[cluster] = describe(&traits[cluster], *detail);
        }
    }
    distinct(phrases.iter().map(|parts| parts.join(", ")).collect())
}

/// The names, with its cluster's number after each that is not unique.
pub(crate) fn distinct(mut names: Vec<String>) -> Vec<String> {
    for cluster in repeated(&names) {
        names[cluster] += &format!(" ({cluster})");
    }
    names
}

fn repeated<T: Eq + std::hash::Hash>(items: &[T]) -> Vec<usize> {
    let mut counts = HashMap::new();
    items.iter().for_each(|item| *counts.entry(item).or_insert(0) += 1);
    (0..items.len()).filter(|&at| counts[&items[at]] > 1).collect()
}

fn describe(traits: &[Trait], (count, wording): (usize, Wording)) -> Vec<String> {
    let strongest = traits.first().map_or(0.0, |first| first.effect.abs());
    let least = match wording {
        Wording::Plain => FAINT.max(strongest.min(1.25) * 0.4),
        Wording::Graded => FAINT,
        Wording::Figures => 0.0,
    };
    let notable = traits.iter().take(count).filter(|one| one.effect.abs() >= least);
    let phrases: Vec<String> = notable.map(|one| phrase(one, traits, wording)).collect();
    if phrases.is_empty() { vec!["near the average".into()] } else { phrases }
}

fn phrase(one: &Trait, all: &[Trait], wording: Wording) -> String {
    let ambiguous =
        all.iter().filter(|other| without_unit(&other.column) == without_unit(&one.column)).count()
            > 1;
    let column = if ambiguous { &one.column } else { without_unit(&one.column) };
    if let Some(category) = &one.category {
        let degree = if one.value < 0.5 { "often " } else { "" };
        return format!("{column} {degree}{category}");
    }
    let degree = match (wording, one.effect.abs()) {
        (Wording::Figures, _) => return format!("{column} ≈ {}", number(one.value)),
        (Wording::Plain, 2.5..) | (Wording::Graded, 1.5..) => "very ",
        (Wording::Graded, ..0.75) => "fairly ",
        _ => "",
    };
    format!("{degree}{} {column}", if one.effect > 0.0 { "high" } else { "low" })
}

/// `Body Mass (g)` as `Body Mass`.
fn without_unit(column: &str) -> &str {
    let bracketed = column.strip_suffix([')', ']']).and_then(|rest| rest.rsplit_once(['(', '[']));
    bracketed.filter(|(name, _)| name.ends_with(' ')).map_or(column, |(name, _)| name.trim_end())
}
