//! Cutting work into tasks. The cuts depend on the data's shape alone, never on the thread count.

use std::ops::Range;

use rayon::prelude::*;

use crate::{Monitor, Result};

/// About how many processor cycles a task should take, to be worth handing to another thread.
const CYCLES_PER_TASK: usize = 50_000;

/// This many tasks are done sooner on one thread than by waking another.
pub(super) const FEW_TASKS: usize = 3;

/// How many items of `cycles` each make a task.
pub(super) fn items_per_task(cycles: usize) -> usize {
    CYCLES_PER_TASK.div_ceil(cycles.max(1))
}

/// `0..length` in pieces of `size`.
pub(super) fn ranges(length: usize, size: usize) -> impl Iterator<Item = Range<usize>> {
    (0..length).step_by(size).map(move |start| start..length.min(start + size))
}

/// Runs the tasks, each with some reusable working space, and returns their results in order.
pub(super) fn run<T: Send, W, R: Send>(
    tasks: impl IntoIterator<Item = T>,
    monitor: &dyn Monitor,
    workspace: impl Fn() -> W + Sync + Send,
    work: impl Fn(&mut W, T) -> R + Sync + Send,
) -> Result<Vec<R>> {
    let tasks: Vec<T> = tasks.into_iter().collect();
    let work = |workspace: &mut W, task| monitor.check().map(|()| work(workspace, task));
    if tasks.len() <= FEW_TASKS {
        let mut workspace = workspace();
        return tasks.into_iter().map(|task| work(&mut workspace, task)).collect();
    }
    tasks.into_par_iter().map_init(workspace, work).collect()
}
