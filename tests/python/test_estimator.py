"""KMeans behaves as scikit-learn's does."""

import pickle

import numpy as np
import pandas as pd
import pytest
import sklearn.cluster
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from scipy.spatial.distance import cdist
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils import estimator_checks

from centromap import KMeans

# The two that scikit-learn declares for its own KMeans: a random start depends on the row order.
EXPECTED_FAILURES = {
    f"check_sample_weight_equivalence_on_{kind}_data": "as in scikit-learn's KMeans"
    for kind in ("dense", "sparse")
}


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("distance", ["euclidean", "manhattan", "chebyshev", "cosine"])
def test_passes_check_estimator(distance):
    model = KMeans(distance=distance)
    estimator_checks.check_estimator(model, expected_failed_checks=EXPECTED_FAILURES)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "check",
    [
        "check_dataframe_column_names_consistency",
        "check_get_feature_names_out_error",
        "check_global_output_transform_pandas",
        "check_set_output_transform",
        "check_set_output_transform_pandas",
        "check_set_output_transform_polars",
        "check_transformer_get_feature_names_out",
        "check_transformer_get_feature_names_out_pandas",
    ],
)
def test_passes_the_checks_of_feature_names_and_output(check):
    getattr(estimator_checks, check)("KMeans", KMeans(3))


def test_has_scikit_learns_parameters_and_defaults():
    assert KMeans().get_params().items() >= sklearn.cluster.KMeans().get_params().items()


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize(("rows", "columns", "k"), [(300, 1, 4), (5000, 20, 8), (3000, 70, 40)])
def test_same_start_gives_scikit_learns_result(blobs, rows, columns, k, weighted):
    X, _ = blobs(rows, columns, 6, spread=1)
    weights = np.random.default_rng(1).uniform(0.5, 3, rows) if weighted else None
    ours, theirs = (
        kind(k, init=X[:k], tol=0).fit(X, sample_weight=weights)
        for kind in (KMeans, sklearn.cluster.KMeans)
    )
    assert_array_equal(ours.labels_, theirs.labels_, strict=True)
    assert_allclose(ours.cluster_centers_, theirs.cluster_centers_, atol=1e-9)
    assert ours.inertia_ == pytest.approx(theirs.inertia_)
    assert_allclose(ours.transform(X), theirs.transform(X), atol=1e-6)
    assert ours.score(X, sample_weight=weights) == pytest.approx(-theirs.inertia_)


@pytest.mark.parametrize("distance", ["euclidean", "manhattan", "chebyshev", "cosine"])
def test_every_method_uses_the_chosen_distance(blobs, distance):
    X, _ = blobs(400, 5, 4)
    model = KMeans(4, distance=distance, random_state=0).fit(X)
    expected = cdist(X, model.cluster_centers_, distance.replace("manhattan", "cityblock"))
    assert_allclose(model.transform(X), expected, atol=1e-12)
    assert_array_equal(model.predict(X), expected.argmin(1))
    assert_array_equal(model.labels_, expected.argmin(1))
    assert -model.score(X) == pytest.approx((expected.min(1) ** 2).sum())
    assert -model.score(X) == pytest.approx(model.inertia_)


def test_a_callable_start_is_tried_n_init_times_and_the_best_kept():
    X = np.array([[0.0, 0], [0, 1], [10, 0], [10, 1]])
    starts = [X[[0, 1]], X[[2, 0]], X[[2, 3]]]
    model = KMeans(2, init=lambda X, k, random_state: starts.pop(), n_init=3).fit(X)
    assert starts == []
    assert model.labels_.tolist() == [1, 1, 0, 0]


def test_an_array_start_with_restarts_warns():
    with pytest.warns(RuntimeWarning, match="n_init=3"):
        KMeans(1, init=[[0.0]], n_init=3).fit([[1.0]])


