//! Errors and choices, between Rust's types and Python's.

use std::str::FromStr;

use centromap::Error;
use pyo3::exceptions::{PyKeyboardInterrupt, PyValueError};
use pyo3::prelude::*;
use strum::VariantNames;

/// The exception that Python users expect for `error`.
pub fn exception(error: Error) -> PyErr {
    match error {
        Error::Cancelled => PyKeyboardInterrupt::new_err(()),
        refusal => PyValueError::new_err(refusal.to_string()),
    }
}

/// The variant that `value` names, or an error that lists the choices for `parameter`.
pub fn choice<T: FromStr + VariantNames>(parameter: &str, value: &Bound<PyAny>) -> PyResult<T> {
    value.extract::<&str>().ok().and_then(|name| name.parse().ok()).ok_or_else(|| {
        let choices = T::VARIANTS.join("', '");
        PyValueError::new_err(format!("{parameter} must be one of '{choices}', not {value:?}"))
    })
}
