//! Views of the paper's experiment: its tables and figures, feature rankings and worked steps.

mod bars;
mod comparison;
mod figures;
mod ranking;
mod steps;
mod table;

pub use comparison::comparison_text;
pub(crate) use comparison::tables;
pub(crate) use figures::{dbm2_svg, sse_svg};
pub use ranking::ranking_text;
pub use steps::steps_text;
use table::TextTable;
