//! What a user can say about a file, where the file itself leaves doubt.

use centromap::model::Model;
use centromap::prepare::Encoding;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantNames};

/// How to read a file. The default works everything out from its content.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ReadOptions {
    /// The workbook's sheet, by name or by position from 1.
    pub sheet: Option<String>,
    /// What separates cells. A space stands for any run of spaces.
    pub delimiter: Option<char>,
    /// What separates a number's whole part from its fraction.
    pub decimal: Option<Decimal>,
    /// Whether a row names the columns.
    pub header: Option<Header>,
    /// More spellings of a missing cell, such as `-999`.
    pub missing: Vec<String>,
    /// What to do with text in a column of numbers.
    pub bad_cells: BadCells,
    /// Columns to read as numbers, whatever they look like.
    pub numbers: Vec<String>,
    /// The columns that a model knows, and whether each holds numbers. See [`Self::for_model`].
    #[serde(skip)]
    pub known: Vec<(String, bool)>,
}

impl ReadOptions {
    /// Reads each column that `model` knows as the kind that it was, however few rows there are,
    /// and with the same spellings of a missing cell.
    pub fn for_model(mut self, model: &Model) -> Self {
        for feature in &model.recipe.features {
            let numeric = matches!(feature.encoding, Encoding::Number { .. });
            self.known.push((feature.name.clone(), numeric));
        }
        self.known.extend(model.recipe.ids.iter().map(|id| (id.clone(), false)));
        self.missing.extend_from_slice(&model.recipe.missing_spellings);
        self.missing.sort_unstable();
        self.missing.dedup();
        self
    }

    /// The command's arguments that say the same.
    pub fn to_arguments(&self) -> Vec<String> {
        let list = |items: &[String]| (!items.is_empty()).then(|| items.join(","));
        let pairs = [
            ("sheet", self.sheet.clone()),
            (
                "delimiter",
                self.delimiter.map(|mark| if mark == '\t' { "tab".into() } else { mark.into() }),
            ),
            ("decimal", self.decimal.map(|mark| mark.to_string())),
            ("header", self.header.map(|header| header.to_string())),
            ("missing", list(&self.missing)),
            (
                "bad-cells",
                (self.bad_cells != BadCells::default()).then(|| self.bad_cells.to_string()),
            ),
            ("numbers", list(&self.numbers)),
        ];
        pairs.into_iter().filter_map(|(name, value)| Some(format!("--{name}={}", value?))).collect()
    }
}

/// A decimal mark. The other of the two may group thousands.
#[derive(
    Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Display, EnumString, VariantNames,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Decimal {
    /// 1,234.5
    Point,
    /// 1.234,5
    Comma,
}

/// Whether a row names the columns.
#[derive(
    Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Display, EnumString, VariantNames,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Header {
    /// One does, even if the names are numbers.
    Yes,
    /// None does. The columns are `column_1`, `column_2` and so on.
    No,
}

/// What to do with a cell such as `12x` in a column of numbers.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Serialize,
    Deserialize,
    Display,
    EnumString,
    VariantNames,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum BadCells {
    /// Refuse the table if that column is needed.
    #[default]
    Refuse,
    /// Read the cell as missing.
    Missing,
}
