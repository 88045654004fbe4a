//! How well clusters agree with known classes.

use serde::{Deserialize, Serialize};

use crate::table::Categorical;
use crate::{Error, Result};

/// The most cells, classes × clusters, that a confusion table may have.
const MAX_CONFUSION_CELLS: usize = 1 << 24;

/// The six scores against known classes, as fractions. 1 is full agreement.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Agreement {
    /// (true positives + true negatives) / rows, averaged over the classes, as in the paper.
    /// True negatives make it high wherever there are many classes.
    pub accuracy: f64,
    /// The share of rows that are in the cluster matched to their class.
    pub matched: f64,
    /// The share of a class's cluster that is of that class, averaged over the classes.
    pub precision: f64,
    /// The share of a class that is in its cluster, averaged over the classes.
    pub recall: f64,
    /// The harmonic mean of `precision` and `recall`.
    pub f_measure: f64,
    /// Agreement on which pairs of rows belong together. Chance gives 0.
    pub adjusted_rand: f64,
}

impl Agreement {
    /// Each score's mean, unless there is nothing to average.
    pub(crate) fn mean(all: &[Self]) -> Option<Self> {
        let mean = |of: fn(&Self) -> f64| all.iter().map(of).sum::<f64>() / all.len() as f64;
        (!all.is_empty()).then(|| Self {
            accuracy: mean(|one| one.accuracy),
            matched: mean(|one| one.matched),
            precision: mean(|one| one.precision),
            recall: mean(|one| one.recall),
            f_measure: mean(|one| one.f_measure),
            adjusted_rand: mean(|one| one.adjusted_rand),
        })
    }
}

/// A clustering set against known classes. It dereferences to its [`Agreement`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ClassScores {
    /// The scores.
    #[serde(flatten)]
    pub agreement: Agreement,
    /// The classes that occur.
    pub names: Vec<String>,
    /// Counts of rows: `confusion[class][cluster]`.
    pub confusion: Vec<Vec<u64>>,
    /// The cluster matched to each class. With fewer clusters than classes, some have none.
    pub matches: Vec<Option<u32>>,
}

impl std::ops::Deref for ClassScores {
    type Target = Agreement;

    fn deref(&self) -> &Agreement {
        &self.agreement
    }
}

/// Matches `k` clusters to classes one to one, for the most agreeing rows, and scores the result.
///
/// `rows` gives the cluster and the class of each row that has both. A class is a position in
/// `names`.
///
/// ```
/// let names = ["cat".to_string(), "dog".to_string()];
/// let scores = centromap::classes::score([(1, 0), (1, 0), (0, 1), (1, 1)], 2, &names)?;
/// assert_eq!(scores.matches, [Some(1), Some(0)]);
/// assert_eq!(scores.matched, 0.75);
/// # Ok::<(), centromap::Error>(())
/// ```
pub fn score(
    rows: impl IntoIterator<Item = (u32, u32)>,
    k: usize,
    names: &[String],
) -> Result<ClassScores> {
    if names.len().saturating_mul(k) > MAX_CONFUSION_CELLS {
        return Err(Error::Input(format!(
            "cannot match {} classes to {k} clusters: their product may be {MAX_CONFUSION_CELLS} at most",
            names.len()
        )));
    }
    let mut counts = vec![vec![0; k]; names.len()];
    for (cluster, class) in rows {
        let cell = counts.get_mut(class as usize).and_then(|row| row.get_mut(cluster as usize));
        *cell.ok_or_else(|| {
            Error::Usage(format!("there is no cluster {cluster}, or no class {class}"))
        })? += 1;
    }
    let (names, confusion): (Vec<String>, Vec<Vec<u64>>) =
        names.iter().cloned().zip(counts).filter(|(_, row)| row.iter().any(|&n| n > 0)).unzip();
    if confusion.is_empty() {
        return Err(Error::Input("no clustered row has a known class".into()));
    }
    let table = Confusion::new(&confusion);
    let matches = table.best_matches();
    Ok(ClassScores { agreement: table.agreement(&matches), names, confusion, matches })
}

