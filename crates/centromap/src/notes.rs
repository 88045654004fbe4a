//! Warnings about the input, which several jobs give.

use crate::explain::words::counted;
use crate::prepare::Prepared;
use crate::table::Table;

/// What the reader did, and the rows that play no part.
pub(crate) fn on_rows(table: &Table, prepared: &Prepared) -> Vec<String> {
    let empty = prepared.rows.left_out();
    let left_out = format!("left out {} with no value in any feature", counted(empty, "row"));
    table.notes.iter().cloned().chain((empty > 0).then_some(left_out)).collect()
}

/// A warning on a class column that is more likely a measurement or an id.
pub(crate) fn on_classes(column: &str, classes: usize, rows: usize) -> Option<String> {
    (classes * 2 > rows).then(|| {
        format!(
            "column {column:?} has {classes} values in {rows} rows; each counts as a class, so the \
             scores say little"
        )
    })
}

/// [`on_rows`] and the filled cells, for a result that has no figure of its own for them.
pub(crate) fn on_cells(table: &Table, prepared: &Prepared) -> Vec<String> {
    let (mut notes, missing) = (on_rows(table, prepared), prepared.filled());
    let filled = format!("filled {} with the column's mean", counted(missing, "missing cell"));
    notes.extend((missing > 0).then_some(filled));
    notes
}
