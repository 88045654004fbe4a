"""Inputs on which k-means tools go wrong, through the Python boundary."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from sklearn.exceptions import ConvergenceWarning

from centromap import KMeans

PAIRS = np.array([0.0, 1, 10, 11])


def column(values, dtype=np.float64):
    return np.asarray(values, dtype).reshape(-1, 1)


@pytest.mark.parametrize("copies", [1, 1000])
@pytest.mark.parametrize(("offset", "dtype"), [(1e6, np.float32), (1.7e12, np.float64)])
def test_a_large_offset_changes_nothing(offset, dtype, copies):
    X = column(np.tile(PAIRS + offset, copies), dtype)
    model = KMeans(2, random_state=0).fit(X)
    assert sorted(model.cluster_centers_.ravel() - offset) == [0.5, 10.5]
    assert model.inertia_ == -model.score(X) == copies
    assert_array_equal(model.predict(X), model.labels_)


def test_a_float64_start_is_not_rounded_to_the_type_of_the_rows():
    start = column([0.5, 10.5, 1e6 + 0.5, 1e6 + 10.5])
    model = KMeans(4, init=start).fit(column([*PAIRS, *(PAIRS + 1e6)], np.float32))
    assert_array_equal(model.cluster_centers_, start, strict=True)
    assert model.inertia_ == 2


def test_a_far_row_does_not_stop_the_run_early():
    assert KMeans(3, init=column([0, 1, 1e4])).fit(column([0, 1, 2, 3, 10, 1e4])).inertia_ == 5


def test_one_round_ends_on_an_exact_assignment():
    X = column([0, 1, 2, 3, 10])
    model = KMeans(2, init=column([0, 1]), max_iter=1).fit(X)
    assert model.cluster_centers_.ravel().tolist() == [0, 4]
    assert (model.inertia_, model.n_iter_, model.converged_) == (42, 1, False)
    assert_array_equal(model.predict(X), model.labels_)


def test_too_few_distinct_rows_warn():
    with pytest.warns(ConvergenceWarning, match=r"distinct clusters \(2\)"):
        model = KMeans(3).fit(column([3, 3, 3, 8, 8]))
    assert model.inertia_ == 0
    assert model.cluster_centers_.shape == (3, 1)


def test_a_row_of_no_weight_holds_no_cluster():
    model = KMeans(2, init=column([6, -500]))
    model.fit(column([0, 2, 10, 12, 1000]), sample_weight=[1, 1, 1, 1, 0])
    assert sorted(model.cluster_centers_.ravel()) == [1, 11]
    assert model.inertia_ == 4


def test_the_thread_count_changes_no_bit(blobs):
    X, _ = blobs(100_000, 4, 6, spread=2)
    one, *others = (KMeans(6, random_state=0, threads=count).fit(X) for count in (1, 2, 5))
    for other in others:
        assert_array_equal(other.cluster_centers_, one.cluster_centers_)
        assert other.inertia_ == one.inertia_


def read_only(X):
    X = X.copy()
    X.flags.writeable = False
    return X


def unaligned(X):
    return np.frombuffer(b"\0" + X.tobytes(), offset=1).reshape(X.shape)


FORMS = {
    "fortran": np.asfortranarray,
    "strided": lambda X: X.repeat(2, axis=1)[:, ::2],
    "reversed": lambda X: X[::-1].copy()[::-1],
    "read-only": read_only,
    "unaligned": unaligned,
    "big-endian": lambda X: X.astype(">f8"),
    "big-endian single": lambda X: X.astype(">f4"),
    "half": lambda X: X.astype(np.float16),
    "integer": lambda X: X.astype(np.int16),
    "object": lambda X: X.astype(object),
    "list": lambda X: X.tolist(),
}


@pytest.mark.parametrize("form", FORMS)
def test_any_form_of_array_gives_the_plain_result_and_is_left_alone(blobs, form):
    X = (blobs(200, 3, 4)[0] * 10).round()
    given = FORMS[form](X)
    plain, model = (KMeans(4, random_state=0, copy_x=False).fit(rows) for rows in (X, given))
    assert_array_equal(model.cluster_centers_, plain.cluster_centers_)
    assert_array_equal(model.predict(given), plain.labels_)
    assert_array_equal(given, X)


@pytest.mark.parametrize("method", ["fit", "predict", "transform", "score"])
@pytest.mark.parametrize(("value", "name"), [(np.nan, "NaN"), (-np.inf, "infinity")])
def test_nan_and_infinity_are_refused_with_their_place(blobs, value, name, method):
    X, _ = blobs(50, 3, 2)
    model = KMeans(2).fit(X)
    X[17, 2] = value
    with pytest.raises(ValueError, match=f"{name} at row 17, column 2"):
        getattr(model, method)(X)


def test_masked_cells_are_refused():
    with pytest.raises(ValueError, match="masked"):
        KMeans(2).fit(np.ma.masked_equal(column([0, 1, -999]), -999))
