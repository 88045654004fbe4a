"""What runs on Dask's workers. It spares them the time and memory of importing scikit-learn."""

import multiprocessing
from typing import Any

import dask
import distributed

from centromap._shards import Task, perform


class Held:
    """Holds a task as plain data, which Dask neither calls nor looks into."""

    def __init__(self, task: Task[Any]) -> None:
        self.task = task


def run(held: Held, block: Any, weights: Any, first_row: int, threads: int | None) -> Any:
    """Runs a task on one chunk."""
    return perform(held.task, block, weights, first_row, threads or threads_here())


def threads_here() -> int | None:
    """All tasks in a process share one pool, so it gets just the threads that Dask has there."""
    try:
        return int(distributed.get_worker().state.nthreads)
    except ValueError:
        in_process_pool = multiprocessing.parent_process() is not None
        return 1 if in_process_pool else dask.config.get("num_workers", None)
