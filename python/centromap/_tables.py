"""Paths, arrays and data frames, turned into the one kind of table that Rust analyses."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal, TypeAlias

import narwhals.stable.v2 as nw
import numpy as np

from centromap import _native
from centromap._arrays import Floats, as_rows

# A name, a kind and the values. "cells" are read as a CSV's would be; "labels" stay text.
Column: TypeAlias = tuple[
    str, Literal["numbers", "dates", "labels", "cells"], Floats | list[str | None]
]

# Above this, a float64 no longer holds every whole number, and ids would be changed.
_EXACT_INTEGERS = 2**53


def read(
    data: Any, reading: str, threads: int | None, model: _native.Model | None = None
) -> _native.Table:
    """A path, an array, or a pandas, Polars or Arrow table. An array is not copied."""
    if is_path(data):
        return _native.Table.read(existing(data), reading, threads, model)
    if (frame := frame_columns(data)) is not None:
        return _native.Table.from_columns(frame, reading, threads, model)
    return _native.Table.from_array(as_rows(data, "the table"))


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
    if array.ndim == 1 and array.dtype.kind in "iuf":
        return name, "numbers", array.astype(np.float64)
    return name, "labels", texts(labels)


def texts(values: Any) -> list[str | None]:
    """One text for each value of a series or a sequence; None for a missing one."""
    series = nw.from_native(values, series_only=True, pass_through=True)
    if not isinstance(series, nw.Series):
        array = np.asarray(values)
        if array.ndim != 1:
            raise ValueError(f"labels must have 1 dimension, not shape {array.shape}")
        # Only NaN differs from itself.
        return [None if cell is None or cell != cell else _text(cell) for cell in array.tolist()]
    cells = zip(series.to_list(), series.is_null().to_list(), strict=True)
    return [None if missing else _text(cell) for cell, missing in cells]


def _pandas_columns(frame: Any) -> Iterator[Column]:
    """pandas alone has an index, and names that may repeat or be no strings."""
    for level in map(frame.index.get_level_values, range(frame.index.nlevels)):
        if (level.name is not None or level.dtype.kind == "O") and level.name not in frame:
            name = "index" if level.name is None else str(level.name)
            yield name, "labels", texts(level.to_series())
    for name, series in frame.items():
        yield from _columns(str(name), nw.from_native(series, series_only=True))


def _columns(name: str, series: Any) -> list[Column]:
    """Lists of numbers, such as embeddings, are spread over columns, as in a Parquet file."""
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
        floats = series.cast(nw.Float64) if series.dtype.is_decimal() else series
        numbers = np.require(floats.to_numpy(), np.float64, ["C", "A"])
        if not (series.dtype.is_integer() and (np.abs(numbers) > _EXACT_INTEGERS).any()):
            return name, "numbers", numbers
    if series.dtype.is_temporal():
        return name, "dates", texts(series)
    return name, "labels" if series.dtype in (nw.Categorical, nw.Enum) else "cells", texts(series)


def _text(cell: Any) -> str:
    if isinstance(cell, bool):
        return "true" if cell else "false"
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)
