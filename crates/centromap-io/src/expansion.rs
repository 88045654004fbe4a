//! Refusing a small file that would fill the memory.

use centromap::{Error, Result};

/// How many times its own size a file may expand to, beyond [`SMALL_ENOUGH_BYTES`].
const MAX_EXPANSION: u64 = 250;
/// Any file may expand to this many bytes.
const SMALL_ENOUGH_BYTES: u64 = 128 << 20;
/// What a fit holds for each row besides its cells, such as its label and distance.
const FLOATS_BESIDE_A_ROW: usize = 3;

/// Refuses `stored` bytes that unpack to too many.
pub(crate) fn check_expansion(stored: u64, expanded: u64) -> Result<()> {
    if expanded > SMALL_ENOUGH_BYTES.max(stored.saturating_mul(MAX_EXPANSION)) {
        return Err(Error::Input(format!(
            "it expands to more than {} MiB and {MAX_EXPANSION} times its size, which is the limit; \
             if it is genuine, save it as plain CSV or NPY",
            SMALL_ENOUGH_BYTES >> 20
        )));
    }
    Ok(())
}

/// Refuses `stored` bytes that make too many cells. However short, a cell takes a float's memory.
pub(crate) fn check_cells(stored: u64, rows: usize, columns: usize) -> Result<()> {
    let floats = rows.saturating_mul(columns.saturating_add(FLOATS_BESIDE_A_ROW));
    check_expansion(stored, floats.saturating_mul(size_of::<f64>()) as u64)
}
