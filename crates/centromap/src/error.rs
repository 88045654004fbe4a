//! The ways in which a job can fail.

/// Why a job did not finish. Every message names its cause.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The data cannot be used as it is.
    #[error("{0}")]
    Input(String),
    /// An option is wrong, whatever the data.
    #[error("{0}")]
    Usage(String),
    /// An array holds NaN or infinity.
    #[error("the input contains {} at row {row}, column {column}", if value.is_nan() { "NaN" } else { "infinity" })]
    NotFinite {
        /// The row, from 0.
        row: usize,
        /// The column, from 0.
        column: usize,
        /// What stands there.
        value: f64,
    },
    /// The rows cannot fill k clusters.
    #[error("cannot make {k} clusters from {distinct} distinct {}", if *distinct == 1 { "row" } else { "rows" })]
    TooFewDistinctRows {
        /// How many rows differ from one another.
        distinct: usize,
        /// How many clusters were asked for.
        k: usize,
    },
    /// A [`Monitor`](crate::Monitor) stopped the job.
    #[error("cancelled")]
    Cancelled,
}

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;
