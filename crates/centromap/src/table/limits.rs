//! How large a table may be. The readers check these as they go, before they allocate.

use crate::{Error, Result};

/// The most columns in a table.
pub const MAX_COLUMNS: usize = 1_000_000;
/// The most cells that are held in memory. A memory-mapped array does not count.
pub const MAX_CELLS: usize = 2_000_000_000;
/// The most cells that sparse rows or categories may be spread into.
pub const MAX_SPREAD_CELLS: usize = 250_000_000;
/// A column with more distinct texts than this is text, not categories.
pub const MAX_CATEGORIES: usize = 100_000;
/// The most categories in a column that is clustered on. Each takes a dimension.
pub const MAX_USED_CATEGORIES: usize = 10_000;

/// Refuses more than [`MAX_COLUMNS`].
pub fn check_columns(columns: usize) -> Result<()> {
    if columns > MAX_COLUMNS {
        return Err(Error::Input(format!("{columns} columns are over the limit of {MAX_COLUMNS}")));
    }
    Ok(())
}

/// Refuses more than [`MAX_COLUMNS`] or [`MAX_CELLS`].
pub fn check_size(rows: usize, columns: usize) -> Result<()> {
    check_columns(columns)?;
    if rows.saturating_mul(columns) > MAX_CELLS {
        return Err(Error::Input(format!(
            "{rows} rows of {columns} columns are over the limit of {MAX_CELLS} cells"
        )));
    }
    Ok(())
}
