"""Maps of centroids."""

import json
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from centromap import _native
from centromap._arrays import Floats, as_centroids, as_rows
from centromap._choices import Distance, Method
from centromap._options import Grid, options_json


@dataclass(frozen=True, eq=False)
class Layout:
    """Each centroid in a cell of its own. It draws itself in a notebook.

    A score is None where it is undefined, as for a single centroid.
    """

    cells: NDArray[np.int64]
    """k × 2: the row and the column of each centroid, from 0."""
    grid: tuple[int, int]
    method: Method
    dbm2: float | None
    """The paper's measure of how far the map's distances are from the true ones; 0 is best."""
    stress: float | None
    """The relative error of the map's distances; 0 is best."""
    neighbours_kept: float | None
    """The share of each centroid's nearest few that are also nearest on the map; 1 is best."""
    _drawing: tuple[Floats, Distance, str] = field(repr=False)

    def to_dict(self) -> dict[str, Any]:
        """What the command gives as `map` with `--json`."""
        placement: dict[str, Any] = json.loads(self._drawing[2])
        return placement

    def to_svg(self) -> str:
        """The map."""
        return _native.draw(*self._drawing)

    _repr_svg_ = to_svg


def place(
    centroids: ArrayLike,
    method: Method = "distances",
    grid: Grid | None = None,
    *,
    distance: Distance = "euclidean",
    start: Layout | ArrayLike | None = None,
    seed: int = 0,
    generations: int | None = None,
    rows: ArrayLike | None = None,
    labels: ArrayLike | None = None,
    weights: ArrayLike | None = None,
    threads: int | None = None,
) -> Layout:
    """Places centroids on a grid so that their distances are kept.

    Parameters
    ----------
    centroids : array of shape (k, n_features)
        In the space that they were clustered in.
    method : str, default="distances"
        "distances", "neighbours", "dbm2", or one of the paper's eight.
    grid : (rows, columns) or None
        By default that of `start`, or else 20 × 20, larger where k needs it.
    distance : str, default="euclidean"
        The distance that they were clustered by.
    start : Layout, or an array of cells
        An earlier map. A centroid leaves its cell only for a clear gain, so that a live map does
        not jump about. Centroids beyond the earlier ones are new.
    seed : int, default=0
    generations : int or None
        How long "kq" searches.
    rows, labels : arrays
        The clustered rows and their clusters. "b2fm" needs them, and "kp" uses them.
    weights : array of shape (n_features,)
        What the features were multiplied by. "wmc", "wmg", "wmi" and "wmr" need them.
    threads : int or None
    """
    centroids = as_centroids(centroids).copy()
    if isinstance(start, Layout):
        grid, start = grid or start.grid, start.cells
    options = {"method": method, "grid": grid, "distance": distance, "seed": seed}
    placed = _native.place(
        centroids,
        options_json(options | {"generations": generations, "threads": threads}),
        None if start is None else _earlier_cells(start, len(centroids)),
        _members(rows, labels),
        None if weights is None else np.asarray(weights, np.float64).tolist(),
    )
    found = json.loads(placed)
    fields = {name: found[name] for name in ("method", "dbm2", "stress", "neighbours_kept")}
    cells, drawing = np.array(found["cells"], np.int64), (centroids, distance, placed)
    return Layout(cells, tuple(found["grid"]), **fields, _drawing=drawing)


def _earlier_cells(start: ArrayLike, k: int) -> list[list[int] | None]:
    cells = _counts(start, "start")
    if cells.shape[1:] != (2,):
        raise ValueError(f"start must have shape (k, 2), not {cells.shape}")
    return [*cells.tolist(), *[None] * (k - len(cells))]


def _members(rows: ArrayLike | None, labels: ArrayLike | None) -> Any:
    if rows is None and labels is None:
        return None
    if rows is None or labels is None:
        raise TypeError("rows and labels must be given together")
    return as_rows(rows, "rows"), _counts(labels, "labels").ravel()


def _counts(values: ArrayLike, name: str) -> NDArray[np.uint32]:
    array = np.asarray(values)
    if array.dtype.kind not in "iu" or (array != array.astype(np.uint32)).any():
        raise ValueError(f"{name} must hold whole numbers from 0 up")
    return array.astype(np.uint32)
