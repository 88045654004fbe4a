"""K-means on Dask arrays and data frames, and on folders of Parquet files."""

import math
import os
from collections.abc import Callable
from functools import partial
from itertools import accumulate
from typing import Any, Self, TypeVar
from uuid import uuid4

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

try:
    import dask
    import dask.array as da
    import dask.dataframe as dd
    from dask.dataframe.utils import make_meta
    from dask.utils import parse_bytes

    from centromap import _worker
except ImportError as missing:
    raise ImportError('centromap.dask needs Dask: pip install "centromap[dask]"') from missing

from centromap import _kmeans
from centromap._arrays import as_rows, as_weights
from centromap._shards import Shards, Task

__all__ = ["KMeans"]

T = TypeVar("T")
_Collection = da.Array | dd.DataFrame | dd.Series

# How many results one task merges, so that neither a worker nor the client gets them all.
_FAN_IN = 16


class KMeans(_kmeans.KMeans):
    """`centromap.KMeans`, with the same parameters, for rows that stay on Dask's workers.

    `X` may also be a Dask array, a Dask data frame, or the path of a Parquet file or folder. Then
    `labels_`, `predict` and `transform` give lazy Dask arrays, and `labels_` is not pickled. It
    runs on the current client, or else on Dask's local scheduler.

    Every pass computes `X` again, so persist it if it fits in the workers' memory.
    """

    @_kmeans.only_if_streamable
    def partial_fit(self, X: Any, y: object = None, sample_weight: ArrayLike | None = None) -> Self:
        """As in `centromap.KMeans`. A batch is learnt in this process, so it must fit in memory."""
        batch, weights = _opened(X), sample_weight
        if isinstance(batch, _Collection):
            batch, weights = dask.compute(batch, weights, traverse=False)
        return super().partial_fit(batch, y, weights)

    def _split(self, X: Any, weights: Any) -> Shards | None:
        if isinstance(data := _opened(X), _Collection):
            return _Chunks(data, weights, self.threads)
        return super()._split(X, weights)

    def __getstate__(self) -> dict[str, Any]:
        state = super().__getstate__()
        return {name: value for name, value in state.items() if not isinstance(value, da.Array)}


class _Chunks(Shards):
    """The row chunks of a Dask array, or the partitions of a data frame."""

    def __init__(self, data: Any, weights: Any, threads: int | None) -> None:
        self._array = array = _whole_rows(data)
        self.shape, self.dtype = array.shape, _float_type(array)
        self.template = (
            make_meta(data) if isinstance(data, dd.DataFrame) else np.empty((0, self.shape[1]))
        )
        self._perform = partial(_worker.run, threads=threads)
        sizes = array.chunks[0]
        self._first_rows = [0, *accumulate(sizes)]
        blocks, weights = array.to_delayed().ravel(), _weight_blocks(weights, sizes)
        shards = zip(blocks, weights, self._first_rows, strict=False)
        self._shards = [shard for shard, size in zip(shards, sizes, strict=True) if size]

    def fold(self, task: Task[T], merge: Callable[[T, T], T]) -> T:
        # As a node of the graph, the task and its centroids are sent once to each worker.
        shared = dask.delayed(_worker.Held(task), name=_key("question"))
        run, combine = dask.delayed(self._perform), dask.delayed(partial(_worker.combine, merge))
        parts = [run(shared, *shard, dask_key_name=_key("shard")) for shard in self._shards]
        while len(parts) > 1:
            # Given as one list, the parts would have their graphs optimised again at every level.
            groups = (parts[at : at + _FAN_IN] for at in range(0, len(parts), _FAN_IN))
            parts = [combine(*group, dask_key_name=_key("merge")) for group in groups]
        result: T = parts[0].compute()
        return result

    def stack(self, task: Task[NDArray[Any]], dtype: DTypeLike, *row_shape: int) -> Any:
        run, first_rows, held = self._perform, self._first_rows, _worker.Held(task)
        nothing = np.empty((0, *row_shape), dtype)

        def on_block(block: Any, block_id: tuple[int, ...]) -> Any:
            return run(held, block, None, first_rows[block_id[0]]) if block.shape[0] else nothing

        return self._array.map_blocks(
            on_block,
            chunks=(self._array.chunks[0], *((width,) for width in row_shape)),
            drop_axis=None if row_shape else 1,
            meta=nothing,
            name=_key("rows"),
        )


def _opened(data: Any) -> Any:
    return dd.read_parquet(os.fspath(data)) if isinstance(data, str | os.PathLike) else data


def _key(job: str) -> str:
    """A new key. Dask's dashboard groups tasks by its words."""
    return f"centromap-{job}-{uuid4().hex}"


def _whole_rows(data: Any) -> Any:
    """An array whose chunks have known lengths and span all columns."""
    if data.ndim != 2:
        raise ValueError(f"X must have 2 dimensions (rows, columns), not {data.ndim}")
    if isinstance(data, dd.DataFrame):
        if others := [name for name, dtype in data.dtypes.items() if dtype.kind not in "biuf"]:
            raise ValueError(f"the columns {others} are not numeric; select the others")
        single = all(dtype == np.float32 for dtype in data.dtypes)
        data = data.astype(np.float32 if single else np.float64)
    array = _with_known_chunks(data)
    if array.numblocks[1] == 1:
        return array
    # Labels keep the row chunks of the input, unless joining the columns makes those too large.
    joined = array.rechunk({1: -1})
    fits = math.prod(joined.chunksize) * 8 <= parse_bytes(dask.config.get("array.chunk-size"))
    return joined if fits else array.astype(_float_type(array)).rechunk({0: "auto", 1: -1})


def _with_known_chunks(data: Any) -> Any:
    if not isinstance(data, da.Array):
        # Tuning would join the partitions of a Parquet folder from which few columns are read.
        with dask.config.set({"optimization.tune.active": False}):
            data = data.to_dask_array()
    return data.copy().compute_chunk_sizes() if np.isnan(data.shape).any() else data


def _float_type(array: Any) -> np.dtype[Any]:
    return as_rows(np.empty((0, 0), array.dtype)).dtype


def _weight_blocks(weights: Any, sizes: tuple[int, ...]) -> list[Any]:
    if weights is None:
        return [None] * len(sizes)
    if isinstance(weights, _Collection):
        weights = _with_known_chunks(weights.astype(np.float64))
    else:
        weights = da.from_array(as_weights(weights, sum(sizes)), chunks=(sizes,))
    if weights.shape != (sum(sizes),):
        raise ValueError(
            f"sample_weight has shape {weights.shape}, but there are {sum(sizes)} rows"
        )
    return list(weights.rechunk((sizes,)).to_delayed())
