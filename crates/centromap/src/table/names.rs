//! Column names: making them distinct, and finding the one that a user means.

use std::collections::{HashMap, HashSet};

use crate::explain::words::listed;
use crate::{Error, Result};

/// How many names a message lists.
const LISTED: usize = 20;

/// Tidies the spaces in names, and numbers the unnamed and the repeated.
pub(super) fn distinct<'a>(names: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut names: Vec<String> = names.map(tidy).collect();
    let mut taken: HashSet<String> = names.iter().cloned().collect();
    let mut uses = HashMap::new();
    for (at, name) in names.iter_mut().enumerate() {
        let count: &mut usize = uses.entry(name.clone()).or_default();
        *count += 1;
        if *count == 1 && !name.is_empty() {
            continue;
        }
        let (stem, mut number) =
            if name.is_empty() { ("column", at + 1) } else { (&**name, *count) };
        while !taken.insert(format!("{stem}_{number}")) {
            number += 1;
        }
        *name = format!("{stem}_{number}");
    }
    names
}

fn tidy(name: &str) -> String {
    name.split_whitespace().collect::<Vec<_>>().join(" ")
}

pub(super) fn find(names: &[String], wanted: &str) -> Result<usize> {
    let wanted = tidy(wanted);
    if let Some(at) = names.iter().position(|name| *name == wanted) {
        return Ok(at);
    }
    let lower = wanted.to_lowercase();
    let mut alike = (0..names.len()).filter(|&at| names[at].to_lowercase() == lower);
    if let (Some(at), None) = (alike.next(), alike.next()) {
        return Ok(at);
    }
    let names = listed(&names.iter().map(|name| format!("{name:?}")).collect::<Vec<_>>(), LISTED);
    Err(Error::Input(format!("there is no column {wanted:?}; the columns are {names}")))
}