@pytest.mark.parametrize("init", ["k-means++", "random"])
@pytest.mark.parametrize("state", [int, np.int64, np.random.RandomState, np.random.default_rng])
def test_random_state_decides_the_result(blobs, state, init):
    X, _ = blobs(300, 4, 1)
    first, again, other = (
        KMeans(12, init=init, random_state=state(seed)).fit(X).labels_ for seed in (1, 1, 2)
    )
    assert_array_equal(first, again)
    assert (first != other).any()


def test_grid_search_over_a_pipeline_on_several_processes(blobs):
    X, groups = blobs(300, 4, 3)
    pipeline = make_pipeline(StandardScaler(), KMeans(random_state=0))
    grid = {"kmeans__n_clusters": [2, 3, 6]}
    search = GridSearchCV(pipeline, grid, scoring="adjusted_rand_score", cv=2, n_jobs=2)
    assert search.fit(X, groups).best_params_ == {"kmeans__n_clusters": 3}


def test_pickle_keeps_the_fit_and_clone_drops_it(blobs):
    X, _ = blobs(100, 3, 3)
    model = KMeans(3, effort="fast").fit(X)
    assert_array_equal(pickle.loads(pickle.dumps(model)).predict(X), model.labels_)
    with pytest.raises(NotFittedError):
        clone(model).predict(X)


def test_refitting_on_an_array_forgets_column_names():
    model = KMeans(1).fit(pd.DataFrame({"a": [1.0], "b": [2.0]}))
    assert model.feature_names_in_.tolist() == ["a", "b"]
    assert not hasattr(model.fit(np.ones((1, 3))), "feature_names_in_")


def test_predict_follows_centroids_that_the_user_sets():
    model = KMeans(2).fit([[0], [1]])
    model.cluster_centers_ = np.array([[100], [-100]], np.float32)
    assert model.predict([[-5], [5]]).tolist() == [1, 0]


def test_sparse_input_gives_the_dense_result(blobs):
    X = blobs(200, 6, 3)[0].clip(0)
    model = KMeans(3, random_state=0)
    assert_array_equal(model.fit_predict(sparse.csc_array(X)), model.fit_predict(X))


def test_sparse_input_too_large_for_memory_is_refused_with_its_size():
    with pytest.raises(ValueError, match=r"would need 8,388,608\.0 GiB"):
        KMeans(2).fit(sparse.coo_array((2**25, 2**25)))


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("n_clusters", 0),
        ("n_clusters", 2.5),
        ("init", "best"),
        ("init", [[np.nan], [0]]),
        ("n_init", "many"),
        ("max_iter", 0),
        ("tol", -1),
        ("tol", np.nan),
        ("random_state", -1),
        ("algorithm", "full"),
        ("copy_x", "yes"),
        ("verbose", -1),
        ("effort", "great"),
        ("distance", None),
        ("threads", 0),
        ("threads", 10**6),
    ],
)
def test_a_bad_parameter_is_named(name, value):
    with pytest.raises(ValueError, match=name):
        KMeans(2).set_params(**{name: value}).fit([[0], [1], [2]])


@pytest.mark.parametrize(
    ("options", "weights", "cause"),
    [
        ({"n_clusters": 4}, None, "n_samples=3 should be >= n_clusters=4"),
        ({"init": [[0], [1], [2]]}, None, "number of clusters 2"),
        ({"init": [[0, 0], [1, 1]]}, None, "number of features of the data 1"),
        ({}, [1, 1], "3 rows"),
        ({}, [1, -1, 1], "not negative"),
        ({}, [0, 0, 0], "weight"),
    ],
)
def test_a_mismatch_with_the_data_is_named(options, weights, cause):
    with pytest.raises(ValueError, match=cause):
        KMeans(2).set_params(**options).fit([[0], [1], [2]], sample_weight=weights)


def test_verbose_prints_the_steps(blobs, capsys):
    model = KMeans(3, verbose=1).fit(blobs(100, 2, 3)[0])
    lines = capsys.readouterr().out.splitlines()
    assert len(lines) > 1
    assert lines[-1].startswith(f"SSE {model.inertia_:.7g}")
