from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Self, TypedDict, final, type_check_only

import numpy as np
from numpy.typing import NDArray

from centromap._arrays import Floats, Labels, Rows
from centromap._tables import Column

__version__: str

@final
class Settings:
    def __new__(
        cls,
        *,
        k: int,
        distance: str,
        effort: str,
        start: Floats | None,
        random_rows: bool,
        seed: int,
        restarts: int,
        max_rounds: int,
        tolerance: float,
    ) -> Self: ...
    def check_for_shards(self) -> None: ...

@type_check_only
class Finished(TypedDict):
    centroids: Floats
    sse: float
    rounds: int
    converged: bool
    cluster_weights: Floats

@type_check_only
class Fitted(Finished):
    labels: Labels

def fit(
    settings: Settings,
    rows: Rows,
    weights: Floats | None,
    threads: int | None,
    listener: Callable[[str, int, int], None] | None,
    mapped: bool,
) -> Fitted: ...
def labels(centroids: Floats, distance: str, rows: Rows, threads: int | None) -> Labels: ...
def distances(centroids: Floats, distance: str, rows: Rows, threads: int | None) -> Floats: ...
def sse(
    centroids: Floats, distance: str, rows: Rows, weights: Floats | None, threads: int | None
) -> float: ...

@type_check_only
class Survey(TypedDict):
    extents: bytes
    sampled: NDArray[np.uintp]
    weights: Floats

def survey(
    rows: Rows,
    weights: Floats | None,
    first_row: int,
    threads: int | None,
    total_rows: int,
    k: int,
    seed: int,
) -> Survey: ...
def answer(
    rows: Rows, weights: Floats | None, first_row: int, threads: int | None, question: bytes
) -> bytes: ...
def merge(first: bytes, second: bytes) -> bytes: ...
def fit_shards(
    settings: Settings, start: Floats, extents: list[bytes], ask: Callable[[bytes], bytes]
) -> Finished: ...

@final
class Stream:
    def __new__(cls, json: str) -> Self: ...
    def __getnewargs__(self) -> tuple[str]: ...
    @staticmethod
    def check_distance(distance: str) -> None: ...
    @staticmethod
    def after(
        settings: Settings, centroids: Floats, weights: list[float], sse: float
    ) -> Stream: ...
    def learn(
        self, rows: Rows, weights: Floats | None, threads: int | None
    ) -> tuple[Floats, Labels, float]: ...

@final
class Table:
    @staticmethod
    def read(path: Path, reading: str, threads: int | None, model: Model | None) -> Table: ...
    @staticmethod
    def from_array(rows: Rows) -> Table: ...
    @staticmethod
    def from_columns(
        columns: list[Column], reading: str, threads: int | None, model: Model | None
    ) -> Table: ...

@type_check_only
class Scored(TypedDict):
    labels: Labels
    distances: Floats
    runners_up: Labels
    outliers: NDArray[np.bool_]
    warnings: list[str]

@final
class Model:
    def __new__(cls, json: str) -> Self: ...
    def __getnewargs__(self) -> tuple[str]: ...
    @staticmethod
    def read(path: Path) -> Model: ...
    def names(self) -> list[str]: ...
    def features(self) -> list[str]: ...
    def assign(self, table: Table, threads: int | None) -> Scored: ...

@final
class Analysis:
    @staticmethod
    def check(json: str) -> None: ...
    @staticmethod
    def fit(table: Table, json: str, like: Model | None) -> Analysis: ...
    @staticmethod
    def map(table: Table, json: str, labels: str | None) -> Analysis: ...
    def labels(self) -> Labels: ...
    def model(self) -> Model | None: ...
    def rename(self, cluster: int, name: str) -> None: ...
    def json(self) -> str: ...
    def text(self) -> str: ...
    def svg(self) -> str: ...
    def png(self) -> bytes: ...
    def html(self) -> str: ...
    def save(self, folder: Path) -> None: ...

@final
class Report:
    @staticmethod
    def compare(
        named: list[tuple[str | None, Table]], json: str, methods: Sequence[str] | None, runs: int
    ) -> Report: ...
    @staticmethod
    def steps(input: Table, json: str, start: list[str]) -> Report: ...
    def json(self) -> str: ...
    def text(self) -> str: ...
    def html(self) -> str: ...
    def save(self, folder: Path) -> None: ...

def framed(page: str) -> str: ...
def place(
    centroids: Floats,
    json: str,
    start: list[list[int] | None] | None,
    members: tuple[Rows, NDArray[np.uint32]] | None,
    weights: list[float] | None,
) -> str: ...
def draw(centroids: Floats, distance: str, placement: str) -> str: ...
def feature_scores(
    rows: Rows,
    labels: NDArray[np.uint32],
    weights: Floats | None,
    method: str,
    seed: int,
    threads: int | None,
) -> tuple[Floats, int | None]: ...
def silhouettes(
    rows: Rows,
    labels: NDArray[np.uint32],
    weights: Floats | None,
    distance: str,
    threads: int | None,
) -> Floats: ...
def rank(table: Table, json: str) -> tuple[str, list[str]]: ...
def command(arguments: list[str]) -> int: ...
