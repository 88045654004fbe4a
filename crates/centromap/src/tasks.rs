//! Cutting work into tasks. The cuts depend on the data's shape alone, never on the thread count.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Mutex;

use crate::{Monitor, Result, threads};

/// About how many processor cycles a task should take, to be worth handing to another thread.
const CYCLES_PER_TASK: usize = 50_000;

/// This many tasks are done sooner on one thread than by waking another.
const FEW_TASKS: usize = 3;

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
    // A thread gets the same share in every pass, so that it finds those rows in its own caches.
    let (share, mut slots) = (tasks.len().div_ceil(threads), tasks.into_iter().zip(&mut results));
    let queues: Vec<Mutex<VecDeque<_>>> =
        (0..threads).map(|_| Mutex::new(slots.by_ref().take(share).collect())).collect();
    threads::together(threads, |own| {
        let (mut room, mut taken) = (None, Vec::new());
        // Once its own share is done, a thread takes from the far end of the others'.
        for owner in (own..threads).chain(0..own) {
            loop {
                let mut queue = queues[owner].lock().expect("taking tasks cannot panic");
                let (left, stretch) = (queue.len(), queue.len().div_ceil(4));
                taken.extend(queue.drain(if owner == own {
                    0..stretch
                } else {
                    left - stretch..left
                }));
                drop(queue);
                if taken.is_empty() {
                    break;
                }
                for (task, result) in taken.drain(..) {
                    *result = Some(work(room.get_or_insert_with(&workspace), task));
                }
            }
        }
    });
    drop((slots, queues));
    results.into_iter().map(|result| result.expect("the queues are empty")).collect()
}
