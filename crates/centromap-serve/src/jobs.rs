//! Long work, answered as lines of JSON: any number of `progress`, and then `result` or `error`.
//!
//! A job lasts only as long as its request, so to cancel one is to drop the connection.

use std::convert::Infallible;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use axum::body::Body;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use centromap::{Monitor, Progress, Result, threads};
use serde_json::{Value, json};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::task::{JoinHandle, spawn_blocking};

use crate::shelf::lock;

const MOST_RUNNING: usize = 2;
const MOST_WAITING: usize = 8;
const PROGRESS_EVERY: Duration = Duration::from_millis(100);

/// Why a request was not even started.
pub type Refusal = (StatusCode, &'static str);

pub struct Jobs {
    threads: Option<usize>,
    running: Arc<Semaphore>,
    waiting: Semaphore,
}

/// The right to run one job.
pub struct Turn {
    threads: Option<usize>,
    _permit: OwnedSemaphorePermit,
}

impl Jobs {
    pub fn new(threads: Option<usize>) -> Self {
        let running = Arc::new(Semaphore::new(MOST_RUNNING));
        Self { threads, running, waiting: Semaphore::new(MOST_WAITING) }
    }

    /// Waits for a turn, unless too many are waiting already.
    pub async fn turn(&self) -> Result<Turn, Refusal> {
        let busy = (StatusCode::TOO_MANY_REQUESTS, "too many jobs are waiting; try again soon");
        let _place = self.waiting.try_acquire().or(Err(busy))?;
        let _permit = self.running.clone().acquire_owned().await.or(Err(busy))?;
        Ok(Turn { threads: self.threads, _permit })
    }
}

impl Turn {
    /// Starts work off the server's thread. The turn ends when the work does.
    pub fn spawn<T: Send + 'static>(
        self,
        work: impl FnOnce() -> Result<T> + Send + 'static,
    ) -> JoinHandle<Result<T>> {
        spawn_blocking(move || {
            let turn = self;
            threads::run(turn.threads, work)?
        })
    }

    /// Starts work, and answers with its progress and its end.
    pub fn stream(
        self,
        work: impl FnOnce(&dyn Monitor) -> Result<Value> + Send + 'static,
    ) -> Response {
        let watch = Arc::new(Watch::default());
        let job = Running { watch: watch.clone(), task: self.spawn(move || work(&*watch)) };
        let lines = futures_util::stream::unfold(Some(job), async |job| {
            let mut job = job?;
            let (event, rest) = match tokio::time::timeout(PROGRESS_EVERY, &mut job.task).await {
                Err(_) => (job.progress(), Some(job)),
                Ok(Ok(Ok(result))) => (json!({ "result": result }), None),
                Ok(Ok(Err(refusal))) => (json!({ "error": refusal.to_string() }), None),
                Ok(Err(panic)) => (json!({ "error": format!("centromap failed: {panic}") }), None),
            };
            Some((Ok::<_, Infallible>(format!("{event}\n")), rest))
        });
        ([(header::CONTENT_TYPE, "application/x-ndjson")], Body::from_stream(lines)).into_response()
    }
}

#[derive(Default)]
struct Watch {
    latest: Mutex<Option<Progress>>,
    cancelled: AtomicBool,
}

impl Monitor for Watch {
    fn report(&self, progress: Progress) {
        *lock(&self.latest) = Some(progress);
    }

    fn cancelled(&self) -> bool {
        self.cancelled.load(Ordering::Relaxed)
    }
}

struct Running {
    watch: Arc<Watch>,
    task: JoinHandle<Result<Value>>,
}

impl Running {
    fn progress(&self) -> Value {
        let start = Progress { stage: "working", done: 0, total: 0 };
        let Progress { stage, done, total } = lock(&self.watch.latest).unwrap_or(start);
        json!({ "progress": { "stage": stage, "done": done, "total": total } })
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.watch.cancelled.store(true, Ordering::Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;

    use super::*;

    #[test]
    fn jobs_are_limited_and_end_with_their_requests() {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        runtime.block_on(async {
            let jobs = Jobs::new(Some(MOST_RUNNING));
            let endless = |monitor: &dyn Monitor| loop {
                monitor.check()?;
                std::thread::sleep(Duration::from_millis(1));
            };
            let mut answers = Vec::new();
            for _ in 0..MOST_RUNNING {
                answers.push(jobs.turn().await.unwrap().stream(endless));
            }
            let mut queue: Vec<_> = (0..MOST_WAITING).map(|_| Box::pin(jobs.turn())).collect();
            assert!(queue.iter_mut().all(|turn| turn.now_or_never().is_none()));
            assert_eq!(jobs.turn().await.err().unwrap().0, StatusCode::TOO_MANY_REQUESTS);

            drop(answers);
            let next = tokio::time::timeout(Duration::from_secs(60), &mut queue[0]).await;
            assert!(next.is_ok_and(|turn| turn.is_ok()));
        });
    }
}