/// The scores of the table `rows` that have these `labels`, unless none of them has a class.
pub(crate) fn score_rows(
    known: &Categorical,
    rows: impl Iterator<Item = usize>,
    labels: &[u32],
    k: usize,
) -> Result<Option<ClassScores>> {
    let pair = |(row, &label)| Some((label, known.code(row)? as u32));
    let mut pairs = rows.zip(labels).filter_map(pair).peekable();
    pairs.peek().is_some().then(|| score(pairs, k, &known.levels)).transpose()
}

/// A classes × clusters table of counts, with its totals.
struct Confusion<'a> {
    counts: &'a [Vec<u64>],
    class_sizes: Vec<u64>,
    cluster_sizes: Vec<u64>,
    rows: u64,
}

impl<'a> Confusion<'a> {
    fn new(counts: &'a [Vec<u64>]) -> Self {
        let class_sizes: Vec<u64> = counts.iter().map(|row| row.iter().sum()).collect();
        let mut cluster_sizes = vec![0; counts[0].len()];
        for row in counts {
            cluster_sizes.iter_mut().zip(row).for_each(|(size, count)| *size += count);
        }
        Self { counts, rows: class_sizes.iter().sum(), class_sizes, cluster_sizes }
    }

    /// Several matchings can agree on equally many rows yet differ in precision. The clusters are
    /// offered in the order of their contents, so that their numbers do not pick among those.
    fn best_matches(&self) -> Vec<Option<u32>> {
        let column = |cluster: usize| self.counts.iter().map(move |row| row[cluster]);
        let mut order: Vec<usize> = (0..self.cluster_sizes.len()).collect();
        order.sort_by(|&a, &b| column(a).cmp(column(b)));
        let gains = self.counts.iter().flat_map(|row| order.iter().map(|&at| row[at] as f64));
        let (classes, clusters) =
            lsap::solve(self.counts.len(), order.len(), &gains.collect(), true)
                .expect("finite counts always have a best matching");
        let mut matches = vec![None; self.counts.len()];
        for (class, at) in classes.into_iter().zip(clusters) {
            matches[class] = Some(order[at] as u32);
        }
        matches
    }

    fn agreement(&self, matches: &[Option<u32>]) -> Agreement {
        let rows = self.rows as f64;
        let (mut agreeing, mut wrong, mut precision, mut recall) = (0, 0, 0.0, 0.0);
        for (class, cluster) in matches.iter().enumerate() {
            let (hits, claimed) = cluster.map_or((0, 0), |cluster| {
                (self.counts[class][cluster as usize], self.cluster_sizes[cluster as usize])
            });
            agreeing += hits;
            wrong += (claimed - hits) + (self.class_sizes[class] - hits);
            precision += hits as f64 / claimed.max(1) as f64;
            recall += hits as f64 / self.class_sizes[class] as f64;
        }
        let classes = matches.len() as f64;
        let (precision, recall) = (precision / classes, recall / classes);
        Agreement {
            accuracy: 1.0 - wrong as f64 / (rows * classes),
            matched: agreeing as f64 / rows,
            precision,
            recall,
            f_measure: 2.0 * precision * recall / (precision + recall),
            adjusted_rand: self.adjusted_rand(),
        }
    }

    /// Hubert and Arabie's index, in whole numbers up to the last division.
    fn adjusted_rand(&self) -> f64 {
        let pairs = |&count: &u64| i128::from(count) * (i128::from(count) - 1) / 2;
        let in_both: i128 = self.counts.iter().flatten().map(pairs).sum();
        let in_class: i128 = self.class_sizes.iter().map(pairs).sum();
        let in_cluster: i128 = self.cluster_sizes.iter().map(pairs).sum();
        let all = pairs(&self.rows);
        let found = 2 * (in_both * all - in_class * in_cluster);
        let most = (in_class + in_cluster) * all - 2 * in_class * in_cluster;
        // Both sides are one group, or both are all single rows.
        if most == 0 { 1.0 } else { found as f64 / most as f64 }
    }
}
