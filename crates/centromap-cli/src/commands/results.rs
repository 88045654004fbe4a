//! What `fit` and `map` share: from a file to a printed, and perhaps saved, analysis.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use centromap::Monitor;
use centromap::analysis::Outcome;
use centromap::model::Model;
use centromap::options::Options;
use centromap::table::Table;
use centromap_report::{Source, outputs, text};

use crate::arguments::{self, Columns, Group, Mapping, Measuring, Reading, Run};
use crate::output;
use crate::progress::Bar;
use crate::saving::Destination;

#[derive(clap::Args)]
pub struct Shared {
    #[command(flatten)]
    columns: Columns,
    #[command(flatten)]
    measuring: Measuring,
    #[command(flatten)]
    mapping: Mapping,
    /// Write report.html, map.svg, map.png, labels.csv and, from fit, model.json to this folder
    #[arg(long, value_name = "DIR", help_heading = "Output")]
    out: Option<PathBuf>,
    /// Keep the table's own rows out of the report and the JSON
    #[arg(long, help_heading = "Output")]
    no_examples: bool,
    #[command(flatten)]
    run: Run,
    #[command(flatten)]
    reading: Reading,
}

impl Shared {
    /// The options, with those of a command's own groups.
    pub fn options(&self, own: &[&dyn Group]) -> Result<Options> {
        let shared: [&dyn Group; 4] = [&self.columns, &self.measuring, &self.mapping, &self.run];
        Ok(Options {
            no_examples: self.no_examples,
            ..arguments::options(&[own, &shared].concat())?
        })
    }

    /// Reads `file`, makes its analysis, saves it and prints it. `like` is a model that was read.
    pub fn deliver(
        &self,
        file: &Path,
        like: Option<(&Path, &Model)>,
        mut options: Options,
        analyze: impl FnOnce(&Table, &Options, &dyn Monitor) -> centromap::Result<Outcome>,
    ) -> Result<()> {
        let (model_file, model) = like.unzip();
        let inputs: Vec<&Path> = [file].into_iter().chain(model_file).collect();
        let out = Destination::new(self.out.as_deref(), &outputs::FIT_FILES, &inputs)?;
        let bar = Bar::new();
        let table = self.reading.read(file, model, &mut options, &bar)?;
        let outcome = analyze(&table, &options, &bar).with_context(|| table.name.clone())?;
        bar.step("drawing", 0, 0)?;
        let source = self.source(file, model_file);
        let files = out.is_some().then(|| outputs::fit_files(&outcome, &table, &source));
        drop(bar);

        // Saving comes first, since a pager can hold up the printing. Neither failure stops the other.
        let saved = out.zip(files).map_or(Ok(()), |(out, files)| out.save(&files));
        let summary = |analysis: &_| text::summary(analysis, &output::text_style());
        let printed = output::print_result(&outcome.analysis, self.run.json, summary);
        outcome.analysis.warnings.iter().for_each(|warning| output::warn(warning));
        saved.and(printed)
    }

    /// A report is handed on, so it names files without their folders.
    fn source(&self, file: &Path, like: Option<&Path>) -> Source {
        let name =
            |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let mut arguments = self.reading.options().to_arguments();
        arguments.extend(like.map(|model| format!("--like={}", name(model))));
        Source { name: if file == "-" { String::new() } else { name(file) }, arguments }
    }
}
