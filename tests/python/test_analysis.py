"""The whole product from Python: fit, map, models, and the command."""

import json
import pickle
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from numpy.testing import assert_array_equal

import centromap

pytestmark = pytest.mark.filterwarnings("ignore::centromap.DataWarning")


@pytest.fixture(scope="module")
def frame(blobs):
    X, groups = blobs(120, 3, 3, spread=8)
    frame = pd.DataFrame(X.round(3), columns=["age", "income", "visits"])
    frame.loc[7, "income"] = np.nan
    frame.insert(0, "customer", [f"C{row:03}" for row in range(120)])
    return frame.assign(
        plan=np.array(["basic", "plus", "pro"])[groups],
        joined=pd.date_range("2020-01-01", periods=120),
    )


@pytest.fixture(scope="module")
def csv(frame, tmp_path_factory):
    path = tmp_path_factory.mktemp("input") / "people.csv"
    frame.to_csv(path, index=False)
    return path


@pytest.fixture(scope="module")
def analysis(frame):
    return centromap.fit(frame, k=3)


def command(*arguments):
    words = [sys.executable, "-m", "centromap", *map(str, arguments)]
    return subprocess.run(words, capture_output=True, encoding="utf-8")


def essentials(result):
    clusters = [
        [cluster[key] for key in ("name", "size", "centroid", "cell")]
        for cluster in result["clusters"]
    ]
    return clusters, [result[key] for key in ("features", "sse", "map", "structure")]


def test_python_and_the_command_give_one_result(csv, tmp_path):
    analysis = centromap.fit(csv, k=3, class_="plan", scale="zscore", grid=(8, 9), seed=4)
    analysis.save(tmp_path / "python")
    flags = ["-k3", "--class=plan", "--scale=zscore", "--grid=8x9", "--seed=4", "--json"]
    done = command("fit", csv, *flags, "--out", tmp_path / "command")
    assert json.loads(done.stdout) == analysis.to_dict()
    saved = [{f.name: f.read_bytes() for f in folder.iterdir()} for folder in tmp_path.iterdir()]
    assert len(saved[0]) == 5
    assert saved[0] == saved[1]


def test_the_command_passes_on_its_exit_status(csv):
    assert command("--version").stdout.split() == ["centromap", centromap.__version__]
    assert command("fit", csv, "-k", "500").returncode == 1
    assert command("fit", "--no-such-option").returncode == 2


KINDS = {
    "pandas": lambda frame: frame,
    "nullable pandas": lambda frame: frame.convert_dtypes(),
    "categorical pandas": lambda frame: frame.astype({"plan": "category", "customer": object}),
    "indexed pandas": lambda frame: frame.set_index("customer"),
    "polars": pl.from_pandas,
    "lazy polars": lambda frame: pl.from_pandas(frame).lazy(),
    "arrow": pa.Table.from_pandas,
    "arrow batch": pa.RecordBatch.from_pandas,
}


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_of_frame_gives_the_files_result(frame, csv, kind, tmp_path):
    analysis, expected = centromap.fit(KINDS[kind](frame), k=3), centromap.fit(csv, k=3)
    assert essentials(analysis.to_dict()) == essentials(expected.to_dict())
    analysis.save(tmp_path)
    saved = pd.read_csv(tmp_path / "labels.csv")
    assert_array_equal(saved.customer, frame.customer)
    assert_array_equal(saved.cluster, expected.labels)


def test_an_array_is_clustered_as_it_is(blobs):
    X, _ = blobs(100, 2, 3)
    result = centromap.fit(X, k=3).to_dict()
    assert result["sse"] == pytest.approx(centromap.KMeans(3, random_state=0).fit(X).inertia_)


def test_odd_pandas_columns_are_read(blobs):
    X, _ = blobs(60, 3, 2)
    frame = pd.DataFrame(X, columns=[0, "a", "a"]).assign(id=2**60 + np.arange(60), ok=X[:, 0] > 0)
    assert centromap.fit(frame, k=2).to_dict()["features"] == ["0", "a", "a_2"]


