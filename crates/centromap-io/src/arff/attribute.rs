//! One declared column of an ARFF file, and its cells.

use std::collections::HashMap;
use std::mem::take;

use centromap::table::{Categorical, Column, Texts};

use super::tokens::{Token, Tokens};
use crate::cells::{BAD_CELL_ADVICE, number_column};
use crate::text::quoted;
use crate::{BadCells, ReadOptions};

pub(super) struct Attribute {
    pub name: String,
    pub values: Values,
}

pub(super) enum Values {
    Numeric(Vec<f64>),
    Nominal { cells: Categorical, codes: HashMap<String, u32> },
    String(Texts),
    Date(Texts),
}

impl Attribute {
    /// Reads what follows `@attribute`. A date's format and a number's range are passed over.
    pub fn declare(tokens: &mut Tokens) -> Result<Self, String> {
        let name = tokens.word()?.ok_or("the attribute has no name")?.text.into_owned();
        let fault = |cause: &str| format!("attribute {} {cause}", quoted(&name));
        if tokens.eat('{') {
            let (mut cells, mut codes) = (Categorical::default(), HashMap::new());
            while let Some(Token { text, .. }) = tokens.value()? {
                if codes.insert(text.to_string(), cells.levels.len() as u32).is_some() {
                    return Err(fault(&format!("declares the value {} twice", quoted(&text))));
                }
                cells.levels.push(text.into_owned());
            }
            if !tokens.eat('}') {
                return Err(fault("has no closing brace"));
            }
            return Ok(Self { name, values: Values::Nominal { cells, codes } });
        }
        let kind = tokens.word()?.ok_or_else(|| fault("has no type"))?.text;
        let values = match kind.to_lowercase().split('[').next().unwrap_or_default() {
            "numeric" | "real" | "integer" => Values::Numeric(Vec::new()),
            "string" => Values::String(Texts::default()),
            "date" => Values::Date(Texts::default()),
            "relational" => {
                return Err(fault(
                    "is relational, which is not supported; flatten it into columns",
                ));
            }
            _ => return Err(fault(&format!("has the unknown type {}", quoted(&kind)))),
        };
        Ok(Self { name, values })
    }

    /// Reads the next cell, and says whether the row had one.
    pub fn read(&mut self, tokens: &mut Tokens, options: &ReadOptions) -> Result<bool, String> {
        let token =
            if matches!(self.values, Values::Numeric(_)) { tokens.word() } else { tokens.value() };
        let Some(Token { text, quoted: in_quotes }) = token? else { return Ok(false) };
        let missing =
            (text == "?" && !in_quotes) || options.missing.iter().any(|spelling| *spelling == text);
        let fault =
            |cause: &str| format!("column {}: {} {cause}", quoted(&self.name), quoted(&text));
        match &mut self.values {
            Values::Numeric(values) => {
                let number = fast_float2::parse(&*text).ok().filter(|x: &f64| !x.is_infinite());
                let forgiven = missing || options.bad_cells == BadCells::Missing;
                let not_a_number = || fault(&format!("is not a number; {BAD_CELL_ADVICE}"));
                values.push(number.or(forgiven.then_some(f64::NAN)).ok_or_else(not_a_number)?);
            }
            Values::Nominal { cells, .. } if missing => cells.codes.push(Categorical::MISSING),
            Values::Nominal { cells, codes } => {
                cells.codes.push(
                    *codes.get(&*text).ok_or_else(|| fault("is not one of the declared values"))?,
                );
            }
            Values::String(texts) | Values::Date(texts) => {
                texts.push(if missing { "" } else { &text })
            }
        }
        Ok(true)
    }

    /// Adds the cell that a sparse row leaves out: 0, or the first nominal value.
    pub fn omit(&mut self) {
        match &mut self.values {
            Values::Numeric(values) => values.push(0.0),
            Values::Nominal { cells, codes } => {
                cells.codes.push(if codes.is_empty() { Categorical::MISSING } else { 0 })
            }
            Values::String(texts) | Values::Date(texts) => texts.push(""),
        }
    }

    /// Hands over the cells gathered.
    pub fn take(&mut self, options: &ReadOptions) -> centromap::Result<Column> {
        let name = self.name.as_str();
        Ok(match &mut self.values {
            Values::Numeric(values) => number_column(name, take(values), options),
            Values::Nominal { cells, .. } => Column::categories(
                name,
                Categorical { levels: cells.levels.clone(), codes: take(&mut cells.codes) },
            )?,
            Values::String(texts) => Column::text(name, take(texts)),
            Values::Date(texts) => Column::dates(name, take(texts)),
        })
    }
}
