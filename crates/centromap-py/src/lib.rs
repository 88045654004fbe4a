//! The Python bindings of centromap: conversions only. `python/centromap` is the public face.

mod arrays;
mod convert;
mod kmeans;
mod runner;
mod stream;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    #[pymodule_export]
    use crate::kmeans::{Settings, distances, fit, labels, sse};
    #[pymodule_export]
    use crate::stream::Stream;

    #[pymodule_export]
    #[allow(non_upper_case_globals)]
    const __version__: &str = env!("CARGO_PKG_VERSION");
}
