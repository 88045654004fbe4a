//! Cutting work into tasks. The cuts depend on the data's shape alone, never on the thread count.

use std::ops::Range;
use std::sync::Mutex;

use crate::{Monitor, Result, threads};

/// About how many processor cycles a task should take, to be worth handing to another thread.
const CYCLES_PER_TASK: usize = 50_000;

/// This many tasks are done sooner on one thread than by waking another.
pub(crate) const FEW_TASKS: usize = 3;

/// How many items of `cycles` each make a task.
pub(crate) fn items_per_task(cycles: usize) -> usize {
    CYCLES_PER_TASK.div_ceil(cycles.max(1))
}

/// `0..length` in pieces of `size`.
pub(crate) fn ranges(length: usize, size: usize) -> impl Iterator<Item = Range<usize>> {
    (0..length).step_by(size).map(move |start| start..length.min(start + size))
}

/// Runs the tasks, each with some reusable working space, and returns their results in order.
pub(crate) fn run<T: Send, W, R: Send>(
    tasks: impl IntoIterator<Item = T>,
    monitor: &dyn Monitor,
    workspace: impl Fn() -> W + Sync,
    work: impl Fn(&mut W, T) -> R + Sync,
) -> Result<Vec<R>> {
    let tasks: Vec<T> = tasks.into_iter().collect();
    let threads = tasks.len().div_ceil(FEW_TASKS);
    run_on(threads, tasks, monitor, workspace, work)
}

/// As [`run`], on up to `threads` threads however few the tasks are.
pub(crate) fn run_on<T: Send, W, R: Send>(
    threads: usize,
    tasks: Vec<T>,
    monitor: &dyn Monitor,
    workspace: impl Fn() -> W + Sync,
    work: impl Fn(&mut W, T) -> R + Sync,
) -> Result<Vec<R>> {
    let work = |workspace: &mut W, task| monitor.check().map(|()| work(workspace, task));
    let threads = if threads > 1 { threads.min(threads::count()) } else { 1 };
    if threads == 1 {
        let mut workspace = workspace();
        return tasks.into_iter().map(|task| work(&mut workspace, task)).collect();
    }
    let mut results: Vec<Option<Result<R>>> = tasks.iter().map(|_| None).collect();
    let queue = Mutex::new(tasks.into_iter().zip(&mut results));
    threads::together(threads - 1, || {
        let (mut room, mut taken) = (None, Vec::new());
        loop {
            // Long stretches first, which read memory in order; short ones last, which end together.
            let mut queue = queue.lock().expect("taking tasks cannot panic");
            let stretch = queue.len().div_ceil(4 * threads);
            taken.extend(queue.by_ref().take(stretch));
            drop(queue);
            if taken.is_empty() {
                return;
            }
            for (task, result) in taken.drain(..) {
                *result = Some(work(room.get_or_insert_with(&workspace), task));
            }
        }
    });
    drop(queue);
    results.into_iter().map(|result| result.expect("the queue is empty")).collect()
}
