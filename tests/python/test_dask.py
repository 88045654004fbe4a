"""K-means on Dask, on its local scheduler and on worker processes."""

import os
import pickle
import sys

import dask
import dask.array as da
import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
from distributed import Client
from numpy.testing import assert_allclose, assert_array_equal
from scipy.sparse import csr_array

import centromap
from centromap._worker import threads_here
from centromap.dask import KMeans

UNEVEN = ((0, 1, 1500, 0, 499, 1000, 0), (4,))


@pytest.fixture
def X(blobs):
    return blobs(3000, 4, 6, spread=2)[0]


@pytest.fixture(scope="module")
def cluster():
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "set_as_default": False}
    with Client(n_workers=2, threads_per_worker=1, processes=True, **options) as client:
        yield client


@pytest.fixture
def client(cluster):
    with dask.config.set(scheduler=cluster):
        yield cluster


def assert_same_fit(model, expected):
    assert_array_equal(model.cluster_centers_, expected.cluster_centers_)
    assert_array_equal(model.labels_.compute(), expected.labels_, strict=True)
    assert model.inertia_ == pytest.approx(expected.inertia_, rel=1e-12)
    assert (model.n_iter_, model.converged_) == (expected.n_iter_, expected.converged_)


def test_worker_processes_give_the_single_machine_result(client, X):
    assert os.getpid() not in client.run(os.getpid).values()
    rows = client.persist(da.from_array(X, UNEVEN))
    assert_same_fit(KMeans(6, init=X[:6]).fit(rows), centromap.KMeans(6, init=X[:6]).fit(X))
    assert not any(client.run(lambda: "sklearn" in sys.modules).values())


def test_a_worker_that_stops_midway_changes_nothing(client, X, tmp_path):
    def read(block, block_id):
        """The third pass to reach one chunk ends its worker's process without a word."""
        if block_id[0] == 2:
            passes = len(list(tmp_path.iterdir())) + 1
            (tmp_path / str(passes)).touch()
            if passes == 3:
                os._exit(1)
        return block

    workers = set(client.run(os.getpid).values())
    rows = da.from_array(X, (500, 4)).map_blocks(read, meta=X[:0])
    assert_same_fit(KMeans(6, init=X[:6]).fit(rows), centromap.KMeans(6, init=X[:6]).fit(X))
    assert len(workers - set(client.run(os.getpid).values())) == 1


def test_a_worker_uses_only_its_own_threads(client):
    assert client.submit(threads_here).result() == 1


@pytest.mark.parametrize("distance", ["euclidean", "cosine", "chebyshev"])
@pytest.mark.parametrize("chunks", [UNEVEN, (100, 3)], ids=["uneven", "many"])
def test_the_local_scheduler_gives_the_single_machine_result(X, chunks, distance):
    X, options = X.astype(np.float32), {"init": X[:6], "distance": distance, "max_iter": 8}
    model, expected = KMeans(6, **options), centromap.KMeans(6, **options).fit(X)
    rows = da.from_array(X, chunks)
    assert_same_fit(model.fit(rows), expected)
    assert_array_equal(model.predict(rows).compute(), expected.labels_)
    assert_array_equal(model.transform(rows).compute(), expected.transform(X), strict=True)
    assert model.score(rows) == pytest.approx(expected.score(X))
    assert_array_equal(model.predict(X), expected.labels_)


@pytest.mark.parametrize("wrap", [np.asarray, lambda weights: da.from_array(weights, 700)])
def test_weights_and_empty_clusters_follow_the_single_machine_rules(X, wrap):
    weights = np.random.default_rng(0).integers(3, size=len(X)) * (np.arange(len(X)) > 1500)
    start = np.vstack([X[:4], np.full((2, 4), 1000)])
    model = KMeans(6, init=start).fit(da.from_array(X, UNEVEN), sample_weight=wrap(weights))
    assert_same_fit(model, centromap.KMeans(6, init=start).fit(X, sample_weight=weights))


def test_a_parquet_folder_gives_a_model_like_any_other(X, tmp_path):
    frame = pd.DataFrame(X, columns=list("abcd"))
    dd.from_pandas(frame, npartitions=3).to_parquet(tmp_path)
    model = KMeans(6, random_state=0).fit(tmp_path)
    assert_allclose(model.inertia_, centromap.KMeans(6, random_state=0).fit(X).inertia_)
    assert model.feature_names_in_.tolist() == list("abcd")
    assert centromap.place(model.cluster_centers_).cells.shape == (6, 2)

    restored = pickle.loads(pickle.dumps(model))
    assert not hasattr(restored, "labels_")
    assert_array_equal(restored.predict(frame), model.labels_.compute())
    with pytest.raises(ValueError, match="feature names"):
        model.predict(dd.from_pandas(frame[list("dcba")], npartitions=2))


