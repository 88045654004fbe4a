"""place, feature_scores, rank, compare and steps."""

from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

import centromap

pytestmark = pytest.mark.filterwarnings("ignore::centromap.DataWarning")

RECTANGLE = [[0, 0], [0, 3], [4, 0], [4, 3]]


def test_a_rectangle_is_mapped_without_error():
    layout = centromap.place(RECTANGLE, method="distances", grid=(12, 15))
    assert (layout.grid, layout.cells.shape, layout.neighbours_kept) == ((12, 15), (4, 2), 1)
    assert layout.stress == pytest.approx(0, abs=1e-7)
    assert layout.to_dict()["cells"] == layout.cells.tolist()
    assert ElementTree.fromstring(layout._repr_svg_()).tag.endswith("svg")


def test_undefined_scores_are_none():
    layout = centromap.place([[1.0, 2.0]])
    assert layout.dbm2 is None
    assert layout.to_svg()


def test_a_map_that_starts_from_an_earlier_one_does_not_jump(blobs):
    centroids, _ = blobs(13, 6, 13)
    before = centromap.place(centroids[:12], grid="15x15")
    after = centromap.place(centroids + 0.01 * blobs(13, 6, 1)[0], start=before, seed=9)
    assert after.grid == (15, 15)
    assert np.abs(after.cells[:12] - before.cells).max() <= 2


@pytest.mark.parametrize("method", ["neighbours", "dbm2", "ks", "kp", "b2fm", "kq", "wmi"])
def test_every_kind_of_method_gives_each_centroid_a_cell(blobs, method):
    X, _ = blobs(100, 3, 5)
    model = centromap.KMeans(5, random_state=0).fit(X)
    extras = {"rows": X, "labels": model.labels_, "weights": [1, 0.5, 0.2], "generations": 20}
    layout = centromap.place(model.cluster_centers_, method, **extras)
    assert layout.method == method
    assert len(np.unique(layout.cells, axis=0)) == 5


@pytest.mark.parametrize(
    ("centroids", "options", "cause"),
    [
        ([1, 2], {}, "2 dimensions"),
        ([[0, np.nan]], {}, "row 0, column 1"),
        (np.eye(5), {"grid": (2, 2)}, "3x3"),
        (RECTANGLE, {"method": "umap"}, "umap"),
        (RECTANGLE, {"start": [[-1, 0]]}, "start"),
    ],
)
def test_a_map_that_cannot_be_made_is_refused(centroids, options, cause):
    with pytest.raises(ValueError, match=cause):
        centromap.place(centroids, **options)


@pytest.mark.parametrize("labels", [[0, 0, 1, 1], [7, 7, -1, -1], pd.Series(list("bbaa"))])
def test_feature_scores_take_any_labels(labels):
    X = [[0, 5], [0, 7], [1, 5], [1, 7]]
    assert centromap.feature_scores(X, labels, method="info-gain").tolist() == [1, 0]


@pytest.mark.parametrize("labels", [[0, np.nan], ["a", None]])
def test_a_missing_label_is_refused(labels):
    with pytest.raises(ValueError, match="row 1 is missing"):
        centromap.feature_scores([[0], [1]], labels)


@pytest.fixture
def classed(blobs):
    X, groups = blobs(60, 3, 3)
    return pd.DataFrame(X, columns=list("abc")).assign(kind=np.array(list("xyz"))[groups])


@pytest.mark.parametrize("method", ["correlation", "gain-ratio", "info-gain", "relief"])
def test_rank_agrees_with_feature_scores(classed, method):
    ranked = centromap.rank(classed, class_="kind")
    scores = centromap.feature_scores(classed[list("abc")], classed.kind, method)
    assert [ranked[name][method.replace("-", "_")] for name in "abc"] == pytest.approx(scores)


def test_compare_runs_the_chosen_methods_on_named_tables(classed, tmp_path):
    report = centromap.compare({"mine": classed}, class_="kind", methods=["kp", "wmi"], runs=1)
    (dataset,) = report.to_dict()["datasets"]
    assert (dataset["name"], list(dataset["methods"])) == ("mine", ["kp", "wmi"])
    report.save(tmp_path)
    assert (tmp_path / "report.html").read_bytes() == report.to_html().encode()


def test_steps_end_at_the_worked_examples_answer(repository):
    steps = centromap.steps(repository / "examples/worked-example.csv", start=["A1", "A4", "A2"])
    assert steps.to_dict()["sse"] == pytest.approx(12.41667, abs=1e-5)
    assert steps._repr_html_().startswith("<iframe")


@pytest.mark.parametrize("distance", ["euclidean", "manhattan", "chebyshev", "cosine"])
def test_silhouettes_match_scikit_learns(distance):
    from sklearn.metrics import silhouette_samples

    random = np.random.default_rng(0)
    X, labels = random.normal(size=(300, 5)), random.choice(["a", "b", "c"], 300)
    ours = centromap.silhouette_samples(X, labels, distance=distance)
    np.testing.assert_allclose(ours, silhouette_samples(X, labels, metric=distance), atol=1e-12)
