"""Memory, threads, signals and fork."""

import os
import signal
import threading
import tracemalloc

import numpy as np
import pytest

from centromap import KMeans


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_contiguous_arrays_are_not_copied(blobs, dtype):
    X = blobs(20_000, 50, 2)[0].astype(dtype)
    tracemalloc.start()
    KMeans(2, effort="fast").fit(X).predict(X)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < X.nbytes / 20


def test_ctrl_c_from_a_running_python_thread_stops_an_endless_fit(blobs):
    X, _ = blobs(20_000, 30, 1)
    # The timer can only fire if the fit has released the GIL.
    # Tests that run as a background job inherit an ignored SIGINT.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.2, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        KMeans(50, n_init=10**6).fit(X)
    assert KMeans(1).fit([[1], [3]]).inertia_ == 2


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this system has no fork")
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_fit_after_fork_finishes(blobs):
    import multiprocessing

    X, _ = blobs(50_000, 4, 3)
    model = KMeans(3, random_state=0, threads=2).fit(X)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(model.fit, [X]).get(timeout=120).inertia_ == model.inertia_


def test_threads_follow_openmp_unless_they_are_given(monkeypatch):
    import psutil

    def pool_grows_by(count, **options):
        before = {thread.id for thread in psutil.Process().threads()}
        KMeans(1, **options).fit([[0.0]])
        return len({thread.id for thread in psutil.Process().threads()} - before) == count

    monkeypatch.setenv("OMP_NUM_THREADS", "7,2")
    assert pool_grows_by(7)
    assert pool_grows_by(0)
    assert pool_grows_by(9, threads=9)


def test_importing_the_package_loads_no_other(python):
    loaded = python("import sys, centromap.__main__; print(*sys.modules)").split()
    assert {"numpy", "sklearn", "narwhals", "dask"}.isdisjoint(loaded)
