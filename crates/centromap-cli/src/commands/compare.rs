//! `centromap compare`: the paper's experiment.

use std::path::{Path, PathBuf};

use anyhow::Result;
use centromap::compare::{Plan, compare};
use centromap::layout::Method;
use centromap_report::experiment::comparison_text;
use centromap_report::outputs::{COMPARE_FILES, compare_files};

use crate::arguments::{self, Clustering, Columns, Mapping, Measuring, Reading, Run, choice};
use crate::output;
use crate::progress::Bar;
use crate::saving::Destination;

#[derive(clap::Args)]
#[command(mut_args(reword))]
pub struct Args {
    /// The tables
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Run only these methods, separated by commas [default: all]
    #[arg(long, value_delimiter = ',', value_parser = choice::<Method>(), conflicts_with = "method")]
    methods: Vec<Method>,
    /// Run only the paper's eight methods
    #[arg(long, conflicts_with_all = ["method", "methods"])]
    paper: bool,
    /// How many seeds to average over
    #[arg(long, value_name = "N", default_value_t = Plan::default().runs)]
    runs: usize,
    #[command(flatten)]
    clustering: Clustering,
    #[command(flatten)]
    columns: Columns,
    #[command(flatten)]
    measuring: Measuring,
    #[command(flatten)]
    mapping: Mapping,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    run: Run,
    /// Write report.html, with the maps side by side, and the figures dbm2.svg and sse.svg into this folder
    #[arg(long, value_name = "DIR", help_heading = "Output")]
    out: Option<PathBuf>,
}

impl Args {
    fn plan(&self) -> Plan {
        let methods = match self.mapping.method {
            Some(method) => vec![method],
            None if self.paper => Method::PAPER.to_vec(),
            None if self.methods.is_empty() => Plan::default().methods,
            None => self.methods.clone(),
        };
        Plan { methods, runs: self.runs }
    }

    /// A file's name without its format, or its whole path where another file shares that name.
    fn name_of(&self, file: &Path) -> String {
        let short = |file: &Path| {
            let unzipped = file.extension().filter(|&ending| ending == "gz").and(file.file_stem());
            unzipped.map_or(file, Path::new).file_stem().unwrap_or_default().to_owned()
        };
        let shared = self.files.iter().filter(|other| short(other) == short(file)).count() > 1;
        if shared { file.display().to_string() } else { short(file).display().to_string() }
    }
}

/// Fits the help of the shared arguments to this command.
fn reword(arg: clap::Arg) -> clap::Arg {
    match arg.get_id().as_str() {
        "k" => arg.help("The number of clusters [default: each file's number of classes]"),
        "effort" => {
            arg.help("How hard to look for the best clusters [default: plain, as in the paper]")
        }
        "categories" => arg.help("Whether categories shape the clusters [default: use]"),
        "weights" => arg.help("Weight the methods that have no weights of their own by this score"),
        "method" => arg.hide(true),
        _ => arg,
    }
}

pub fn run(args: Args) -> Result<()> {
    let mut options = arguments::options(&[
        &args.clustering,
        &args.columns,
        &args.measuring,
        &args.mapping,
        &args.run,
    ])?;
    let inputs: Vec<&Path> = args.files.iter().map(PathBuf::as_path).collect();
    let out = Destination::new(args.out.as_deref(), &COMPARE_FILES, &inputs)?;
    let bar = Bar::new();
    let mut tables = Vec::new();
    for file in &inputs {
        let mut table = args.reading.read(file, None, &mut options, &bar)?;
        table.name = args.name_of(file);
        tables.push(table);
    }
    let comparison = compare(&tables, &options, &args.plan(), &bar)?;
    drop(bar);
    for dataset in &comparison.datasets {
        for warning in &dataset.warnings {
            output::warn(&format!("{}: {warning}", dataset.name));
        }
    }
    let saved = out.map_or(Ok(()), |out| out.save(&compare_files(&comparison)));
    saved.and(output::print_result(&comparison, args.run.json, comparison_text))
}
