//! Where a table came from.

use centromap::analysis::{Analysis, Origin};
use serde::{Deserialize, Serialize};

/// What a report says of its input, and needs in order to give the command that repeats the run.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Source {
    /// The file's name. Leave its folders out, since reports are handed on. Empty for no file.
    pub name: String,
    /// The command's arguments that the options do not hold, such as `--sheet` and `--like`.
    pub arguments: Vec<String>,
}

impl Source {
    /// A file that was read in the default way.
    pub fn named(name: impl Into<String>) -> Self {
        Self { name: name.into(), arguments: Vec::new() }
    }

    /// The command that repeats an analysis, quoted for a POSIX shell.
    pub fn command(&self, analysis: &Analysis) -> String {
        let file = match self.name.as_str() {
            "" => "FILE".into(),
            name if name.starts_with('-') => format!("./{name}"),
            name => name.into(),
        };
        let start = match &analysis.origin {
            Origin::Fit => vec!["fit".into(), file],
            Origin::Centroids => vec!["map".into(), file],
            Origin::Labels(column) => vec!["map".into(), file, "--labels".into(), column.clone()],
        };
        let words = [start, analysis.options.to_arguments(), self.arguments.clone()].concat();
        let quoted = shlex::Quoter::new().allow_nul(true).join(words.iter().map(String::as_str));
        format!("centromap {} --out results", quoted.expect("only NUL is ever refused"))
    }
}
