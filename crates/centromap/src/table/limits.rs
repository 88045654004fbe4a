//! How large a table may be. The readers check these as they go, before they allocate.

use crate::explain::words::{count, number};
use crate::{Error, Result};

/// The most columns in a table.
pub const MAX_COLUMNS: usize = 1_000_000;
/// The most cells that are held in memory. A memory-mapped array does not count.
const MAX_CELLS: usize = 2_000_000_000;
/// The most cells that categories may be spread into.
pub(crate) const MAX_SPREAD_CELLS: usize = 250_000_000;
/// A column with more distinct texts than this is text, not categories.
pub(crate) const MAX_CATEGORIES: usize = 100_000;
/// The most categories in a column that is clustered on. Each takes a dimension.
pub(crate) const MAX_USED_CATEGORIES: usize = 10_000;
/// The memory that a table must leave for the buffers of whatever reads it.
const SPARE_BYTES: usize = 64 << 20;

/// Refuses more than [`MAX_COLUMNS`].
pub fn check_columns(columns: usize) -> Result<()> {
    if columns > MAX_COLUMNS {
        return Err(Error::Input(format!(
            "there are over {} columns, which is the limit",
            count(MAX_COLUMNS)
        )));
    }
    Ok(())
}

/// Refuses too many columns or cells, or more than there is memory for a copy of.
pub fn check_size(rows: usize, columns: usize) -> Result<()> {
    check_columns(columns)?;
    let cells = rows.saturating_mul(columns);
    let refuse = |why: String| {
        Err(Error::Input(format!("{} rows of {} columns {why}", count(rows), count(columns))))
    };
    if cells > MAX_CELLS {
        return refuse(format!("are over the limit of {} cells", count(MAX_CELLS)));
    }
    // An allocation that fails ends the process, and with it a notebook or the app. One that is
    // only tried costs nothing, since its pages are never touched.
    let (bytes, mut trial) = (cells.saturating_mul(size_of::<f64>()), Vec::<u8>::new());
    if bytes > SPARE_BYTES / 4
        && trial.try_reserve_exact(bytes.saturating_add(SPARE_BYTES)).is_err()
    {
        let gigabytes = number(2.0 * bytes as f64 / 1e9);
        return refuse(format!("need about {gigabytes} GB of memory, which is more than is free"));
    }
    std::hint::black_box(trial);
    Ok(())
}
