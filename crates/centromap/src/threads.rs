//! Thread pools that survive `fork`.
//!
//! All parallel work runs on the rayon pool of its caller. Rayon's global pool hangs in a forked
//! child, whose copy of it has no threads, so programs that may fork enter through [`run`].

use std::num::NonZeroUsize;
use std::sync::{Arc, Mutex};

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::{Error, Result};

/// The most threads that can be asked for.
pub const MAX_THREADS: usize = 1024;

/// The pool last used, and the process that started it.
static LAST_POOL: Mutex<Option<(u32, Arc<ThreadPool>)>> = Mutex::new(None);

/// Runs `job` on a pool of `threads` threads, or of one a core. Results never depend on the count.
pub fn run<T: Send>(threads: Option<usize>, job: impl FnOnce() -> T + Send) -> Result<T> {
    Ok(pool(threads)?.install(job))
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
