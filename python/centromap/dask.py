"""K-means on Dask arrays and data frames, and on folders of Parquet files."""

import os
from collections.abc import Callable
from functools import partial, reduce
from itertools import accumulate
from typing import Any, TypeVar
from uuid import uuid4

import numpy as np
from numpy.typing import DTypeLike, NDArray

try:
    import dask
    import dask.array as da
    import dask.dataframe as dd

    from centromap import _worker
except ImportError as missing:
    raise ImportError('centromap.dask needs Dask: pip install "centromap[dask]"') from missing

from centromap import _kmeans
from centromap._arrays import as_rows, as_weights
from centromap._shards import Shards, Task

__all__ = ["KMeans"]

T = TypeVar("T")

# How many results one task merges, so that neither a worker nor the client gets them all.
_FAN_IN = 16


class KMeans(_kmeans.KMeans):
    """`centromap.KMeans`, with the same parameters, for rows that stay on Dask's workers.

    `X` may also be a Dask array, a Dask data frame, or the path of a Parquet file or folder. Then
    `labels_`, `predict` and `transform` give lazy Dask arrays, and `labels_` is not pickled. It
    runs on the current client, or else on Dask's local scheduler.

    Every pass computes `X` again, so persist it if it fits in the workers' memory.
    """

    def _split(self, X: Any, weights: Any) -> Shards | None:
        if isinstance(X, str | os.PathLike):
            X = dd.read_parquet(os.fspath(X))
        if isinstance(X, da.Array | dd.DataFrame):
            return _Chunks(X, weights, self.threads)
        return super()._split(X, weights)

    def __getstate__(self) -> dict[str, Any]:
        state = super().__getstate__()
        return {name: value for name, value in state.items() if not isinstance(value, da.Array)}


class _Chunks(Shards):
    """The row chunks of a Dask array, or the partitions of a data frame."""

    def __init__(self, data: Any, weights: Any, threads: int | None) -> None:
        self._array = array = _whole_rows(data)
        self.shape, self.dtype = array.shape, as_rows(np.empty((0, 0), array.dtype)).dtype
        self.template = (
            data._meta if isinstance(data, dd.DataFrame) else np.empty((0, self.shape[1]))
        )
        self._perform = partial(_worker.run, threads=threads)
        sizes = array.chunks[0]
        self._first_rows = [0, *accumulate(sizes)]
        blocks, weights = array.to_delayed().ravel(), _weight_blocks(weights, sizes)
        shards = zip(blocks, weights, self._first_rows, strict=False)
        self._shards = [shard for shard, size in zip(shards, sizes, strict=True) if size]

    def fold(self, task: Task[T], merge: Callable[[T, T], T]) -> T:
        # As a node of the graph, the task and its centroids are sent once to each worker.
        shared = dask.delayed(_worker.Held(task), name=f"centromap-question-{uuid4().hex}")
        run = dask.delayed(self._perform, name="centromap-shard", pure=False)
        combine = dask.delayed(partial(reduce, merge), name="centromap-merge", pure=False)
        parts = [run(shared, *shard) for shard in self._shards]
        while len(parts) > 1:
            parts = [combine(parts[at : at + _FAN_IN]) for at in range(0, len(parts), _FAN_IN)]
        result: T = parts[0].compute()
        return result

    def stack(self, task: Task[NDArray[Any]], dtype: DTypeLike, *row_shape: int) -> Any:
        run, first_rows, held = self._perform, self._first_rows, _worker.Held(task)
        nothing = np.empty((0, *row_shape), dtype)

        def on_block(block: Any, block_id: tuple[int, ...]) -> Any:
            return run(held, block, None, first_rows[block_id[0]]) if len(block) else nothing

        return self._array.map_blocks(
            on_block,
            chunks=(self._array.chunks[0], *((width,) for width in row_shape)),
            drop_axis=None if row_shape else 1,
            meta=nothing,
            name=f"centromap-{uuid4().hex}",
        )


def _whole_rows(data: Any) -> Any:
    """An array whose chunks have known lengths and span all columns."""
    if isinstance(data, dd.DataFrame):
        if others := [name for name, dtype in data.dtypes.items() if dtype.kind not in "biuf"]:
            raise ValueError(f"the columns {others} are not numeric; select the others")
        single = all(dtype == np.float32 for dtype in data.dtypes)
        data = data.astype(np.float32 if single else np.float64).to_dask_array(lengths=True)
    if data.ndim != 2:
        raise ValueError(f"X must have 2 dimensions (rows, columns), not shape {data.shape}")
    if np.isnan(data.shape).any():
        data = data.copy().compute_chunk_sizes()
    return data if data.numblocks[1] == 1 else data.rechunk({0: "auto", 1: -1})


def _weight_blocks(weights: Any, sizes: tuple[int, ...]) -> list[Any]:
    if weights is None:
        return [None] * len(sizes)
    if isinstance(weights, dd.Series):
        weights = weights.to_dask_array(lengths=True)
    elif not isinstance(weights, da.Array):
        weights = da.from_array(as_weights(weights, sum(sizes)), chunks=(sizes,))
    elif np.isnan(weights.shape).any():
        weights = weights.copy().compute_chunk_sizes()
    if weights.shape != (sum(sizes),):
        raise ValueError(
            f"sample_weight has shape {weights.shape}, but there are {sum(sizes)} rows"
        )
    return list(weights.rechunk((sizes,)).to_delayed())
