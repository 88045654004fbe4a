//! `centromap assign`

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use centromap::explain::words::counted;
use centromap::model::{Finding, Model};
use centromap::threads;
use centromap_io::{AssignmentsCsv, Batches};

use crate::arguments::Reading;
use crate::output;
use crate::progress::Bar;

#[derive(clap::Args)]
#[command(
    after_help = "Prints CSV with a line for each row: its id columns, cluster, cluster_name, \
                        distance, runner_up and outlier. Columns are matched by name."
)]
pub struct Args {
    /// The model.json that `fit --out` wrote
    model: PathBuf,
    /// The rows to label, in any format that fit reads, or - for standard input
    file: PathBuf,
    /// Exit with status 1 if the rows do not look like those that were fitted
    #[arg(long)]
    strict: bool,
    /// The number of threads [default: all cores]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
    #[command(flatten)]
    reading: Reading,
}

pub fn run(args: Args) -> Result<()> {
    let model = centromap_io::read_model(&args.model)?;
    let (notes, findings) = threads::run(args.threads, || label(&args, &model))??;
    notes.iter().for_each(|note| output::note(note));
    findings.iter().for_each(|finding| output::warn(&finding.message));
    ensure!(
        findings.is_empty() || !args.strict,
        "the rows do not look like those that were fitted, and --strict was given"
    );
    Ok(())
}

/// Prints the labels batch by batch. Gives the notes on the file, and the findings.
fn label(args: &Args, model: &Model) -> Result<(Vec<String>, Vec<Finding>)> {
    let options = args.reading.options().for_model(model);
    let mut batches = Batches::open(&args.file, &options)?;
    let (mut scorer, mut csv) = (model.scorer()?, AssignmentsCsv::new(model));
    // Labels that scroll by on a terminal are progress enough.
    let bar = (!console::Term::stdout().is_term()).then(Bar::new);
    let (mut notes, mut unlabelled) = (Vec::new(), 0);
    while let Some(table) = batches.next().transpose()? {
        let rows = scorer.assign(&table, &()).with_context(|| table.name.clone())?;
        let lines = csv.lines(&table, &rows);
        output::write(|out| out.write_all(&lines))?;
        unlabelled += rows.iter().filter(|row| row.is_none()).count();
        notes.extend(table.notes);
        if let Some(bar) = &bar {
            batches.report("labelling", bar)?;
        }
    }
    if unlabelled > 0 {
        notes.push(format!(
            "left {} unlabelled, for want of any usable feature",
            counted(unlabelled, "row")
        ));
    }
    Ok((notes, scorer.findings()))
}
