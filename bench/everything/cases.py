"""What is timed."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from .interfaces import Cost, app, command, python
from .tables import Shape

TINY = Shape(500, 4, towns=5)
TALL = Shape(500_000, 13)
WIDE = Shape(1_000, 3_000, grows="columns")
TALL_NOISE, WIDE_NOISE = (replace(shape, content="noise") for shape in (TALL, WIDE))
TALLEST = Shape(5_000_000, 8)
WIDEST = Shape(1_000, 5_000, grows="columns")
TOWNS = Shape(20_000, 13, towns=10_000, grows="towns")
MIDDLING = Shape(50_000, 13)
CENTROIDS = Shape(2_000, 13)

DISTANCES = ("manhattan", "chebyshev", "cosine")
SCORES = ("correlation", "gain-ratio", "info-gain", "relief")
CENTROID_MAPS = ("neighbours", "dbm2", "ks", "kq")
ROW_MAPS = ("kp", "b2fm")
# Each of these also runs one of the four weightings.
WEIGHTED_MAPS = ("wmc", "wmg", "wmi", "wmr")


class Case(NamedTuple):
    interface: Callable[[Path, str, Path], Cost]
    shape: Shape
    job: str
    suffix: str = "csv"
    usual: bool = True
    """Whether a person would expect it within the patience of 10 s."""
    power: int = 1
    """How the job itself grows: a map weighs every pair of its clusters."""

    def __str__(self) -> str:
        return f"{self.interface.__name__} {self.shape} {self.suffix}: {self.job}"


def commands() -> Iterator[Case]:
    for shape in (TALL, WIDE, TALL_NOISE, WIDE_NOISE):
        variants = ["", *(f" --distance {name}" for name in DISTANCES)]
        methods = [*ROW_MAPS, *WEIGHTED_MAPS]
        if shape.content == "noise":
            # Noise may get 2 clusters, and Lloyd's rounds settle slowest with more.
            variants += [f" -k 8{variant}" for variant in variants]
        else:
            methods += CENTROID_MAPS
        variants += [f" --method {name}" for name in methods]
        yield from (Case(command, shape, f"fit FILE{variant}") for variant in variants)
    for shape in (TALL, WIDE):
        yield Case(command, shape, "fit FILE -k 2 --out OUT")
        yield Case(command, shape, "fit FILE -k 8 --like MODEL")
        yield Case(command, shape, "fit FILE -k 8 --scale robust --categories use")
        for effort in ("fast", "plain", "thorough"):
            yield Case(command, shape, f"fit FILE -k 8 --effort {effort}")
        yield Case(command, shape, "assign MODEL FILE")
        yield Case(command, shape, "map FILE --labels kind")
        yield Case(command, shape, "rank FILE --class kind")
    for suffix in ("tsv", "csv.gz", "parquet", "npy", "arff"):
        yield Case(command, TALL, "fit FILE -k 8", suffix)
    yield Case(command, MIDDLING, "fit FILE -k 8", "xlsx")
    yield Case(command, MIDDLING, "compare FILE --class kind --out OUT")
    for job in ("fit FILE", "steps FILE -k 3", "compare FILE --class kind", "map FILE"):
        yield Case(command, TINY, f"{job} --out OUT")
    for shape in (TALLEST, WIDEST, TOWNS):
        yield Case(command, shape, "fit FILE --out OUT")
    yield Case(command, TOWNS, "rank FILE --class town")
    yield Case(command, TOWNS, "fit FILE -k 8 --class town")
    yield Case(command, TOWNS, "fit FILE -k 8 --categories use", usual=False)
    yield Case(command, TALL, "fit FILE -k 2..400", usual=False)
    yield Case(command, TALL, "fit FILE -k 2000 --out OUT", usual=False)
    yield Case(command, WIDE, "map FILE --out OUT")
    for method in ("distances", "kp", *CENTROID_MAPS):
        yield Case(command, CENTROIDS, f"map FILE --method {method}", "npy", usual=False, power=2)


def library() -> Iterator[Case]:
    for shape in (TINY, TALL, WIDE):
        yield Case(python, shape, "fit(X)", "npy")
        yield Case(python, shape, "fit(pandas).save(OUT)", "parquet")
        yield Case(python, shape, "model = fit(polars, 8).model; model.assign(polars)", "parquet")
    for shape in (TALL_NOISE, WIDE_NOISE):
        for distance in ("euclidean", *DISTANCES):
            job = f"KMeans(8, distance={distance!r}, random_state=0).fit(X)"
            yield Case(python, shape, job, "npy")
    for shape in (TALL, WIDE):
        for call in ("predict", "transform", "score", "partial_fit"):
            yield Case(python, shape, f"model = KMeans(8).fit(X[:100]); model.{call}(X)", "npy")
        for score in SCORES:
            yield Case(python, shape, f"feature_scores(X, kinds, {score!r})", "npy")
        yield Case(python, shape, "map(X, kinds)", "npy")
    yield Case(python, TALLEST, "KMeans(2, random_state=0).fit(X)", "npy")
    yield Case(python, TALLEST, "fit(pandas, 8)", "parquet")
    yield Case(python, TALL, "KMeans(2000, random_state=0).fit(X)", "npy", usual=False)
    yield Case(python, TINY, "place(X).to_svg()", "npy")
    yield Case(python, WIDE, "silhouette_samples(X, kinds)", "npy")


def pages() -> Iterator[Case]:
    for shape in (TINY, TALL, WIDE):
        yield Case(app, shape, "fit")
    yield Case(app, TALL_NOISE, "fit distance=manhattan weights=relief")
    yield Case(app, TALLEST, "fit k=8", "parquet")
    yield Case(app, TOWNS, "fit k=2000", usual=False)
    for shape in (TALL, WIDE):
        yield Case(app, shape, "compare k=7 effort=balanced", usual=False)


CASES = [*commands(), *library(), *pages()]
