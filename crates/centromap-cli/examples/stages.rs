//! Times each stage of a fit, with a `Monitor`: `cargo run --release --example stages FILE [K]`.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::time::Instant;

use anyhow::Context;
use centromap::options::Options;
use centromap::{Monitor, Progress, analysis::analyze};

/// Each stage with the moment at which it began.
struct Stopwatch(Mutex<Vec<(&'static str, Instant)>>);

impl Monitor for Stopwatch {
    fn report(&self, progress: Progress) {
        let mut stages = self.0.lock().expect("no holder panics");
        if stages.last().is_none_or(|last| last.0 != progress.stage) {
            stages.push((progress.stage, Instant::now()));
        }
    }
}

fn main() -> anyhow::Result<()> {
    let mut arguments = std::env::args().skip(1);
    let file = arguments.next().context("give a file, and optionally k")?;
    let options =
        Options { k: arguments.next().map(|k| k.parse()).transpose()?, ..Options::default() };

    let watch = Stopwatch(Mutex::new(vec![("reading", Instant::now())]));
    let table = centromap_io::read_path(file.as_ref(), &Default::default(), &watch)?;
    analyze(&table, &options, None, &watch)?;
    watch.step("done", 0, 0)?;

    let mut seconds = BTreeMap::new();
    for pair in watch.0.into_inner()?.windows(2) {
        *seconds.entry(pair[0].0).or_insert(0.0) += (pair[1].1 - pair[0].1).as_secs_f64();
    }
    println!("{}", serde_json::to_string_pretty(&seconds)?);
    Ok(())
}
