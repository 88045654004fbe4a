//! The Python bindings of centromap.
