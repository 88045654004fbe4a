//! What every reader owes any bytes: a table that can be used, or a refusal.

use std::sync::Once;

use centromap::Distance;
use centromap::prepare::{Selection, prepare};
use centromap::table::Table;
use centromap_io::{ReadOptions, labels_csv, read_bytes};

/// Runs a case on this thread alone, which is quicker and covers the same code each time.
pub fn run(case: impl FnOnce()) {
    static POOL: Once = Once::new();
    POOL.call_once(|| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread();
        pool.build_global().expect("there is no pool yet");
    });
    case();
}

/// Reads a file, makes points of it and writes labels beside its ids.
pub fn read(name: &str, bytes: &[u8], options: &ReadOptions) {
    run(|| read_bytes(name, bytes, options, &()).iter().for_each(use_table));
}

fn use_table(table: &Table) {
    let Ok(prepared) = prepare(table, &Selection::default(), None, Distance::Euclidean, &()) else {
        return;
    };
    assert_eq!(prepared.points.rows() + prepared.rows.left_out(), table.rows());
    assert!(prepared.filled() <= prepared.points.rows() * prepared.features.len());
    let labels = prepared.rows.spread(&vec![0; prepared.points.rows()]);
    let csv = labels_csv(table, &prepared.recipe.ids, &labels, &["all".into()]);
    assert!(csv.iter().filter(|&&byte| byte == b'\n').count() > table.rows());
}
