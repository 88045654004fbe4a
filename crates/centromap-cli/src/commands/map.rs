//! `centromap map`

use std::path::PathBuf;

use centromap::analysis::map;

use super::results::Shared;

#[derive(clap::Args)]
#[command(
    after_help = "Unless told otherwise, centroids are not scaled, and labelled rows are scaled by minmax."
)]
pub struct Args {
    /// A table with one centroid in each row or, with --labels, one data row
    file: PathBuf,
    /// The column that holds each row's cluster, whatever made it
    #[arg(long, value_name = "COL", help_heading = "Columns")]
    labels: Option<String>,
    #[command(flatten)]
    shared: Shared,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    args.shared.deliver(&args.file, None, args.shared.options(&[])?, |table, options, monitor| {
        map(table, args.labels.as_deref(), options, monitor)
    })
}
