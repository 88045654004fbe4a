//! `centromap serve`: the local web app.

use std::io::ErrorKind;

use anyhow::{Context, Result};
use centromap_serve::Server;

use crate::output;

const DEFAULT_PORT: u16 = 8642;

#[derive(clap::Args)]
pub struct Args {
    /// The port on 127.0.0.1; 0 takes any free one [default: 8642, or any if that is taken]
    #[arg(long, value_name = "N")]
    port: Option<u16>,

    /// The number of threads [default: all cores]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
}

pub fn run(args: Args) -> Result<()> {
    centromap::threads::pool(args.threads)?;
    let port = args.port.unwrap_or(DEFAULT_PORT);
    let server = match Server::bind(port) {
        Err(cause) if cause.kind() == ErrorKind::AddrInUse && args.port.is_none() => {
            Server::bind(0)
        }
        bound => bound,
    }
    .with_context(|| format!("cannot listen on port {port}"))?;
    output::print(&format!("http://{}/\n", server.address()?))?;
    output::note("Open that address in a browser. Ctrl-C stops the app.");
    Ok(server.run(args.threads)?)
}
