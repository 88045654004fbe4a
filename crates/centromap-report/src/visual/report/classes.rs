//! The scores against known classes, and the table of classes against clusters.

use std::cmp::Reverse;

use centromap::classes::{Agreement, ClassScores};

use crate::visual::words::{fine_percent, fixed};

/// The most classes, and the most clusters, that the table shows.
const MOST_SHOWN: usize = 24;

/// The six scores: name, value and meaning.
pub fn scores(agreement: &Agreement) -> [(&'static str, String, &'static str); 6] {
    [
        ("Matched", fine_percent(agreement.matched), "rows in their class’s cluster"),
        ("Adjusted Rand", fixed(agreement.adjusted_rand, 3), "0 is chance, 1 is perfect"),
        ("Accuracy", fine_percent(agreement.accuracy), "true negatives count too"),
        ("Precision", fine_percent(agreement.precision), "mean over the classes"),
        ("Recall", fine_percent(agreement.recall), "mean over the classes"),
        ("F-measure", fine_percent(agreement.f_measure), "of precision and recall"),
    ]
}

/// The largest classes, with their matched clusters along the diagonal.
pub struct Confusion<'a> {
    pub clusters: Vec<usize>,
    pub rows: Vec<(&'a str, Vec<Count>)>,
    pub is_partial: bool,
}

pub struct Count {
    pub rows: usize,
    /// Its share of the class, in per cent.
    pub share: u64,
    pub is_match: bool,
}

impl<'a> Confusion<'a> {
    pub fn new(scores: &'a ClassScores, k: usize) -> Self {
        let size = |class: usize| scores.confusion[class].iter().sum::<u64>();
        let mut classes: Vec<usize> = (0..scores.names.len()).collect();
        classes.sort_by_cached_key(|&class| Reverse(size(class)));
        classes.truncate(MOST_SHOWN);
        classes.sort_unstable();

        let mut clusters: Vec<usize> =
            classes.iter().filter_map(|&class| Some(scores.matches[class]? as usize)).collect();
        let mut others: Vec<usize> = (0..k).filter(|other| !clusters.contains(other)).collect();
        others.sort_by_cached_key(|&other| {
            Reverse(classes.iter().map(|&class| scores.confusion[class][other]).sum::<u64>())
        });
        clusters.extend(others);
        clusters.truncate(MOST_SHOWN);

        let row = |&class: &usize| {
            let count = |&cluster: &usize| Count {
                rows: scores.confusion[class][cluster] as usize,
                share: 100 * scores.confusion[class][cluster] / size(class).max(1),
                is_match: scores.matches[class] == Some(cluster as u32),
            };
            (scores.names[class].as_str(), clusters.iter().map(count).collect())
        };
        let rows = classes.iter().map(row).collect();
        Self { clusters, rows, is_partial: k.max(scores.names.len()) > MOST_SHOWN }
    }
}
