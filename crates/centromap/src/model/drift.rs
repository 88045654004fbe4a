//! Noticing that new rows do not look like those that a model was fitted on.

use serde::Serialize;

use super::{Assignment, Model};
use crate::explain::words::{count, number, percent};
use crate::prepare::{Encoding, Feature, Summary, summary};
use crate::table::{Cells, Table};
use crate::{Monitor, Result};

/// A difference counts only beyond this many standard errors, so that small files stay quiet.
const STANDARD_ERRORS: f64 = 5.0;
/// The least factor that is called a change of unit.
const UNIT_FACTOR: f64 = 8.0;
/// The least rise in the share of missing cells that is reported.
const MISSING_RISE: f64 = 0.2;
const EXAMPLES: usize = 5;

/// The kinds of [`Finding`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Drift {
    /// A column's values are many times larger or smaller.
    Unit,
    /// A column's mean has moved by more than a standard deviation.
    Shift,
    /// Far more of a column's cells are missing.
    Missing,
    /// A column has categories that the model has not seen.
    UnseenCategories,
    /// Far more rows are outliers.
    Outliers,
}

/// One way in which new rows differ from the old. It displays as a sentence.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Finding {
    /// Its kind.
    pub drift: Drift,
    /// The column, if it is about one.
    pub column: Option<String>,
    /// The finding in plain words.
    pub message: String,
}

impl std::fmt::Display for Finding {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(&self.message)
    }
}

/// What has been seen of the new rows. It does not grow with them.
#[derive(Debug)]
pub(super) struct Tally {
    rows: usize,
    labelled: usize,
    outliers: usize,
    features: Vec<Seen>,
}

#[derive(Clone, Debug, Default)]
struct Seen {
    missing: usize,
    values: Summary,
    magnitudes: Summary,
    unseen_rows: usize,
    unseen_examples: Vec<String>,
}

impl Tally {
    pub fn new(model: &Model) -> Self {
        let features = vec![Seen::default(); model.recipe.features.len()];
        Self { rows: 0, labelled: 0, outliers: 0, features }
    }

    pub fn add_cells(&mut self, model: &Model, table: &Table, monitor: &dyn Monitor) -> Result<()> {
        let columns = model.recipe.locate(table)?;
        let summaries = summary::of_columns(table, &columns, monitor)?;
        for (at, feature) in model.recipe.features.iter().enumerate() {
            let (seen, column) = (&mut self.features[at], table.column(columns[at]));
            match (&feature.encoding, column.cells) {
                (Encoding::Number { .. }, Cells::Numbers(numbers)) => {
                    summaries[at].check_finite(column)?;
                    seen.missing += table.rows() - summaries[at].count;
                    seen.values = seen.values.merge(summaries[at]);
                    seen.magnitudes = seen.magnitudes.merge(Summary::of_magnitudes(numbers));
                }
                (Encoding::Number { .. }, cells) => seen.missing += cells.missing(),
                (Encoding::Category { levels, .. }, cells) => seen.add_categories(levels, cells),
            }
        }
        self.rows += table.rows();
        Ok(())
    }

    pub fn add_assignments(&mut self, assigned: &[Assignment]) {
        self.labelled += assigned.len();
        self.outliers += assigned.iter().filter(|row| row.outlier).count();
    }

    pub fn findings(&self, model: &Model) -> Vec<Finding> {
        let mut findings = Vec::new();
        for (feature, seen) in model.recipe.features.iter().zip(&self.features) {
            let all =
                [seen.moved(feature), seen.unseen(self.rows), seen.emptier(feature, self.rows)];
            findings.extend(all.into_iter().flatten().map(|(drift, what)| Finding {
                drift,
                column: Some(feature.name.clone()),
                message: format!("column {:?} {what}", feature.name),
            }));
        }
        let (usual, share) = (model.outlier_share, self.outliers as f64 / self.labelled as f64);
        if self.outliers >= 3 && share > 3.0 * usual && risen(usual, share, self.labelled, 0.03) {
            let message = format!(
                "{} of {} rows ({}) are outliers, far from every cluster, against {} of the fitted rows",
                count(self.outliers),
                count(self.labelled),
                percent(share),
                percent(usual)
            );
            findings.push(Finding { drift: Drift::Outliers, column: None, message });
        }
        findings
    }
}

