//! The summary of an analysis for a terminal.

mod printable;
mod style;

pub use printable::printable;
pub use style::Style;
