//! Text, SVG, PNG and HTML views of a centromap analysis.

pub mod experiment;
pub mod text;
pub mod visual;
