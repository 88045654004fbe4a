//! Errors, choices and JSON, between Rust's types and Python's.

use std::str::FromStr;

use centromap::Error;
use pyo3::exceptions::{PyKeyboardInterrupt, PyValueError};
use pyo3::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;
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

/// JSON carries options, results and pickles across, so that serde's types define them once.
pub fn to_json(value: &impl Serialize) -> PyResult<String> {
    serde_json::to_string(value).map_err(|cause| PyValueError::new_err(cause.to_string()))
}

/// The other way.
pub fn from_json<T: DeserializeOwned>(json: &str) -> PyResult<T> {
    let mut reader = serde_json::Deserializer::from_str(json);
    serde_path_to_error::deserialize(&mut reader).map_err(|error| {
        // Users never see this JSON, so name the option and not its line.
        let (option, cause) = (error.path(), error.inner().to_string());
        let cause = cause.rsplit_once(" at line ").map_or(cause.as_str(), |(cause, _)| cause);
        PyValueError::new_err(format!("{option}: {cause}"))
    })
}
