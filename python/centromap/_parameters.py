"""scikit-learn's parameters, checked and turned into the engine's settings."""

from __future__ import annotations

import math
import warnings
from collections.abc import Iterator
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from scipy.sparse import issparse
from sklearn.utils import check_random_state

from centromap import _native
from centromap._arrays import Floats, Rows, as_centroids
from centromap._choices import Effort

if TYPE_CHECKING:
    from centromap._kmeans import KMeans

_LARGEST_COUNT = 2**63 - 1


class ParameterError(ValueError, TypeError):
    """A parameter has the wrong type or value. As in scikit-learn, it is both kinds of error."""


class Search(NamedTuple):
    """How hard one call looks, and its seed."""

    effort: Effort
    seed: int
    most_rounds: int = _LARGEST_COUNT
    """A limit beside `max_iter`."""


def check(model: KMeans) -> None:
    """Refuses bad parameters. The engine itself knows the efforts and distances."""
    _check_count("n_clusters", model.n_clusters)
    _check_count("max_iter", model.max_iter)
    if model.n_init != "auto":
        _check_count("n_init", model.n_init)
    if model.threads is not None:
        _check_count("threads", model.threads)
    if not (isinstance(model.tol, float | Real) and 0 <= model.tol < math.inf):
        raise _refusal("tol", "a number from 0 up", model.tol)
    if isinstance(model.init, str) and model.init not in ("k-means++", "random"):
        raise _refusal("init", "'k-means++', 'random', an array or a callable", model.init)
    if model.algorithm not in ("lloyd", "elkan"):
        raise _refusal("algorithm", "'lloyd' or 'elkan'", model.algorithm)
    if not isinstance(model.copy_x, bool | np.bool_):
        raise _refusal("copy_x", "True or False", model.copy_x)
    if not (isinstance(model.verbose, int | np.bool_ | Integral) and model.verbose >= 0):
        raise _refusal("verbose", "a whole number from 0 up", model.verbose)


def check_enough_rows(model: KMeans, rows: int) -> None:
    """Refuses in scikit-learn's words, which callers match."""
    if rows < model.n_clusters:
        raise ValueError(f"n_samples={rows} should be >= n_clusters={model.n_clusters}.")


def seed_of(random_state: Any) -> int:
    """An integer is its own seed: building a RandomState would take as long as a small fit."""
    if isinstance(random_state, int | Integral):
        if not 0 <= int(random_state) < 2**64:
            raise _refusal("random_state", "from 0 to 2**64 - 1", random_state)
        return int(random_state)
    if isinstance(random_state, np.random.Generator):
        return int(random_state.integers(2**63))
    return int(check_random_state(random_state).randint(2**63, dtype=np.uint64))


def runs(model: KMeans, rows: Rows, search: Search) -> Iterator[_native.Settings]:
    """The runs that `model` asks for: one, or one for each start that a callable `init` gives."""
    init = model.init
    if isinstance(init, str):
        yield settings(model, search, restarts=_restarts(model))
    elif callable(init):
        random_state = np.random.RandomState(search.seed % 2**32)
        for _ in range(_restarts(model)):
            start = init(rows, model.n_clusters, random_state=random_state)
            yield settings(model, search, checked_start(model, start, rows.shape[1]))
    else:
        if _restarts(model) != 1:
            message = f"init is an array, so there is one run instead of n_init={model.n_init}"
            warnings.warn(message, RuntimeWarning, stacklevel=2)
        yield settings(model, search, checked_start(model, init, rows.shape[1]))


def settings(
    model: KMeans, search: Search, start: Floats | None = None, restarts: int = 1
) -> _native.Settings:
    """One run of the engine."""
    return _native.Settings(
        k=model.n_clusters,
        distance=model.distance,
        effort=search.effort,
        start=start,
        random_rows=isinstance(model.init, str) and model.init == "random",
        seed=search.seed,
        restarts=restarts,
        max_rounds=min(model.max_iter, search.most_rounds),
        tolerance=model.tol,
    )


def checked_start(model: KMeans, start: Any, columns: int) -> Floats:
    """Given centroids, of the right shape."""
    centroids = as_centroids(start.toarray() if issparse(start) else start, "init")
    mismatch = f"The shape of the initial centers {centroids.shape} does not match the number of"
    if len(centroids) != model.n_clusters:
        raise ValueError(f"{mismatch} clusters {model.n_clusters}.")
    if centroids.shape[1] != columns:
        raise ValueError(f"{mismatch} features of the data {columns}.")
    if not np.isfinite(centroids).all():
        raise ValueError("init contains NaN or infinity")
    return centroids


def _restarts(model: KMeans) -> int:
    return 1 if model.n_init == "auto" else model.n_init


def _check_count(name: str, value: Any) -> None:
    if not (isinstance(value, int | Integral) and 1 <= int(value) <= _LARGEST_COUNT):
        raise _refusal(name, "a whole number from 1 up", value)


def _refusal(name: str, wanted: str, value: Any) -> ParameterError:
    return ParameterError(f"The {name!r} parameter of KMeans must be {wanted}. Got {value!r}.")
