"""Arrays in the form that the Rust side borrows."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Rows: TypeAlias = NDArray[np.float32] | NDArray[np.float64]
Floats: TypeAlias = NDArray[np.float64]
Labels: TypeAlias = NDArray[np.int32]

_FLOAT_TYPES = (np.dtype(np.float64), np.dtype(np.float32))


def is_plain(data: Any) -> bool:
    """Whether `data` is a filled matrix that Rust can read where it lies."""
    return (
        type(data) in (np.ndarray, np.memmap)
        and data.ndim == 2
        and data.size > 0
        and data.dtype in _FLOAT_TYPES
        and data.flags.c_contiguous
        and data.flags.aligned
    )


def refuse_masked(data: Any) -> None:
    """NumPy's conversions drop a mask, and would let the hidden values count."""
    if isinstance(data, np.ma.MaskedArray) and np.ma.is_masked(data):
        raise ValueError("the input has masked cells; fill or drop them first")


def as_rows(data: ArrayLike, name: str = "X") -> Rows:
    """A row-major float32 or float64 matrix, copied only where `data` is not one already."""
    refuse_masked(data)
    array = np.asarray(data)
    if array.ndim != 2:
        raise ValueError(f"{name} must have 2 dimensions (rows, columns), not shape {array.shape}")
    if array.dtype.kind in "cmM":
        raise ValueError(f"{name} must hold real numbers, not {array.dtype}")
    single = array.dtype.kind == "f" and array.dtype.itemsize <= 4
    return np.require(array, np.float32 if single else np.float64, ["C", "A"])


def as_centroids(data: ArrayLike, name: str = "centroids") -> Floats:
    """A row-major float64 matrix."""
    return (data if is_plain(data) else as_rows(data, name)).astype(np.float64, copy=False)  # type: ignore[union-attr]


def as_weights(weights: ArrayLike | None, rows: int) -> Floats | None:
    """One finite float64 for each row, none of them negative."""
    if weights is None:
        return None
    array = np.asarray(weights, np.float64)
    if array.ndim == 0:
        array = np.full(rows, array)
    if array.shape != (rows,):
        raise ValueError(f"sample_weight has shape {array.shape}, but there are {rows} rows")
    usable = np.isfinite(array) & (array >= 0)
    if not usable.all():
        bad = array[usable.argmin()]
        raise ValueError(f"sample_weight must be finite and not negative, but holds {bad}")
    return np.require(array, requirements=["C", "A"])


def densify(sparse: Any) -> NDArray[Any]:
    """A SciPy sparse matrix as a dense one, unless that would not fit in memory."""
    import psutil

    dtype = np.dtype(np.float32 if sparse.dtype == np.float32 else np.float64)
    needed = int(np.prod(sparse.shape, dtype=object)) * dtype.itemsize
    free = psutil.virtual_memory().available
    if needed > free:
        raise ValueError(
            f"this sparse matrix of shape {sparse.shape} would need {needed / 2**30:,.1f} GiB as a"
            f" dense array, and {free / 2**30:,.1f} GiB is free; reduce its columns first, for"
            " example with sklearn.decomposition.TruncatedSVD"
        )
    dense: NDArray[Any] = sparse.astype(dtype, copy=False).toarray(order="C")
    return dense
