"""Paths, arrays and data frames, turned into the one kind of table that Rust analyses."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from types import NoneType
from typing import Any, Literal, TypeAlias

import narwhals.stable.v2 as nw
import numpy as np
from numpy.typing import NDArray

from centromap import _native
from centromap._arrays import Floats, as_rows

# A name, a kind and the values. "cells" are read as a CSV's would be; "labels" stay text.
Column: TypeAlias = tuple[
    str, Literal["numbers", "dates", "labels", "cells"], Floats | list[str | None]
]
_NOT_IN_NUMPY = (nw.Decimal, nw.Int128, nw.UInt128)


def read(
    data: Any, reading: str, threads: int | None, model: _native.Model | None = None
) -> _native.Table:
    """A path, an array, or a pandas, Polars or Arrow table. An array is not copied."""
    if is_path(data):
        return _native.Table.read(existing(data), reading, threads, model)
    if (frame := frame_columns(data)) is not None:
        return _native.Table.from_columns(frame, reading, threads, model)
    if isinstance(data, Mapping):
        raise TypeError("the table must be a path, an array or a data frame, not a mapping")
    return _native.Table.from_array(as_rows(data, "the table"), reading, model)


def is_path(data: Any) -> bool:
    """Whether `data` names a file."""
    return isinstance(data, str | os.PathLike)


def existing(path: str | os.PathLike[str]) -> Path:
    """The path, or the OSError that Python users expect for one that leads nowhere."""
    found = Path(path).expanduser()
    found.stat()
    return found


def frame_columns(data: Any) -> list[Column] | None:
    """The columns of a data frame; None for anything else."""
    if nw.dependencies.is_pandas_dataframe(data):
        return list(_pandas_columns(data))
    frame = nw.from_native(data, pass_through=True)
    if isinstance(frame, nw.LazyFrame):
        frame = frame.collect()
    elif not isinstance(frame, nw.DataFrame):
        if not hasattr(data, "__arrow_c_stream__") or nw.dependencies.is_into_series(data):
            return None
        frame = nw.from_arrow(data, backend="pyarrow")
    return [column for series in frame.iter_columns() for column in _columns(series.name, series)]


def label_column(name: str, labels: Any) -> Column:
    """Numbers stay numbers, so that clusters keep their order."""
    array = np.asarray(labels)
    if array.ndim != 1:
        raise ValueError(f"labels must have 1 dimension, not shape {array.shape}")
    if array.dtype.kind == "f" or (array.dtype.kind in "iu" and _fit_floats(array)):
        return name, "numbers", array.astype(np.float64)
    series = nw.from_native(labels, series_only=True, pass_through=True)
    if isinstance(series, nw.Series):
        return name, "labels", _texts(series)
    # Only NaN differs from itself.
    cells = [None if cell is None or cell != cell else _text(cell) for cell in array.tolist()]
    return name, "labels", cells


def _fit_floats(integers: NDArray[Any]) -> bool:
    """Beyond 2**53, a float64 no longer holds every whole number, and ids would be changed."""
    return not ((integers >= 2**53) | (integers <= -(2**53))).any()


def _texts(series: nw.Series[Any]) -> list[str | None]:
    """One text for each value; None for a missing one."""
    # The frame's own library writes these out many times sooner than Python would.
    if series.dtype in (nw.Date, nw.Datetime):
        series = series.cast(nw.String)
    cells: list[Any] = series.to_list()
    for row in np.flatnonzero(series.is_null().to_numpy()):
        cells[row] = None
    if series.dtype == nw.String and set(map(type, cells)) <= {str, NoneType}:
        return cells
    return [None if cell is None else _text(cell) for cell in cells]


def _pandas_columns(frame: Any) -> Iterator[Column]:
    """pandas alone has an index, and names that may repeat or be no strings."""
    for level in map(frame.index.get_level_values, range(frame.index.nlevels)):
        if (level.name is not None or level.dtype.kind == "O") and level.name not in frame:
            name = "index" if level.name is None else str(level.name)
            yield name, "labels", _texts(nw.from_native(level.to_series(), series_only=True))
    for name, series in frame.items():
        yield from _columns(str(name), nw.from_native(series, series_only=True))


def _columns(name: str, series: Any) -> list[Column]:
    """Structs, and lists of numbers such as embeddings, are spread out as in a Parquet file."""
    if isinstance(series.dtype, nw.Struct):
        fields = (field.name for field in series.dtype.fields)
        parts = (_columns(f"{name}.{field}", series.struct.field(field)) for field in fields)
        return [column for part in parts for column in part]
    if series.dtype.is_nested() or series.dtype == nw.Object:
        present = series.drop_nulls().to_numpy()
        if len(present) and np.ndim(present[0]) == 1:
            try:
                vectors = np.stack(list(present)).astype(np.float64)
            except (TypeError, ValueError):
                return [_column(name, series)]
            spread = np.full((vectors.shape[1], len(series)), np.nan)
            spread[:, ~series.is_null().to_numpy()] = vectors.T
            return [(f"{name}[{at}]", "numbers", values) for at, values in enumerate(spread)]
    return [_column(name, series)]


def _column(name: str, series: nw.Series[Any]) -> Column:
    if series.dtype.is_numeric():
        floats = series.cast(nw.Float64) if series.dtype in _NOT_IN_NUMPY else series
        numbers = np.require(floats.to_numpy(), np.float64, ["C", "A"])
        if not series.dtype.is_integer() or _fit_floats(numbers):
            return name, "numbers", numbers
    if series.dtype.is_temporal():
        return name, "dates", _texts(series)
    return name, "labels" if series.dtype in (nw.Categorical, nw.Enum) else "cells", _texts(series)


def _text(cell: Any) -> str:
    if isinstance(cell, bool):
        return "true" if cell else "false"
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)
