"""Memory maps are never loaded whole."""

import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from centromap import KMeans, _shards


@pytest.mark.parametrize(("dtype", "order"), [("f4", "C"), ("f8", "F"), (">f8", "C"), ("i2", "C")])
def test_a_memory_map_gives_the_plain_result_without_a_copy(
    blobs, tmp_path, monkeypatch, dtype, order
):
    monkeypatch.setattr(_shards, "SLICE_VALUES", 100_000)
    X = (blobs(600_000, 8, 3)[0] * 10).round()
    np.save(tmp_path / "rows.npy", X.astype(dtype, order))
    mapped = np.load(tmp_path / "rows.npy", mmap_mode="r")
    expected = KMeans(3, init=X[:3], max_iter=2).fit(X)

    tracemalloc.start()
    model = KMeans(3, init=X[:3], max_iter=2).fit(mapped)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()

    assert peak < X.nbytes / 3
    assert_array_equal(model.cluster_centers_, expected.cluster_centers_)
    assert_array_equal(model.labels_, expected.labels_, strict=True)
    assert model.score(mapped) == pytest.approx(-expected.inertia_)