@pytest.mark.parametrize("make", [pd.DataFrame, pl.DataFrame, pa.table])
def test_a_column_of_embeddings_is_spread(blobs, make):
    vectors = [*blobs(60, 2, 2)[0].tolist(), None]
    analysis = centromap.fit(make({"vector": vectors, "tags": [["a"]] * 61}), k=2)
    assert analysis.to_dict()["features"] == ["vector[0]", "vector[1]"]
    assert analysis.labels[-1] == -1


@pytest.mark.parametrize("make", [pl.DataFrame, pa.table])
def test_a_struct_is_spread(blobs, make):
    points = [{"x": x, "y": y} for x, y in blobs(60, 2, 2)[0]]
    analysis = centromap.fit(make({"point": [*points, None]}), k=2)
    assert analysis.to_dict()["features"] == ["point.x", "point.y"]
    assert analysis.labels[-1] == -1


def test_labels_too_large_for_a_float_stay_apart(blobs):
    X, groups = blobs(60, 2, 3)
    assert_array_equal(centromap.map(X, 2**60 + groups).labels, groups)


@pytest.mark.parametrize("k", [(2, 5), range(2, 6), "2..5"])
def test_a_range_of_k_is_searched(frame, k):
    result = centromap.fit(frame, k).to_dict()
    assert (result["k"], result["options"]["k"]) == (3, "2..5")


def test_a_row_with_no_values_is_left_unlabelled_with_a_warning(frame):
    holed = frame.copy()
    holed.loc[5, ["age", "income", "visits"]] = np.nan
    with pytest.warns(centromap.DataWarning):
        labels = centromap.fit(holed, k=np.int64(3)).labels
    assert np.flatnonzero(labels < 0).tolist() == [5]


def test_results_draw_themselves_and_names_stay_text(frame):
    analysis = centromap.fit(frame, k=3)
    analysis.rename(1, "</script><b>")
    assert analysis.names[1] == analysis.model.names[1] == "</script><b>"
    assert "</script><b>" in repr(analysis)
    assert "</script><b>" in "".join(ElementTree.fromstring(analysis._repr_svg_()).itertext())
    assert analysis._repr_html_().startswith("<iframe")
    assert "</script><b>" not in analysis._repr_html_() + analysis.to_html()
    assert analysis.to_png().startswith(b"\x89PNG")


def test_numbers_that_share_their_leading_digits_are_told_apart():
    latitudes = np.repeat([52.5163, 52.5208], 20) + np.linspace(-1e-5, 1e-5, 40)
    analysis = centromap.fit(pd.DataFrame({"latitude": latitudes}), k=2)
    for shown in (repr(analysis), analysis.to_html().partition('class="data"')[0]):
        assert "52.5163" in shown
        assert "52.5208" in shown


def test_a_measurement_given_as_the_class_is_warned_of(frame):
    with pytest.warns(centromap.DataWarning, match="each counts as a class"):
        centromap.fit(frame, k=3, class_="age")


def test_few_rows_are_not_called_one_cloud(repository):
    analysis = centromap.fit(repository / "examples/worked-example.csv", k=3)
    assert "<h1>3 clusters</h1>" in analysis.to_html()


def test_a_saved_model_repeats_the_labels_whatever_the_column_order(analysis, frame, tmp_path):
    analysis.save(tmp_path)
    model = pickle.loads(pickle.dumps(centromap.load(tmp_path / "model.json")))
    assigned = model.assign(frame[frame.columns[::-1]], strict=True)
    assert_array_equal(frame.assign(cluster=assigned).cluster, analysis.labels)
    assert (assigned.runners_up != assigned.labels).all()
    assert list(pd.DataFrame(assigned.to_dict())) == ["cluster", "distance", "runner_up", "outlier"]


