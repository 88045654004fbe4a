//! From a table to points: column roles, filling and scaling.
//!
//! A *feature* is a table column that is clustered on. It takes one *dimension* of the points,
//! or one for each level if it has three or more categories.

mod encode;
mod identifiers;
mod nature;
mod recipe;
mod roles;
pub(crate) mod scale;
pub(crate) mod summary;

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantArray, VariantNames};

pub use encode::{Encoded, RowMap};
pub use identifiers::names_an_identifier;
pub use recipe::{Encoding, Feature, Recipe};
pub use roles::{Decision, Role};
pub use scale::{Scale, Scaling};
pub use summary::Summary;

use crate::table::Table;
use crate::{Distance, Error, Monitor, Points, Result};

/// What categories are for.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Hash,
    Serialize,
    Deserialize,
    Display,
    EnumString,
    VariantArray,
    VariantNames,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Categories {
    /// They describe the clusters without shaping them.
    #[default]
    Describe,
    /// They are features, each counting as much as one numeric column.
    Use,
}

/// What the user said about the columns. The default leaves every choice to [`prepare`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Selection {
    /// The column of known classes or labels, in place of the table's own. Never a feature.
    pub class: Option<String>,
    /// If not empty, exactly these columns are the features.
    pub use_columns: Vec<String>,
    /// Columns that play no part.
    pub ignore: Vec<String>,
    /// By default, categories are used where they outnumber numeric features more than 3 to 1.
    pub categories: Option<Categories>,
}

/// A table made ready to cluster.
#[derive(Clone, Debug)]
pub struct Prepared<'t> {
    /// The filled and scaled rows, with the table's row weights.
    pub points: Points<'t>,
    /// Which table rows the points are. A row with no usable feature has no point.
    pub rows: RowMap,
    /// Each table column's role, and the reason for it.
    pub columns: Vec<Decision>,
    /// The table column of each of the recipe's features.
    pub features: Vec<usize>,
    /// The table column of known classes.
    pub class: Option<usize>,
    /// The table columns that identify rows.
    pub ids: Vec<usize>,
    /// The table columns that describe clusters. Read them with `Cells::to_categories`.
    pub describing: Vec<usize>,
    /// Repeats the filling and scaling on new rows.
    pub recipe: Recipe,
}

impl Prepared<'_> {
    /// How many cells of the points were missing, and were filled.
    pub fn filled(&self) -> usize {
        let missing: usize = self.features.iter().map(|&at| self.columns[at].missing).sum();
        missing - self.rows.left_out() * self.features.len()
    }
}

/// Gives each column its role and reason, without building the points.
pub fn decide(table: &Table, selection: &Selection) -> Result<Vec<Decision>> {
    roles::decide(table, selection, &summary::of_table(table, &())?)
}

/// Picks the features, fills their missing cells and scales them.
///
/// The default `scale` is min-max, or none for a bare array, whose points then borrow from it.
/// `distance` decides how categories are coded, so that each counts as one numeric column.
pub fn prepare<'t>(
    table: &'t Table,
    selection: &Selection,
    scale: Option<Scale>,
    distance: Distance,
    monitor: &dyn Monitor,
) -> Result<Prepared<'t>> {
    if table.rows() == 0 {
        return Err(Error::Input("the table has no rows".into()));
    }
    monitor.step("preparing", 0, 0)?;
    let summaries = summary::of_table(table, monitor)?;
    let columns = roles::decide(table, selection, &summaries)?;
    let with_role = |role| (0..columns.len()).filter(|&at| columns[at].role == role).collect();
    let [features, ids, describing, class]: [Vec<usize>; 4] =
        [Role::Feature, Role::Id, Role::Category, Role::Class].map(with_role);
    if features.is_empty() {
        return Err(roles::nothing_to_cluster(&columns));
    }
    let scale = scale.unwrap_or(if table.matrix().is_some() { Scale::None } else { Scale::Minmax });
    let recipe = Recipe::learn(table, &features, &ids, &summaries, scale, distance)?;
    let complete = features.iter().filter(|&&at| columns[at].missing == 0).count();
    let Encoded { matrix, rows } = encode::encode(&recipe, table, &features, complete, monitor)?;
    let mut points = Points::new(matrix)?;
    if let Some(weights) = table.weights() {
        points = points.with_weights(rows.iter().map(|row| weights[row]).collect())?;
    }
    let class = class.first().copied();
    Ok(Prepared { points, rows, columns, features, class, ids, describing, recipe })
}
