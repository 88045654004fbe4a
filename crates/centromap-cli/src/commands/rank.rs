//! `centromap rank`: the four feature scores of each column.

use std::path::PathBuf;

use anyhow::{Context, Result};
use centromap::threads;
use centromap::weights::rank;
use centromap_report::experiment::ranking_text;

use crate::arguments::{self, Columns, Reading, Run};
use crate::output;
use crate::progress::Bar;

#[derive(clap::Args)]
#[command(mut_args(reword))]
pub struct Args {
    /// The table, or - for standard input
    file: PathBuf,
    #[command(flatten)]
    columns: Columns,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    run: Run,
}

/// Fits the help of the shared arguments to this command.
fn reword(arg: clap::Arg) -> clap::Arg {
    match arg.get_id().as_str() {
        "use_columns" => arg.help("Score only these columns, separated by commas"),
        "categories" => arg.hide(true),
        _ => arg,
    }
}

pub fn run(args: Args) -> Result<()> {
    let mut options = arguments::options(&[&args.columns, &args.run])?;
    let bar = Bar::new();
    let table = args.reading.read(&args.file, None, &mut options, &bar)?;
    let ranking = threads::run(options.threads, || rank(&table, &options, &bar))?
        .with_context(|| table.name.clone())?;
    drop(bar);
    ranking.warnings.iter().for_each(|warning| output::warn(warning));
    output::print_result(&ranking, args.run.json, ranking_text)
}
