"""What runs on Dask's workers. It spares them the time and memory of importing scikit-learn."""

import multiprocessing
from collections.abc import Callable
from functools import reduce
from typing import Any

import dask
import distributed

from centromap._arrays import densify
from centromap._shards import T, Task, perform


class Held:
    """Holds a task as plain data, which Dask neither calls nor looks into."""

    def __init__(self, task: Task[Any]) -> None:
        self.task = task


def run(held: Held, block: Any, weights: Any, first_row: int, threads: int | None) -> Any:
    """Runs a task on one chunk."""
    rows = densify(block) if hasattr(block, "toarray") else block
    return perform(held.task, rows, weights, first_row, threads or threads_here())


def combine(merge: Callable[[T, T], T], *results: T) -> T:
    """Merges the results of some chunks, in their order."""
    return reduce(merge, results)


def threads_here() -> int | None:
    """All tasks in a process share one pool, so it gets just the threads that Dask has there."""
    try:
        return int(distributed.get_worker().state.nthreads)
    except ValueError:
        in_process_pool = multiprocessing.parent_process() is not None
        return 1 if in_process_pool else dask.config.get("num_workers", None)
