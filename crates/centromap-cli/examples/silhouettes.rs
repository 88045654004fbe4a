//! Times exact silhouettes, and prints them as JSON: `cargo run --release --example silhouettes
//! FILE`. The file's last column holds the labels, and the others are the features.

use std::time::Instant;

use anyhow::Context;
use centromap::Distance;
use centromap::explain::silhouettes;
use centromap::prepare::{Scale, Selection, prepare};

fn main() -> anyhow::Result<()> {
    let file = std::env::args().nth(1).context("give a file")?;
    let table = centromap_io::read_path(file.as_ref(), &Default::default(), &())?;
    let selection = Selection { class: table.names().last().cloned(), ..Selection::default() };
    let points = prepare(&table, &selection, Some(Scale::None), Distance::Euclidean, &())?.points;
    let labels = table.column(table.width() - 1).cells.to_categories();

    let start = Instant::now();
    let scores = silhouettes(&points, &labels.codes, Distance::Euclidean, &())?;
    println!(
        "{}",
        serde_json::json!({ "seconds": start.elapsed().as_secs_f64(), "scores": scores })
    );
    Ok(())
}
