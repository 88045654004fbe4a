"""Rows that are read a shard at a time: how a pass is put to them, and memory maps as shards."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from functools import partial, reduce
from typing import Any, NamedTuple, TypeAlias, TypeVar

import numpy as np
from numpy.typing import DTypeLike, NDArray

from centromap import _native
from centromap._arrays import Floats, Rows, as_rows, as_weights, is_plain

T = TypeVar("T")
# Takes a shard's rows, their weights, the number of its first row, and a thread count.
Task: TypeAlias = Callable[[Rows, Floats | None, int, int | None], T]

# The values of a memory map that are converted at a time.
SLICE_VALUES = 2**23


class Survey(NamedTuple):
    """What the first pass finds: each shard's extents and its part of the sample."""

    extents: list[bytes]
    rows: list[Rows]
    weights: list[Floats]


class Shards(ABC):
    """Rows, with their weights, that cannot be borrowed as one array."""

    shape: tuple[int, int]
    dtype: np.dtype[Any]
    template: Any
    """An empty table with the same columns."""

    @abstractmethod
    def fold(self, task: Task[T], merge: Callable[[T, T], T]) -> T:
        """One pass: the merged results of `task` on every shard that has rows."""

    @abstractmethod
    def stack(self, task: Task[NDArray[Any]], dtype: DTypeLike, *row_shape: int) -> Any:
        """The results of `task`, which gives one entry for each row, as one array."""

    def survey(self, k: int, seed: int) -> Survey:
        """The first pass."""
        return self.fold(partial(_survey, total_rows=self.shape[0], k=k, seed=seed), _join)

    def ask(self, question: bytes) -> bytes:
        """The pass of one round."""
        return self.fold(partial(_native.answer, question=question), _native.merge)


def perform(task: Task[T], block: Any, weights: Any, first_row: int, threads: int | None) -> T:
    """Runs a task on one shard, and makes a refusal count rows from the start of the whole."""
    rows = as_rows(block)
    try:
        return task(rows, as_weights(weights, len(rows)), first_row, threads)
    except ValueError as refusal:
        if not (bad := ~np.isfinite(rows)).any():
            raise ValueError(f"in the rows from {first_row} on: {refusal}") from None
    row, column = np.unravel_index(bad.argmax(), rows.shape)
    value = "NaN" if np.isnan(rows[row, column]) else "infinity"
    raise ValueError(f"the input contains {value} at row {first_row + row}, column {column}")


class Slices(Shards):
    """A memory map whose type or order Rust cannot read, converted a slice at a time."""

    def __init__(self, array: NDArray[Any], weights: Any, threads: int | None) -> None:
        self._array, self._threads = array, threads
        self._weights = as_weights(weights, len(array))
        self.template = as_rows(array[:0])
        self.shape, self.dtype = (len(array), array.shape[1]), self.template.dtype

    @staticmethod
    def suit(data: Any) -> bool:
        """Whether converting `data` at once would load a large file whole."""
        large = isinstance(data, np.memmap) and data.ndim == 2 and data.size > SLICE_VALUES
        return large and not is_plain(data)

    def fold(self, task: Task[T], merge: Callable[[T, T], T]) -> T:
        return reduce(merge, (result for _, result in self._results(task)))

    def stack(self, task: Task[NDArray[Any]], dtype: DTypeLike, *row_shape: int) -> Any:
        stacked = np.empty((self.shape[0], *row_shape), dtype)
        for rows, result in self._results(task):
            stacked[rows] = result
        return stacked

    def _results(self, task: Task[T]) -> Iterator[tuple[slice, T]]:
        step = max(1, SLICE_VALUES // self.shape[1])
        for start in range(0, self.shape[0], step):
            rows = slice(start, start + step)
            weights = None if self._weights is None else self._weights[rows]
            yield rows, perform(task, self._array[rows], weights, start, self._threads)


def _survey(
    rows: Rows, weights: Floats | None, first_row: int, threads: int | None, **sampling: int
) -> Survey:
    found = _native.survey(rows, weights, first_row, threads, **sampling)
    return Survey([found["extents"]], [rows[found["sampled"]]], [found["weights"]])


def _join(first: Survey, second: Survey) -> Survey:
    return Survey(
        first.extents + second.extents, first.rows + second.rows, first.weights + second.weights
    )
