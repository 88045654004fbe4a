//! An owned column, from which tables are built.

use super::limits::MAX_CATEGORIES;
use super::spellings::is_date;
use super::{Categorical, Cells, Numbers, Texts};
use crate::{Error, Result};

#[derive(Clone, Debug)]
enum Values {
    Numbers(Vec<f64>),
    Categories(Categorical),
    Text(Texts),
    Dates(Texts),
}

/// A named column that owns its cells.
#[derive(Clone, Debug)]
pub struct Column {
    pub(super) name: String,
    pub(super) flaw: Option<String>,
    pub(super) unit: Option<String>,
    values: Values,
}

impl Column {
    fn new(name: impl Into<String>, values: Values) -> Self {
        Self { name: name.into(), flaw: None, unit: None, values }
    }

    /// Numbers, with NaN for a missing cell.
    pub fn numbers(name: impl Into<String>, values: Vec<f64>) -> Self {
        Self::new(name, Values::Numbers(values))
    }

    /// Text. It is held as dates if it reads so, else as categories unless they are too many.
    pub fn text(name: impl Into<String>, texts: Texts) -> Self {
        let sample: Vec<&str> = texts.iter().flatten().take(200).collect();
        if sample.iter().filter(|cell| is_date(cell)).count() * 10 > sample.len() * 9 {
            return Self::dates(name, texts);
        }
        let encoded = Categorical::encode(texts.iter(), MAX_CATEGORIES, |&level| level.to_owned());
        Self::new(name, encoded.map_or(Values::Text(texts), Values::Categories))
    }

    /// Categories that are already coded.
    pub fn categories(name: impl Into<String>, categories: Categorical) -> Result<Self> {
        let (name, levels) = (name.into(), categories.levels.len());
        let stray = |&&code: &&u32| code != Categorical::MISSING && code as usize >= levels;
        if let Some(code) = categories.codes.iter().find(stray) {
            return Err(Error::Input(format!(
                "column {name:?} has the code {code}, but only {levels} categories"
            )));
        }
        Ok(Self::new(name, Values::Categories(categories)))
    }

    /// Dates or times, as they are to be shown.
    pub fn dates(name: impl Into<String>, texts: Texts) -> Self {
        Self::new(name, Values::Dates(texts))
    }

    /// Marks a column of numbers that some cell spoils. `refusal` is raised if the column is needed.
    pub fn with_flaw(self, refusal: String) -> Self {
        Self { flaw: Some(refusal), ..self }
    }

    /// Notes the unit that stood after each number, such as `kg`.
    pub fn with_unit(self, unit: Option<String>) -> Self {
        Self { unit, ..self }
    }

    /// The cells.
    pub fn cells(&self) -> Cells<'_> {
        match &self.values {
            Values::Numbers(values) => Cells::Numbers(Numbers::F64(values.as_slice().into())),
            Values::Categories(categories) => Cells::Categories(categories),
            Values::Text(texts) => Cells::Text(texts),
            Values::Dates(texts) => Cells::Dates(texts),
        }
    }
}
