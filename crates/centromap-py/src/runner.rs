//! Runs a job with the GIL released, while the caller's thread still hears Ctrl-C.

use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Mutex, OnceLock};
use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};

use centromap::threads::{self, MAX_THREADS};
use centromap::{Monitor, Progress};
use pyo3::prelude::*;

use crate::convert::exception;

/// How often signals are looked for. Each look may have to wait for the GIL.
const SIGNAL_INTERVAL: Duration = Duration::from_millis(100);

/// Runs `job` on `threads` threads; by default on `OMP_NUM_THREADS`, or else on every core.
pub fn run<T: Send>(
    py: Python<'_>,
    threads: Option<usize>,
    job: impl FnOnce(&dyn Monitor) -> centromap::Result<T> + Send,
) -> PyResult<T> {
    let pool = threads::pool(thread_count(threads)).map_err(exception)?;
    let (watch, mut outcome) = (Watch::new(None), None);
    py.detach(|| {
        let (running, ended) = channel::<()>();
        pool.in_place_scope(|scope| {
            scope.spawn(|_| {
                // The channel closes when the job ends, even by a panic.
                let _running = running;
                outcome = Some(job(&watch));
            });
            while ended.recv_timeout(SIGNAL_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                watch.hear_signals();
            }
        });
    });
    watch.finish(outcome.expect("the scope waits for the job"))
}

/// As [`run`], through [`threads::lead`]: sooner, but only for k-means itself.
pub fn lead<T: Send>(
    py: Python<'_>,
    threads: Option<usize>,
    job: impl FnOnce(&dyn Monitor) -> centromap::Result<T> + Send,
) -> PyResult<T> {
    lead_reporting(py, threads, None, job)
}

/// As [`lead`], and calls `listener(stage, done, total)` at every step.
pub fn lead_reporting<T: Send>(
    py: Python<'_>,
    threads: Option<usize>,
    listener: Option<Py<PyAny>>,
    job: impl FnOnce(&dyn Monitor) -> centromap::Result<T> + Send,
) -> PyResult<T> {
    let (threads, watch) = (thread_count(threads), Watch::new(listener));
    let outcome = py.detach(|| threads::lead(threads, || job(&watch))?);
    watch.finish(outcome)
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

/// Cancels the job once a signal handler or the listener raises an exception.
struct Watch {
    listener: Option<Py<PyAny>>,
    caller: ThreadId,
    last_look: Mutex<Instant>,
    raised: OnceLock<PyErr>,
}

impl Watch {
    fn new(listener: Option<Py<PyAny>>) -> Self {
        let (caller, last_look) = (thread::current().id(), Mutex::new(Instant::now()));
        Self { listener, caller, last_look, raised: OnceLock::new() }
    }

    fn hear_signals(&self) {
        self.call(|py| py.check_signals());
    }

    fn call(&self, python: impl FnOnce(Python<'_>) -> PyResult<()>) {
        // A daemon thread cannot attach while the interpreter shuts down.
        if let Some(Err(raised)) = Python::try_attach(python) {
            self.raised.get_or_init(|| raised);
        }
    }

    fn finish<T>(self, outcome: centromap::Result<T>) -> PyResult<T> {
        self.raised.into_inner().map_or_else(|| outcome.map_err(exception), Err)
    }
}

impl Monitor for Watch {
    fn report(&self, Progress { stage, done, total }: Progress) {
        if let Some(listener) = &self.listener {
            self.call(|py| listener.call1(py, (stage, done, total)).map(drop));
        }
    }

    fn cancelled(&self) -> bool {
        if thread::current().id() == self.caller
            && let Ok(mut last_look) = self.last_look.try_lock()
            && last_look.elapsed() >= SIGNAL_INTERVAL
        {
            self.hear_signals();
            *last_look = Instant::now();
        }
        self.raised.get().is_some()
    }
}
