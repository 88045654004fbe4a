//! `centromap fit`

use std::path::PathBuf;

use centromap::analysis::analyze;

use super::results::Shared;
use crate::arguments::Clustering;

#[derive(clap::Args)]
#[command(
    after_help = "Unless told otherwise, k is chosen from 2..20, columns are scaled by minmax \
                        (NPY files are not scaled), and the effort is balanced."
)]
pub struct Args {
    /// A CSV, TSV, ARFF, XLSX, Parquet or NPY file, or - for standard input
    file: PathBuf,
    #[command(flatten)]
    clustering: Clustering,
    /// Keep this model's cluster numbers, names and map positions, and default to its settings
    #[arg(long, value_name = "MODEL", help_heading = "Clustering")]
    like: Option<PathBuf>,
    #[command(flatten)]
    shared: Shared,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let options = args.shared.options(&[&args.clustering])?;
    let like = args.like.as_deref().map(centromap_io::read_model).transpose()?;
    args.shared.deliver(
        &args.file,
        args.like.as_deref().zip(like.as_ref()),
        options,
        |table, options, monitor| analyze(table, options, like.as_ref(), monitor),
    )
}
