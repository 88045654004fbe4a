//! Thread pools that survive `fork`.
//!
//! All parallel work runs on the rayon pool of its caller. Rayon's global pool hangs in a forked
//! child, whose copy of it has no threads, so programs that may fork enter through [`run`] or
//! [`lead`].

use std::cell::RefCell;
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use rayon::{Scope, ThreadPool, ThreadPoolBuilder};

use crate::{Error, Result};

/// The most threads that can be asked for.
pub const MAX_THREADS: usize = 1024;

/// The pool last used, and the process that started it.
static LAST_POOL: Mutex<Option<(u32, Arc<ThreadPool>)>> = Mutex::new(None);

/// Falling asleep and being woken takes about this long, so a shorter wait is spent awake.
const SHORT_WAIT: Duration = Duration::from_micros(50);

thread_local! {
    /// The pool that helps this thread, while it leads a job.
    static HELPERS: RefCell<Option<Arc<ThreadPool>>> = const { RefCell::new(None) };
}

/// Runs `job` on a pool of `threads` threads, or of one a core. Results never depend on the count.
pub fn run<T: Send>(threads: Option<usize>, job: impl FnOnce() -> T + Send) -> Result<T> {
    Ok(pool(threads)?.install(job))
}

/// As [`run`], but `job` stays on this thread and the pool only helps, which saves a small job
/// most of its time. It is for [`kmeans`](crate::kmeans) and [`stream`](crate::stream) alone: other
/// modules would reach rayon's global pool.
pub fn lead<T>(threads: Option<usize>, job: impl FnOnce() -> T) -> Result<T> {
    struct Restore(Option<Arc<ThreadPool>>);
    impl Drop for Restore {
        fn drop(&mut self) {
            HELPERS.set(self.0.take());
        }
    }
    let _restore = Restore(HELPERS.replace(Some(pool(threads)?)));
    Ok(job())
}

/// How many threads [`together`] can put to work.
pub(crate) fn count() -> usize {
    HELPERS.with_borrow(|helpers| match helpers {
        // Other callers that hold the pool take a core each. The last handle is `LAST_POOL`'s.
        Some(pool) => {
            let others = Arc::strong_count(pool).saturating_sub(2);
            pool.current_num_threads().saturating_sub(others).max(1)
        }
        None => rayon::current_num_threads(),
    })
}

/// Runs `work(0)` on this thread, and `work(1)` to `work(threads − 1)` on others at the same time.
pub(crate) fn together(threads: usize, work: impl Fn(usize) + Sync) {
    fn share<'a>(
        scope: &Scope<'a>,
        threads: usize,
        work: &'a (impl Fn(usize) + Sync),
        working: &'a AtomicUsize,
    ) {
        for helper in 1..threads {
            scope.spawn(move |_| {
                working.fetch_add(1, Ordering::Relaxed);
                work(helper);
                working.fetch_sub(1, Ordering::Relaxed);
            });
        }
        work(0);
        // The scope puts a thread from outside the pool to sleep. That suits only a helper that has
        // not begun: on a busy machine, it may be waiting for this very core.
        if rayon::current_thread_index().is_none() {
            let finished = Instant::now();
            while working.load(Ordering::Relaxed) > 0 && finished.elapsed() < SHORT_WAIT {
                std::hint::spin_loop();
            }
        }
    }
    let working = AtomicUsize::new(0);
    match HELPERS.with_borrow(Clone::clone) {
        Some(pool) => pool.in_place_scope(|scope| share(scope, threads, &work, &working)),
        None => rayon::in_place_scope(|scope| share(scope, threads, &work, &working)),
    }
}

/// This process's pool of `threads` threads, or of one a core.
pub fn pool(threads: Option<usize>) -> Result<Arc<ThreadPool>> {
    let threads = threads.unwrap_or_else(cores);
    if !(1..=MAX_THREADS).contains(&threads) {
        return Err(Error::Usage(format!(
            "threads must be from 1 to {MAX_THREADS}, not {threads}"
        )));
    }
    // A lock held during a fork is never released in the child, so never wait for it.
    let Ok(mut last) = LAST_POOL.try_lock() else { return start(threads) };
    let process = std::process::id();
    let pool = match last.take() {
        Some((owner, pool)) if owner != process => {
            // Dropping it would signal threads that only the parent has.
            std::mem::forget(pool);
            start(threads)?
        }
        Some((_, pool)) if pool.current_num_threads() == threads => pool,
        _ => start(threads)?,
    };
    *last = Some((process, pool.clone()));
    Ok(pool)
}

/// Asked once, since the answer costs several file reads on Linux.
fn cores() -> usize {
    static CORES: std::sync::OnceLock<usize> = std::sync::OnceLock::new();
    *CORES.get_or_init(|| {
        std::thread::available_parallelism().map_or(1, NonZeroUsize::get).min(MAX_THREADS)
    })
}

fn start(threads: usize) -> Result<Arc<ThreadPool>> {
    let pool = ThreadPoolBuilder::new().num_threads(threads).build();
    pool.map(Arc::new)
        .map_err(|cause| Error::Usage(format!("cannot start {threads} threads: {cause}")))
}
