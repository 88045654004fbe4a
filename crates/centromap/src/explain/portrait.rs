//! What is said about one cluster, and about one column across the clusters.

use std::sync::Arc;

use indexmap::IndexMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// One cluster.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cluster {
    /// Its number, from 0.
    pub id: usize,
    /// A short name, such as "high income, low visits". No two clusters share one.
    pub name: String,
    /// What the table called it, where the clusters were given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    /// The number of its rows.
    pub size: usize,
    /// Its share of the rows used, by weight where rows have weights.
    pub share: f64,
    /// Its middle in the file's units: the mean (with Manhattan, the median) of its rows' own
    /// cells, or their commonest category.
    pub centroid: Record,
    /// Its row and column on the map.
    pub cell: [usize; 2],
    /// The mean silhouette of its rows.
    pub silhouette: Option<f64>,
    /// How much of it comes back when resampled rows are clustered afresh, from 0 to 1.
    pub stability: Option<f64>,
    /// The features that set it apart, the strongest first; at most five.
    pub traits: Vec<Trait>,
    /// The describing categories that are unusually common in it; at most three.
    pub make_up: Vec<Trait>,
    /// Up to three conditions that pick out its rows, where there are any.
    pub rule: Option<Rule>,
    /// The rows nearest its centroid.
    pub typical: Vec<Example>,
    /// The rows farthest from its centroid.
    pub unusual: Vec<Example>,
}

/// A cell, or a cluster's middle, in the file's own units. In JSON: a number, a string or null.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Value {
    /// A number.
    Number(f64),
    /// A category.
    Text(String),
    /// No value.
    Missing,
}

/// Values by column name. In JSON: an object.
#[derive(Clone, Debug, PartialEq)]
pub struct Record {
    /// The columns, shared between records.
    pub columns: Arc<[String]>,
    /// One value for each column.
    pub values: Vec<Value>,
}

impl Record {
    /// The columns with their values.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.columns.iter().map(String::as_str).zip(&self.values)
    }
}

impl Serialize for Record {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_map(self.iter())
    }
}

impl<'de> Deserialize<'de> for Record {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let (columns, values): (Vec<String>, _) =
            IndexMap::<String, Value>::deserialize(input)?.into_iter().unzip();
        Ok(Self { columns: columns.into(), values })
    }
}

/// One column, in the whole table and in each cluster.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Profile {
    /// The column's name.
    pub column: String,
    /// Whether it shaped the clusters, or only describes them.
    pub feature: bool,
    /// The share of its variation that lies between the clusters, from 0 to 1.
    pub separation: f64,
    /// Its values.
    #[serde(flatten)]
    pub spread: Spread,
}

impl Profile {
    /// The decimals that tell its clusters apart, however large a part its numbers share.
    pub fn decimals(&self) -> usize {
        match self.spread {
            Spread::Numbers { deviation, .. } => super::words::decimals_for(deviation, 2),
            Spread::Categories { .. } => 0,
        }
    }
}

/// The values in a [`Profile`]. Missing cells are left out of all of them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Spread {
    /// A column of numbers.
    Numbers {
        /// The mean of all rows.
        mean: f64,
        /// Their standard deviation.
        deviation: f64,
        /// Each cluster's mean, unless all its cells are missing.
        means: Vec<Option<f64>>,
    },
    /// A column of categories.
    Categories {
        /// The commonest values, at most 12, in the column's own order.
        values: Vec<String>,
        /// Each value's share of all rows.
        overall: Vec<f64>,
        /// Each value's share of each cluster: clusters × values.
        shares: Vec<Vec<f64>>,
    },
}

/// A way in which a cluster stands out from the whole table.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trait {
    /// The column's name.
    pub column: String,
    /// The category, if the column holds categories. The two figures are then its shares.
    pub category: Option<String>,
    /// The cluster's mean, in the file's units.
    pub value: f64,
    /// The whole table's.
    pub overall: f64,
    /// The gap between them, in standard deviations of the whole table.
    pub effect: f64,
}

/// A few conditions that pick out a cluster's rows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rule {
    /// The conditions in words: `income > 52,000 and visits ≤ 3`.
    pub text: String,
    /// The conditions, all of which must hold. A missing cell meets none.
    pub conditions: Vec<Condition>,
    /// Of the rows that meet the rule, the share that is in the cluster.
    pub precision: f64,
    /// Of the cluster's rows, the share that meets the rule.
    pub coverage: f64,
}

/// One condition of a [`Rule`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Condition {
    /// The column's name.
    pub column: String,
    /// How its cell is compared.
    pub operator: Operator,
    /// What the cell is compared with.
    pub value: Value,
}

/// The comparison in a [`Condition`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Operator {
    /// At most the number.
    #[serde(rename = "<=")]
    AtMost,
    /// Above the number.
    #[serde(rename = ">")]
    Above,
    /// The category.
    #[serde(rename = "==")]
    Is,
    /// Any other category.
    #[serde(rename = "!=")]
    IsNot,
}

/// A row of the table, shown as an example of its cluster.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Example {
    /// Its position among the data rows, from 1.
    pub row: usize,
    /// Its identifier, where the table has one.
    pub id: Option<String>,
    /// Its distance from the centroid, in the space that was clustered.
    pub distance: f64,
    /// Its cells in the few features that matter most. All examples show the same columns.
    pub values: Record,
}

impl From<Option<f64>> for Value {
    fn from(number: Option<f64>) -> Self {
        number.map_or(Self::Missing, Self::Number)
    }
}

impl std::fmt::Display for Value {
    /// A number is rounded for reading, and a missing value is a dash.
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Number(value) => out.pad(&super::words::number(*value)),
            Self::Text(text) => out.pad(text),
            Self::Missing => out.pad("–"),
        }
    }
}
