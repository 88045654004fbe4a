//! Text, SVG, PNG and HTML views of a centromap analysis.

pub mod experiment;
pub mod outputs;
mod phrases;
mod source;
pub mod text;
pub mod visual;

pub use source::Source;
