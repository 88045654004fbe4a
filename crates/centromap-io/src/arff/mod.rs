//! Weka's ARFF: dense and sparse rows, with row weights.

mod attribute;
mod tokens;

use centromap::table::{Table, limits};
use centromap::{Error, Result};

use self::attribute::{Attribute, Values};
use self::tokens::Tokens;
use crate::ReadOptions;
use crate::expansion::check_cells;
use crate::read::Source;
use crate::text::{TextReader, at_line, lines, quoted};

/// Whether a file is ARFF, by its name or its first line that is not a comment.
pub(crate) fn recognises(name: &str, text: &str) -> bool {
    let first = lines(text).map(str::trim).find(|line| !line.is_empty() && !line.starts_with('%'));
    let keyword =
        first.and_then(|line| line.split_whitespace().next()).unwrap_or_default().to_lowercase();
    matches!(&*keyword, "@relation" | "@attribute")
        || name.to_lowercase().trim_end_matches(".gz").ends_with(".arff")
}

pub(crate) struct Reader<'a> {
    text: TextReader<'a>,
    options: &'a ReadOptions,
    attributes: Vec<Attribute>,
    in_data: bool,
    line: usize,
    /// One for each row gathered.
    weights: Vec<f64>,
    /// The bytes of the rows gathered.
    bytes: u64,
}

impl<'a> Reader<'a> {
    pub fn new(text: TextReader<'a>, options: &'a ReadOptions) -> Self {
        Self {
            text,
            options,
            attributes: Vec::new(),
            in_data: false,
            line: 0,
            weights: Vec::new(),
            bytes: 0,
        }
    }

    /// Takes the whole lines that have been read.
    fn next_block(&mut self) -> Result<String> {
        // A carriage return at the very end may be half of a line break.
        let last_break = |text: &str| text.strip_suffix('\r').unwrap_or(text).rfind(['\n', '\r']);
        let length = loop {
            match last_break(&self.text.text) {
                _ if self.text.ended => break self.text.text.len(),
                Some(at) => break at + 1,
                None => self.text.extend_row(|_| self.line + 1)?,
            }
        };
        let mut block = String::new();
        self.text.take(length, &mut block);
        Ok(block)
    }

    fn read_line(&mut self, tokens: &mut Tokens) -> Result<(), String> {
        if !self.in_data && !tokens.at_end() {
            self.read_declaration(tokens)?;
        }
        // The first row may stand on the line of `@data`.
        if self.in_data && !tokens.at_end() { self.read_row(tokens) } else { Ok(()) }
    }

    fn read_declaration(&mut self, tokens: &mut Tokens) -> Result<(), String> {
        let keyword = tokens.word()?.map(|token| token.text).unwrap_or_default();
        match &*keyword.to_lowercase() {
            "@relation" => {}
            "@attribute" => self.attributes.push(Attribute::declare(tokens)?),
            "@data" if self.attributes.is_empty() => {
                return Err("@data comes before any @attribute".into());
            }
            "@data" => self.in_data = true,
            _ => {
                return Err(format!(
                    "expected @relation, @attribute or @data, not {}",
                    quoted(&keyword)
                ));
            }
        }
        limits::check_columns(self.attributes.len()).map_err(|error| error.to_string())
    }

    fn read_row(&mut self, tokens: &mut Tokens) -> Result<(), String> {
        let width = self.attributes.len();
        if tokens.eat('{') {
            self.read_sparse_cells(tokens)?;
        } else {
            for (cells, attribute) in self.attributes.iter_mut().enumerate() {
                if !attribute.read(tokens, self.options)? {
                    return Err(format!("the row has {cells} of its {width} cells"));
                }
            }
        }
        let mut weight = 1.0;
        if tokens.eat('{') {
            let given = tokens.word()?.and_then(|token| token.text.parse::<f64>().ok());
            let valid =
                given.filter(|&weight| weight.is_finite() && weight >= 0.0 && tokens.eat('}'));
            weight = valid.ok_or("a row's weight must be a number in braces, and not negative")?;
        }
        self.weights.push(weight);
        if tokens.at_end() { Ok(()) } else { Err(format!("the row has more than {width} cells")) }
    }

    fn read_sparse_cells(&mut self, tokens: &mut Tokens) -> Result<(), String> {
        let (mut next, width) = (0, self.attributes.len());
        while let Some(token) = tokens.word()? {
            let index =
                token.text.parse().ok().filter(|index| (next..width).contains(index)).ok_or_else(
                    || {
                        format!(
                            "{} is not a valid index; they must rise and stay below {width}",
                            quoted(&token.text)
                        )
                    },
                )?;
            self.attributes[next..index].iter_mut().for_each(Attribute::omit);
            if !self.attributes[index].read(tokens, self.options)? {
                return Err(format!("index {index} has no value"));
            }
            next = index + 1;
        }
        self.attributes[next..].iter_mut().for_each(Attribute::omit);
        if tokens.eat('}') { Ok(()) } else { Err("the sparse row has no closing brace".into()) }
    }

    /// The attribute named `class` in any case, else the last if it is nominal.
    fn class(&self) -> Option<usize> {
        let named = self
            .attributes
            .iter()
            .position(|attribute| attribute.name.eq_ignore_ascii_case("class"));
        let last_is_nominal = matches!(self.attributes.last()?.values, Values::Nominal { .. });
        named.or(last_is_nominal.then(|| self.attributes.len() - 1))
    }

    /// Reads a block of lines, and says whether any are left.
    fn read_lines(&mut self) -> Result<bool> {
        let block = self.next_block()?;
        for line in lines(&block) {
            self.line += 1;
            self.bytes += line.len() as u64 + 1;
            self.read_line(&mut Tokens::new(line)).map_err(|cause| at_line(self.line, cause))?;
            check_cells(self.bytes, self.weights.len(), self.attributes.len())?;
        }
        if self.text.ended {
            return if self.in_data {
                Ok(false)
            } else {
                Err(Error::Input("there is no @data line".into()))
            };
        }
        self.text.read_block().map(|()| true)
    }
}

impl Source for Reader<'_> {
    fn advance(&mut self) -> Result<bool> {
        loop {
            let more = self.read_lines()?;
            if self.in_data {
                return Ok(more);
            }
        }
    }

    fn size(&self) -> (usize, usize) {
        (self.weights.len(), self.attributes.len())
    }

    fn take(&mut self) -> Result<Table<'static>> {
        let columns = self.attributes.iter_mut().map(|attribute| attribute.take(self.options));
        let table = Table::new(columns.collect::<Result<_>>()?)?.with_default_class(self.class());
        let weights = std::mem::take(&mut self.weights);
        self.bytes = 0;
        if weights.iter().all(|&weight| weight == 1.0) {
            Ok(table)
        } else {
            table.with_weights(weights)
        }
    }
}
