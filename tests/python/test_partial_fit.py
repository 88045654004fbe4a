"""Learning from batches."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from centromap import KMeans

ORDERS = {
    "shuffled": lambda X, groups: np.arange(len(X)),
    "by cluster": lambda X, groups: groups.argsort(kind="stable"),
    "by a column": lambda X, groups: X[:, 0].argsort(),
}


def learn(model, X, size):
    for start in range(0, len(X), size):
        model.partial_fit(X[start : start + size])
    return model


@pytest.mark.parametrize("size", [100, 3000])
@pytest.mark.parametrize("order", ORDERS)
@pytest.mark.parametrize(("columns", "k", "spread"), [(2, 15, 10), (20, 25, 4), (5, 4, 1)])
def test_any_order_ends_within_a_tenth_of_the_whole_fit(blobs, columns, k, spread, order, size):
    X, groups = blobs(12_000, columns, k, spread=spread)
    streamed = learn(KMeans(k, random_state=0), X[ORDERS[order](X, groups)], size)
    assert -streamed.score(X) < 1.1 * KMeans(k, random_state=0).fit(X).inertia_


def test_a_batch_that_brings_many_new_clusters_gets_a_centroid_for_each(blobs):
    X, groups = blobs(6000, 30, 60)
    streamed = learn(KMeans(60, random_state=0), X[groups.argsort()], 3000)
    assert -streamed.score(X) < 1.1 * KMeans(60, random_state=0).fit(X).inertia_


def test_a_few_far_rows_in_a_large_batch_get_a_centroid(blobs):
    X, _ = blobs(40_000, 3, 5, spread=10)
    X[[25_000, 31_000, 31_001]] = 1e4
    streamed = learn(KMeans(6, random_state=0), X, 20_000)
    assert np.isclose(streamed.cluster_centers_, 1e4).all(axis=1).any()


def test_a_flood_into_one_cluster_draws_centroids_there():
    random = np.random.default_rng(0)
    X = np.vstack([random.uniform(0, 10, (500, 2)), random.uniform(0, 1, (200_000, 2))])
    streamed = KMeans(30, random_state=0).partial_fit(X[:500]).partial_fit(X[500:])
    assert -streamed.score(X) < 1.1 * KMeans(30, random_state=0).fit(X).inertia_


def test_clusters_that_stay_keep_their_numbers(blobs):
    X, _ = blobs(20_000, 5, 8, spread=20)
    model = KMeans(8, random_state=0).partial_fit(X[:200])
    first = model.labels_
    assert_array_equal(learn(model, X[200:], 200).predict(X[:200]), first)


def test_rows_without_a_direction_shape_no_cosine_centroid():
    model = KMeans(2, distance="cosine", random_state=0).partial_fit([[1, 0], [0, 1]])
    model.partial_fit(np.zeros((50, 2))).partial_fit([[0, 3]])
    assert sorted(model.cluster_centers_.tolist()) == [[0, 1], [1, 0]]
    cancelled = KMeans(1, distance="cosine").partial_fit([[0, 1]]).partial_fit([[0, -1]])
    assert np.linalg.norm(cancelled.cluster_centers_) == 1


def test_a_batch_without_weight_moves_nothing(blobs):
    X, _ = blobs(3000, 2, 3, spread=20)
    model = KMeans(3, random_state=0).fit(X)
    before = model.cluster_centers_
    assert_array_equal(model.partial_fit(X + 99, sample_weight=0).cluster_centers_, before)


def test_single_rows_can_found_a_cluster():
    model = KMeans(2, random_state=0).partial_fit([[0.0], [1.0]] * 50)
    learn(model, np.array([[100.0], [101.0]] * 5), 1)
    assert_allclose(sorted(model.cluster_centers_.ravel()), [0.5, 100.5], atol=0.1)


@pytest.mark.filterwarnings("ignore:Number of distinct clusters")
def test_a_first_batch_of_equal_rows_leaves_room_for_later_ones():
    model = learn(KMeans(3), np.repeat([[1.0], [5.0], [9.0]], 10, axis=0), 10)
    assert sorted(model.cluster_centers_.ravel()) == [1, 5, 9]


@pytest.mark.parametrize("distance", ["euclidean", "cosine"])
def test_labels_and_inertia_are_those_of_the_latest_batch(blobs, distance):
    X, _ = blobs(20_000, 6, 5)
    model = KMeans(5, distance=distance, random_state=0)
    for step, batch in enumerate(np.split(X.astype(np.float32), 40), 1):
        model.partial_fit(batch)
        assert_array_equal(model.labels_, model.predict(batch))
        assert model.inertia_ == pytest.approx(-model.score(batch))
        assert model.n_steps_ == step
    assert -model.score(X) < 1.01 * KMeans(5, distance=distance, random_state=0).fit(X).inertia_


def test_pickling_midway_and_the_thread_count_change_no_bit(blobs):
    X, groups = blobs(30_000, 4, 8)
    X = X[groups.argsort()]
    straight = learn(KMeans(8, random_state=0, threads=1), X, 5000)
    resumed = pickle.loads(pickle.dumps(learn(KMeans(8, random_state=0), X[:15_000], 5000)))
    learn(resumed.set_params(threads=3), X[15_000:], 5000)
    assert_array_equal(resumed.cluster_centers_, straight.cluster_centers_)


def test_memory_does_not_grow_with_the_stream():
    random, model, sizes = np.random.default_rng(0), KMeans(10, random_state=0), []
    for step in range(600):
        model.partial_fit(random.normal(step, size=(50, 4)))
        if step in (199, 599):
            sizes.append(len(pickle.dumps(model)))
    assert sizes[1] < 1.2 * sizes[0]


def test_it_carries_on_from_a_weighted_fit_and_fit_starts_afresh():
    model = KMeans(2, init=[[0], [100]], tol=0).fit([[0], [100]], sample_weight=[3, 1])
    model.partial_fit([[4], [106], [-50]], sample_weight=[1, 2, 0])
    assert model.cluster_centers_.ravel().tolist() == [1, 104]
    assert model.fit([[0], [100]]).partial_fit([[2]]).cluster_centers_.ravel().tolist() == [1, 100]


def test_a_large_offset_changes_nothing(blobs):
    X = blobs(4000, 2, 4, spread=20)[0].round()
    near, far = (learn(KMeans(4, random_state=0), X + offset, 500) for offset in (0, 1.7e12))
    assert far.score(X + 1.7e12) == pytest.approx(near.score(X), rel=1e-3)


@pytest.mark.parametrize(
    ("batch", "cause"),
    [([[0, np.nan]], "row 0, column 1"), ([[0]], "2 features"), ([[1e200, 0]], "1e")],
)
def test_a_refused_batch_changes_nothing(blobs, batch, cause):
    model = learn(KMeans(3, random_state=0), blobs(200, 2, 3)[0], 100)
    before = pickle.dumps(model)
    with pytest.raises(ValueError, match=cause):
        model.partial_fit(batch)
    assert pickle.dumps(model) == before


def test_medians_have_no_partial_fit_and_say_why():
    with pytest.raises(AttributeError) as refusal:
        KMeans(1, distance="manhattan").partial_fit([[0]])
    assert "not manhattan" in str(refusal.value.__cause__)