@pytest.mark.parametrize("options", [{"class_": "plan", "weights": "relief"}, {"k": 25}])
def test_a_pickle_gives_the_same_files_without_holding_the_table(frame, options, tmp_path):
    first = centromap.fit(
        frame.assign(secret="hidden " + frame.customer), ignore="secret", **options
    )
    pickled = pickle.dumps(first)
    second = pickle.loads(pickled)
    assert b"hidden" not in pickled
    assert_array_equal(second.labels, first.labels)
    assert (second.to_dict(), repr(second)) == (first.to_dict(), repr(first))
    first.save(tmp_path / "first")
    second.save(tmp_path / "second")
    saved = [{f.name: f.read_bytes() for f in folder.iterdir()} for folder in tmp_path.iterdir()]
    assert saved[0] == saved[1]


def test_every_other_result_can_be_pickled(frame):
    for first in (
        centromap.map(np.eye(3)),
        centromap.steps(frame, 2),
        centromap.compare(frame, k=3, methods=["kp"], runs=1),
    ):
        assert pickle.loads(pickle.dumps(first)).to_html() == first.to_html()


def test_a_comparison_raises_each_tables_warnings(frame):
    with pytest.warns(centromap.DataWarning, match="mine: filled 1 missing cell"):
        centromap.compare({"mine": frame}, k=3, methods=["kp"], runs=1)


def test_rows_unlike_the_fitted_ones_warn_or_are_refused(analysis, frame):
    shrunk = frame.assign(income=frame.income / 1000)
    with pytest.warns(centromap.DataWarning, match="income"):
        analysis.model.assign(shrunk)
    with pytest.raises(ValueError, match="income"):
        analysis.model.assign(shrunk, strict=True)
    with pytest.raises(ValueError, match="visits"):
        analysis.model.assign(frame.drop(columns="visits"))


def test_a_refit_keeps_numbers_names_and_cells(analysis, frame):
    again = centromap.fit(frame[::-1], like=analysis, seed=5)
    assert_array_equal(again.labels[::-1], analysis.labels)
    assert again.names == analysis.names
    assert again.to_dict()["map"]["cells"] == analysis.to_dict()["map"]["cells"]


def test_given_clusters_are_mapped(frame, blobs):
    by_name, by_values = (centromap.map(frame, labels) for labels in ("plan", frame.plan))
    assert sorted(by_name.names) == sorted(by_values.names) == ["basic", "plus", "pro"]
    assert not hasattr(by_name, "model")

    X, _ = blobs(90, 2, 3)
    model = centromap.KMeans(3, random_state=0).fit(X)
    mapped = centromap.map(X, model.labels_)
    assert_array_equal(mapped.labels, model.labels_)
    assert mapped.to_dict()["sse"] == pytest.approx(model.inertia_)
    assert centromap.map(model.cluster_centers_).to_dict()["k"] == 3


def test_the_input_is_never_written_over(frame, tmp_path):
    frame.to_csv(path := tmp_path / "labels.csv", index=False)
    before = path.read_bytes()
    with pytest.raises(OSError, match=r"labels\.csv"):
        centromap.fit(path, k=3).save(tmp_path)
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [before]


@pytest.mark.parametrize(
    ("options", "error", "cause"),
    [
        ({"colour": "red"}, TypeError, "unknown option 'colour'"),
        ({"scale": "log"}, ValueError, "scale: .*`log`.*`minmax`"),
        ({"k": 0}, ValueError, "at least 1"),
        ({"grid": "big"}, ValueError, "grid"),
        ({"use": "height"}, ValueError, "height"),
        ({"like": "no-such-model.json"}, FileNotFoundError, "no-such-model"),
    ],
)
def test_a_bad_option_is_named(frame, options, error, cause):
    with pytest.raises(error, match=cause):
        centromap.fit(frame, **options)


def test_an_untidy_public_table_gives_one_result_from_its_file_and_from_pandas(datasets):
    path = datasets / "everyday" / "penguins_raw.csv"
    from_file, from_frame = (centromap.fit(data, k=3) for data in (path, pd.read_csv(path)))
    assert_array_equal(from_file.labels, from_frame.labels)
