//! What `fit` and `map` share: from a file to a printed, and perhaps saved, analysis.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use centromap::analysis::Outcome;
use centromap::explain::words::listed;
use centromap::model::Model;
use centromap::options::Options;
use centromap::table::Table;
use centromap::{Monitor, threads};
use centromap_report::{Source, outputs, text};

use crate::arguments::{self, Columns, Group, Mapping, Measuring, Reading, Run};
use crate::output;
use crate::progress::Bar;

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
        analyze: impl FnOnce(&Table, &Options, &dyn Monitor) -> centromap::Result<Outcome> + Send,
    ) -> Result<()> {
        let model_file = like.map(|like| like.0);
        let inputs: Vec<&Path> = [file].into_iter().chain(model_file).collect();
        if let Some(folder) = &self.out {
            centromap_io::check_folder(folder, &outputs::FIT_FILES, &inputs)?;
        }
        let bar = Bar::new();
        let (analysis, saved) = threads::run(options.threads, || -> Result<_> {
            let table = self.reading.read_for(like.map(|like| like.1), file, &mut options, &bar)?;
            let outcome = analyze(&table, &options, &bar).with_context(|| table.name.clone())?;
            let mut saved = Vec::new();
            if let Some(folder) = &self.out {
                bar.step("writing", 0, 0)?;
                let files = outputs::fit_files(&outcome, &table, &self.source(file, model_file));
                centromap_io::write_folder(folder, &files, &inputs)?;
                saved = files.iter().map(|file| file.0).collect();
            }
            Ok((outcome.analysis, saved))
        })??;
        drop(bar);

        let printed = if self.run.json {
            output::print_json(&analysis)
        } else {
            output::print(&text::summary(&analysis, &output::text_style()))
        };
        analysis.warnings.iter().for_each(|warning| output::warn(warning));
        if let Some(folder) = &self.out {
            output::note(&format!("Wrote {} to {}", listed(&saved, saved.len()), folder.display()));
        }
        printed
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
