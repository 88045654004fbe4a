"""Scores of the columns and the rows of an array, against labels."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from centromap import _native, _tables
from centromap._arrays import Floats, as_rows, as_weights
from centromap._choices import Distance, Score
from centromap._results import warn


def feature_scores(
    X: ArrayLike,
    labels: ArrayLike,
    method: Score = "info-gain",
    *,
    sample_weight: ArrayLike | None = None,
    seed: int = 0,
    threads: int | None = None,
) -> Floats:
    """How much each column of `X` tells about `labels`, which may be numbers or names.

    `method` is "correlation", "gain-ratio", "info-gain" or "relief". The scores are raw, and do not
    depend on how the labels are numbered. `seed` picks the rows where a sample is scored. For a
    table with categories or missing cells, use `rank`.
    """
    rows = as_rows(X)
    weights = as_weights(sample_weight, len(rows))
    scores, sampled = _native.feature_scores(rows, _codes(labels), weights, method, seed, threads)
    if sampled is not None:
        warn([f"the scores rest on a sample of {sampled:,} of the {len(rows):,} rows"])
    return scores


def silhouette_samples(
    X: ArrayLike,
    labels: ArrayLike,
    *,
    distance: Distance = "euclidean",
    sample_weight: ArrayLike | None = None,
    threads: int | None = None,
) -> Floats:
    """How much nearer each row is to its own cluster than to the next, from −1 to 1.

    It is exact, so its time grows with the square of the rows. A row alone in its cluster scores 0.
    """
    rows = as_rows(X)
    weights = as_weights(sample_weight, len(rows))
    return _native.silhouettes(rows, _codes(labels), weights, distance, threads)


def _codes(labels: ArrayLike) -> NDArray[np.uint32]:
    _, _, cells = _tables.label_column("labels", labels)
    missing = (
        np.array([cell is None for cell in cells]) if isinstance(cells, list) else np.isnan(cells)
    )
    if missing.any():
        raise ValueError(f"the label of row {missing.argmax()} is missing")
    return np.unique(np.asarray(cells), return_inverse=True)[1].astype(np.uint32)
