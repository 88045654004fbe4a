"""Saved models, and labelling new rows with them."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Unpack

import numpy as np
from numpy.typing import DTypeLike, NDArray

from centromap import _native, _tables
from centromap._arrays import Floats, Labels
from centromap._options import Reading, reading_json
from centromap._results import warn


@dataclass(frozen=True, eq=False)
class Assignments:
    """Where each row belongs, in input order. As an array, it is its `labels`."""

    labels: Labels
    """The nearest cluster; -1 for a row with no usable feature."""
    distances: Floats
    """To that cluster's centroid, in the scaled and weighted space."""
    runners_up: Labels
    """The second nearest cluster, or -1."""
    outliers: NDArray[np.bool_]
    """Whether the row is unusually far from its centroid."""
    warnings: list[str]
    """The ways in which these rows do not look like those that were fitted."""

    def to_dict(self) -> dict[str, NDArray[Any]]:
        """The columns that `centromap assign` writes, ready for a data frame."""
        return {
            "cluster": self.labels,
            "distance": self.distances,
            "runner_up": self.runners_up,
            "outlier": self.outliers,
        }

    def __len__(self) -> int:
        return len(self.labels)

    def __iter__(self) -> Iterator[np.int32]:
        return iter(self.labels)

    def __getitem__(self, rows: Any) -> Any:
        return self.labels[rows]

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self.labels, dtype) if copy else np.asarray(self.labels, dtype)


class Model:
    """All that is needed to label new rows as the first were. It holds none of those rows."""

    def __init__(self, native: _native.Model) -> None:
        self._native = native

    @property
    def names(self) -> list[str]:
        """Each cluster's name."""
        return self._native.names()

    @property
    def features(self) -> list[str]:
        """The columns that new rows must have."""
        return self._native.features()

    def assign(
        self,
        data: Any,
        *,
        strict: bool = False,
        threads: int | None = None,
        **reading: Unpack[Reading],
    ) -> Assignments:
        """Labels a path, an array or a data frame, matching columns by name.

        Where the rows do not look like those that were fitted, it raises a `DataWarning`, or with
        `strict` a `ValueError`.
        """
        table = _tables.read(data, reading_json(reading, Reading), threads, self._native)
        assigned = Assignments(**self._native.assign(table, threads))
        if strict and assigned.warnings:
            raise ValueError("\n".join(assigned.warnings))
        warn(assigned.warnings)
        return assigned

    def __repr__(self) -> str:
        return f"Model(names={self.names}, features={self.features})"


def load(path: str | os.PathLike[str]) -> Model:
    """Reads a `model.json`, given its own path or its folder's."""
    found = _tables.existing(path)
    return Model(_native.Model.read(found / "model.json" if found.is_dir() else found))
