//! File readers and safe writers for centromap.
//!
//! The format is told from the content: CSV and its kin, ARFF, XLSX, Parquet or NPY, each of
//! them plain or gzipped.
//!
//! ```
//! use centromap_io::{ReadOptions, read_bytes};
//!
//! let file = "Spring sales\nshop;takings\nNorth;1.204,50 €\nSouth;n/a\n";
//! let table = read_bytes("sales.csv", file.as_bytes(), &ReadOptions::default(), &())?;
//! assert_eq!(table.names(), ["shop", "takings"]);
//! assert_eq!(table.column(1).cells.text(0).as_deref(), Some("1204.5"));
//! # Ok::<(), centromap::Error>(())
//! ```

mod arff;
mod cells;
mod csv;
mod expansion;
mod input;
mod npy;
mod options;
mod panics;
mod parquet;
mod read;
mod text;
mod write;
mod xlsx;

pub use cells::{array_table, number_column, text_column};
pub use options::{BadCells, Decimal, Header, ReadOptions};
pub use read::{Batches, read_bytes, read_model, read_model_bytes, read_path};
pub use write::{AssignmentsCsv, OutputFolder, labels_csv};