impl Seen {
    fn add_categories(&mut self, levels: &[String], cells: Cells) {
        let categories = cells.to_categories();
        self.missing += Cells::Categories(&categories).missing();
        for (level, rows) in categories.levels.iter().zip(categories.counts()) {
            if rows == 0 || levels.binary_search(level).is_ok() {
                continue;
            }
            // Where `NA` was no category in the fitted rows, it means what it usually does.
            if level == "NA" {
                self.missing += rows;
            } else {
                self.unseen_rows += rows;
                if self.unseen_examples.len() < EXAMPLES && !self.unseen_examples.contains(level) {
                    self.unseen_examples.push(level.clone());
                }
            }
        }
    }

    fn moved(&self, feature: &Feature) -> Option<(Drift, String)> {
        let Encoding::Number { summary: old, magnitudes, .. } = &feature.encoding else {
            return None;
        };
        let new = &self.values;
        let means = format!("its mean is {}, and was {}", number(new.mean), number(old.mean));
        let powers = self.magnitudes.mean - magnitudes.mean;
        let out_of_range = new.max < old.min || new.min > old.max;
        if powers.abs() > UNIT_FACTOR.log10()
            && differ(magnitudes, &self.magnitudes)
            && (self.magnitudes.count >= 5 || out_of_range)
        {
            // A sample's factor is rough, so one near a power of ten is given as that.
            let near = (powers - powers.round()).abs() < 0.15;
            let factor = 10_f64.powf(if near { powers.round() } else { powers }.abs());
            let factor = count(factor.round() as usize);
            let way = if powers > 0.0 { "larger" } else { "smaller" };
            let what = format!(
                "is about {factor} times {way} than when fitted ({means}); has its unit changed?"
            );
            return Some((Drift::Unit, what));
        }
        let shifted =
            new.count >= 5 && (new.mean - old.mean).abs() > old.deviation && differ(old, new);
        shifted.then(|| (Drift::Shift, format!("has shifted: {means}")))
    }

    fn unseen(&self, rows: usize) -> Option<(Drift, String)> {
        let examples: Vec<_> =
            self.unseen_examples.iter().map(|level| format!("{level:?}")).collect();
        let what = format!(
            "has unseen categories, such as {}, in {} of {} rows; they count as missing",
            examples.join(", "),
            count(self.unseen_rows),
            count(rows)
        );
        (self.unseen_rows > 0).then_some((Drift::UnseenCategories, what))
    }

    fn emptier(&self, feature: &Feature, rows: usize) -> Option<(Drift, String)> {
        let share = self.missing as f64 / rows as f64;
        let what = format!(
            "is missing in {} of the rows, against {} when fitted",
            percent(share),
            percent(feature.missing)
        );
        risen(feature.missing, share, rows, MISSING_RISE).then_some((Drift::Missing, what))
    }
}

/// Whether two means are further apart than sampling from the old would put them.
fn differ(old: &Summary, new: &Summary) -> bool {
    let error = old.deviation * (1.0 / old.count as f64 + 1.0 / new.count as f64).sqrt();
    old.count > 0 && new.count > 0 && (new.mean - old.mean).abs() > STANDARD_ERRORS * error
}

/// Whether a share of `rows` has risen by `least`, and by more than chance would raise it.
fn risen(old: f64, new: f64, rows: usize, least: f64) -> bool {
    let error = ((old * (1.0 - old)).max(0.01) / rows as f64).sqrt();
    new - old > least.max(STANDARD_ERRORS * error)
}
