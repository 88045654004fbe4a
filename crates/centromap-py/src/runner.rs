//! Runs a job on the thread pool with the GIL released, while the caller's thread hears Ctrl-C.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::time::Duration;

use centromap::threads::{self, MAX_THREADS};
use centromap::{Monitor, Progress};
use pyo3::prelude::*;

use crate::convert::exception;

/// The longest that a signal waits. A finished job wakes its caller at once.
const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);

/// Runs `job` on `threads` threads; by default on `OMP_NUM_THREADS`, or else on every core.
pub fn run<T: Send>(
    py: Python<'_>,
    threads: Option<usize>,
    job: impl FnOnce(&dyn Monitor) -> centromap::Result<T> + Send,
) -> PyResult<T> {
    run_reporting(py, threads, None, job)
}

/// As [`run`], and calls `listener(stage, done, total)` on the caller's thread at every step.
pub fn run_reporting<T: Send>(
    py: Python<'_>,
    threads: Option<usize>,
    listener: Option<Py<PyAny>>,
    job: impl FnOnce(&dyn Monitor) -> centromap::Result<T> + Send,
) -> PyResult<T> {
    let pool = threads::pool(thread_count(threads)).map_err(exception)?;
    let (cancelled, mut outcome) = (AtomicBool::new(false), None);
    py.detach(|| {
        let (sender, steps) = channel();
        let watch = Watch { cancelled: &cancelled, steps: sender, heard: listener.is_some() };
        let outcome = &mut outcome;
        pool.in_place_scope(|scope| {
            // The job owns the sender, so the channel closes when it ends, even by a panic.
            scope.spawn(move |_| *outcome = Some(job(&watch)));
            loop {
                let step = match steps.recv_timeout(SIGNAL_INTERVAL) {
                    Err(RecvTimeoutError::Disconnected) => return PyResult::Ok(()),
                    step => step.ok(),
                };
                // A daemon thread cannot attach while the interpreter shuts down.
                Python::try_attach(|py| attend(py, listener.as_ref().zip(step)))
                    .unwrap_or(Ok(()))
                    .inspect_err(|_| cancelled.store(true, Ordering::Relaxed))?;
            }
        })
    })?;
    outcome.expect("the scope waits for the job").map_err(exception)
}

fn attend(py: Python<'_>, news: Option<(&Py<PyAny>, Progress)>) -> PyResult<()> {
    if let Some((listener, step)) = news {
        listener.call1(py, (step.stage, step.done, step.total))?;
    }
    py.check_signals()
}

/// The count that was asked for, or else `OMP_NUM_THREADS`, which joblib sets in its workers.
pub fn thread_count(asked: Option<usize>) -> Option<usize> {
    asked.or_else(openmp_threads)
}

/// The variable may list a count for each level of nesting; the first is the outermost.
fn openmp_threads() -> Option<usize> {
    let counts = std::env::var("OMP_NUM_THREADS").ok()?;
    let count: usize = counts.split(',').next()?.trim().parse().ok()?;
    (count > 0).then_some(count.min(MAX_THREADS))
}

struct Watch<'a> {
    cancelled: &'a AtomicBool,
    steps: Sender<Progress>,
    heard: bool,
}

impl Monitor for Watch<'_> {
    fn report(&self, progress: Progress) {
        if self.heard {
            // It fails only once the caller has cancelled.
            self.steps.send(progress).ok();
        }
    }

    fn cancelled(&self) -> bool {
        self.cancelled.load(Ordering::Relaxed)
    }
}
