//! Progress reports and cancelling, so that the library itself never prints.

use crate::{Error, Result};

/// How far a job has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Progress {
    /// What is being done, such as "clustering".
    pub stage: &'static str,
    /// Steps finished in this stage.
    pub done: usize,
    /// The most steps that the stage can take, or 0 where that is unknown.
    pub total: usize,
}

/// Watches a long job. It may be called from any thread. `&()` watches nothing.
pub trait Monitor: Sync {
    /// Hears how far the job has come.
    fn report(&self, _progress: Progress) {}

    /// Polled often, so keep it cheap. Once true, the job ends with [`Error::Cancelled`].
    fn cancelled(&self) -> bool {
        false
    }

    /// Fails if the job has been cancelled.
    fn check(&self) -> Result<()> {
        if self.cancelled() { Err(Error::Cancelled) } else { Ok(()) }
    }

    /// Reports a step, and fails if the job has been cancelled.
    fn step(&self, stage: &'static str, done: usize, total: usize) -> Result<()> {
        self.report(Progress { stage, done, total });
        self.check()
    }
}

impl Monitor for () {}

/// Passes on cancelling but not progress: for the inner steps of a job that reports its own.
#[derive(Clone, Copy)]
pub struct Quietly<'a>(pub &'a dyn Monitor);

impl Monitor for Quietly<'_> {
    fn cancelled(&self) -> bool {
        self.0.cancelled()
    }
}