def test_some_columns_of_a_parquet_folder_keep_its_partitions(X, tmp_path):
    """Dask's optimiser joins partitions from which few columns are read."""
    frame = pd.DataFrame(np.tile(abs(X), 5)).add_prefix("x")
    dd.from_pandas(frame, npartitions=8).to_parquet(tmp_path)
    stored, used = dd.read_parquet(tmp_path), ["x0", "x1"]
    model = KMeans(3, init=X[:3, :2]).fit(stored[used], sample_weight=stored.x2)
    expected = centromap.KMeans(3, init=X[:3, :2]).fit(frame[used], sample_weight=frame.x2)
    assert_same_fit(model, expected)
    assert_array_equal(stored.assign(cluster=model.labels_).compute().cluster, expected.labels_)


@pytest.mark.parametrize(
    "recast", [lambda rows: rows.map_blocks(csr_array), lambda rows: rows.astype(object)]
)
def test_sparse_and_object_chunks_are_read_and_labels_keep_their_row_chunks(X, recast):
    model = KMeans(6, init=X[:6]).fit(recast(da.from_array(X, (1000, 2))))
    assert_same_fit(model, centromap.KMeans(6, init=X[:6]).fit(X))
    assert model.labels_.chunks == ((1000, 1000, 1000),)


@pytest.mark.filterwarnings("error")
def test_frames_can_be_batches(X):
    frame = pd.DataFrame(X, columns=list("abcd"))
    model, expected = KMeans(6, random_state=0), centromap.KMeans(6, random_state=0)
    for batch in frame[:1000], frame[1000:]:
        model.partial_fit(dd.from_pandas(batch, npartitions=2))
        assert_array_equal(model.labels_, expected.partial_fit(batch).labels_)


def test_a_few_heavy_or_weighted_rows_do_not_starve_the_sample(blobs):
    X, _ = blobs(300_000, 2, 4, spread=20)
    rows, weights = da.from_array(X), np.ones(len(X))
    weights[0] = 1e30
    assert len(np.unique(KMeans(4).fit(rows, sample_weight=weights).labels_.compute())) == 4
    with pytest.raises(ValueError, match="weights are zero"):
        KMeans(4).fit(rows, sample_weight=0 * weights)


def test_a_filtered_frame_with_empty_partitions_takes_its_labels(X):
    frame = dd.from_pandas(pd.DataFrame({"x": X[:, 0], "row": range(len(X))}), npartitions=5)
    kept = frame[frame.row >= 1900][["x"]]
    model = KMeans(2, random_state=0).fit(kept)
    labelled = kept.assign(cluster=model.labels_).compute()
    assert_array_equal(labelled.cluster, model.predict(labelled[["x"]]))


def test_a_search_takes_few_passes_and_finds_a_few_far_rows(blobs):
    X, passes = blobs(600_000, 2, 8, spread=10)[0], []
    X[[5, 6, 400_000]] = 1e4

    def read(block, block_id):
        passes.append(block_id[0])
        return block

    model = KMeans(9, random_state=0).fit(
        da.from_array(X, (100_000, 2)).map_blocks(read, meta=X[:0])
    )
    assert passes.count(0) <= 5
    assert [1e4, 1e4] in model.cluster_centers_.tolist()
    assert model.inertia_ < 1.01 * centromap.KMeans(9, random_state=0).fit(X).inertia_


def test_nan_is_refused_with_its_place_among_all_rows(X):
    model = KMeans(2).fit(X)
    X[2345, 3] = np.nan
    with pytest.raises(ValueError, match="NaN at row 2345, column 3"):
        model.predict(da.from_array(X, UNEVEN)).compute()
    with pytest.raises(ValueError, match="NaN at row 2345, column 3"):
        model.fit(dd.from_pandas(pd.DataFrame(X).astype("Float64"), npartitions=4))


@pytest.mark.parametrize(
    ("data", "options", "cause"),
    [
        (da.zeros((0, 2)), {}, "n_samples=0"),
        (da.zeros(9), {}, "2 dimensions"),
        (dd.from_dict({"x": [1, 2]}, 1).x, {}, "2 dimensions"),
        (da.zeros((9, 2)), {"distance": "manhattan"}, "medians"),
        (dd.from_dict({"x": [1, 2], "town": ["a", "b"]}, 1), {}, "'town'.* not numeric"),
    ],
)
def test_unusable_input_is_refused(data, options, cause):
    with pytest.raises(ValueError, match=cause):
        KMeans(2, **options).fit(data)
