"""The whole job on a table: clusters, their map and their explanation."""

import os
from functools import cached_property
from typing import Any, Unpack

import numpy as np
from numpy.typing import ArrayLike

from centromap import _native, _tables
from centromap._arrays import Labels, as_rows
from centromap._model import Model, load
from centromap._options import ClusterCount, Options, options_json, reading_json
from centromap._results import Report, warn


class Analysis(Report):
    """What `fit` and `map` give."""

    _native: _native.Analysis

    @cached_property
    def labels(self) -> Labels:
        """The cluster of each row, in input order; -1 where a row could not be labelled."""
        return self._native.labels()

    @property
    def clusters(self) -> list[dict[str, Any]]:
        """Each cluster's id, name, size, cell, and centroid in the table's own units."""
        return list(self.to_dict()["clusters"])

    @property
    def names(self) -> list[str]:
        """Each cluster's name."""
        return self._native.names()

    @property
    def model(self) -> Model:
        """What labels new rows, as `model.json` does."""
        if (model := self._native.model()) is None:
            raise AttributeError("a map of given clusters has no model; only fit makes one")
        return Model(model)

    def rename(self, cluster: int, name: str) -> None:
        """Renames a cluster in the report, the model and the saved files."""
        self._native.rename(cluster, name)

    def to_svg(self) -> str:
        """The map."""
        return self._native.svg()

    def to_png(self) -> bytes:
        """The map."""
        return self._native.png()

    # For viewers that leave out a notebook's HTML.
    _repr_svg_ = to_svg


def fit(
    data: Any,
    k: ClusterCount | None = None,
    *,
    like: Analysis | Model | str | os.PathLike[str] | None = None,
    **options: Unpack[Options],
) -> Analysis:
    """Clusters a table, maps the clusters and explains them, as `centromap fit` does.

    Parameters
    ----------
    data : path, array, or a pandas, Polars or Arrow table
    k : int, (low, high) or None
        The number of clusters, or the range to choose it from, with both ends included.
    like : Analysis, Model or path of a model
        Clusters that match that model's keep their number, name and place on the map.
    **options
        The command's options: `class_`, `use`, `ignore`, `categories`, `scale`, `distance`,
        `weights`, `method`, `grid`, `effort`, `seed`, `threads`, `generations`, `no_examples`, and
        for reading `sheet`, `delimiter`, `decimal`, `header`, `missing`, `bad_cells`, `numbers`.
    """
    reading, doing = reading_json(options), options_json(options, k)
    _native.Analysis.check(doing)
    if isinstance(like, Analysis):
        like = like.model
    elif not isinstance(like, Model | None):
        like = load(like)
    model = None if like is None else like._native
    table = _tables.read(data, reading, options.get("threads"), model)
    analysis = Analysis(_native.Analysis.fit(table, doing, model))
    warn(analysis.warnings)
    return analysis


def map(data: Any, labels: str | ArrayLike | None = None, **options: Unpack[Options]) -> Analysis:
    """Maps and explains clusters that something else made, as `centromap map` does.

    Parameters
    ----------
    data : path, array, or a pandas, Polars or Arrow table
        The rows; or without `labels`, one centroid a row.
    labels : column name, or one label for each row
    **options
        As for `fit`.
    """
    reading, threads = reading_json(options), options.get("threads")
    _native.Analysis.check(options_json(options))
    if labels is None or isinstance(labels, str | int):
        table, column = (
            _tables.read(data, reading, threads),
            labels if labels is None else str(labels),
        )
    else:
        columns, column = _with_labels(data, labels, options)
        table = _native.Table.from_columns(columns, reading, threads, None)
    analysis = Analysis(_native.Analysis.map(table, options_json(options), column))
    warn(analysis.warnings)
    return analysis


def _with_labels(data: Any, labels: Any, options: Options) -> tuple[list[_tables.Column], str]:
    """The columns of `data` and one more, with its name. An array keeps a bare array's defaults."""
    if _tables.is_path(data):
        raise TypeError("with a file, labels must be the name of one of its columns")
    if (columns := _tables.frame_columns(data)) is None:
        rows = as_rows(data, "the table")
        columns = [
            (f"x{at}", "numbers", rows[:, at].astype(np.float64)) for at in range(rows.shape[1])
        ]
        options.setdefault("scale", "none")
        if "ignore" not in options:
            options.setdefault("use", [name for name, _, _ in columns])
    name, taken = "labels", {name.strip() for name, _, _ in columns}
    while name in taken:
        name += "_"
    return [*columns, _tables.label_column(name, labels)], name
