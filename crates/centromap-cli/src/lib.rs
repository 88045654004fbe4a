//! The centromap command.
