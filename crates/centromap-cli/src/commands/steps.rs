//! `centromap steps`: k-means round by round.

use std::path::PathBuf;

use anyhow::{Context, Result};
use centromap::steps::steps;
use centromap_report::Source;
use centromap_report::experiment::steps_text;
use centromap_report::outputs::{STEPS_FILES, steps_files};

use crate::arguments::{self, Clustering, Columns, Measuring, Reading, Run};
use crate::output;
use crate::progress::Bar;
use crate::saving::Destination;

#[derive(clap::Args)]
#[command(mut_args(reword))]
pub struct Args {
    /// The table, or - for standard input
    file: PathBuf,
    #[command(flatten)]
    clustering: Clustering,
    /// The rows to start from: by id, or by position from 1 where there is no id column [default: k-means++]
    #[arg(long, value_name = "ROWS", value_delimiter = ',', help_heading = "Clustering")]
    start: Vec<String>,
    #[command(flatten)]
    columns: Columns,
    #[command(flatten)]
    measuring: Measuring,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    run: Run,
    /// Write report.html, a page that plays the rounds, into this folder
    #[arg(long, value_name = "DIR", help_heading = "Output")]
    out: Option<PathBuf>,
}

/// Fits the help of the shared arguments to this command.
fn reword(arg: clap::Arg) -> clap::Arg {
    match arg.get_id().as_str() {
        "k" => arg.help("The number of clusters [default: as many as --start names]"),
        "scale" => arg.help("How columns are brought to a common size [default: none]"),
        "effort" => arg.hide(true),
        _ => arg,
    }
}

pub fn run(args: Args) -> Result<()> {
    let mut options =
        arguments::options(&[&args.clustering, &args.columns, &args.measuring, &args.run])?;
    let out = Destination::new(args.out.as_deref(), &STEPS_FILES, &[&args.file])?;
    let bar = Bar::new();
    let table = args.reading.read(&args.file, None, &mut options, &bar)?;
    let steps = steps(&table, &options, &args.start, &bar).with_context(|| table.name.clone())?;
    drop(bar);
    steps.warnings.iter().for_each(|warning| output::warn(warning));
    let saved =
        out.map_or(Ok(()), |out| out.save(&steps_files(&steps, &Source::named(&table.name))));
    saved.and(output::print_result(&steps, args.run.json, steps_text))
}
