//! One file for each command, with its `Args` and its `run`.

mod assign;
mod compare;
mod completions;
mod fit;
mod map;
mod rank;
mod results;
mod serve;
mod steps;

use clap::{Parser, Subcommand};

const EXAMPLES: &str = "\
Examples:
  centromap fit customers.csv                  choose k, cluster, map and explain
  centromap fit customers.csv -k 6 --out run   also write a report, labels and a model
  centromap assign run/model.json next.csv     label new rows

Exit status: 0 done, 1 the input was refused, 2 the call was wrong.";

/// Fast, exact k-means, with cluster maps that keep true distances
#[derive(Parser)]
#[command(name = "centromap", bin_name = "centromap", version, after_help = EXAMPLES, max_term_width = 100)]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Cluster a table, map the clusters and explain them
    Fit(fit::Args),
    /// Label new rows with a saved model, as CSV on standard output
    Assign(assign::Args),
    /// Map given centroids, or with --labels any existing clustering
    Map(map::Args),
    /// Score each column against known classes with four feature scores
    Rank(rank::Args),
    /// Run every mapping method and weighting side by side
    Compare(compare::Args),
    /// Show k-means round by round, as a textbook would
    Steps(steps::Args),
    /// Start the local web app
    Serve(serve::Args),
    /// Print a completion script for a shell
    Completions(completions::Args),
}

impl Cli {
    pub fn run(self) -> anyhow::Result<()> {
        match self.command {
            Command::Fit(args) => fit::run(args),
            Command::Assign(args) => assign::run(args),
            Command::Map(args) => map::run(args),
            Command::Rank(args) => rank::run(args),
            Command::Compare(args) => compare::run(args),
            Command::Steps(args) => steps::run(args),
            Command::Serve(args) => serve::run(args),
            Command::Completions(args) => completions::run(args),
        }
    }
}
