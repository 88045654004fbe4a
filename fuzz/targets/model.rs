//! `model.json`: one that opens must save as it was, and label rows or refuse them.
#![no_main]

use centromap::model::Model;
use centromap::prepare::{Encoding, Feature};
use centromap::table::{Column, Table};
use centromap_io::{AssignmentsCsv, read_model_bytes};

fn column(feature: &Feature) -> Column {
    match &feature.encoding {
        Encoding::Number { summary, .. } => {
            Column::numbers(&feature.name, vec![summary.min, summary.max, 0.0, 1.0, 7.5, f64::NAN])
        }
        Encoding::Category { levels, .. } => {
            Column::text(&feature.name, (0..6).map(|row| levels.get(row)).collect())
        }
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(model) = read_model_bytes("model.json", bytes) else { return };
    assert_eq!(Model::from_json(&model.to_json()).as_ref(), Ok(&model));
    centromap_fuzz::run(|| {
        let table = Table::new(model.recipe.features.iter().map(column).collect()).unwrap();
        if let Ok(scored) = model.assign(&table, &()) {
            assert_eq!(scored.rows.len(), table.rows());
            assert!(AssignmentsCsv::new(&model).lines(&table, &scored.rows).ends_with(b"\n"));
        }
    });
});
