from collections.abc import Callable
from typing import Self, TypedDict, final, type_check_only

from centromap._arrays import Floats, Labels, Rows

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

@type_check_only
class Fitted(TypedDict):
    centroids: Floats
    labels: Labels
    sse: float
    rounds: int
    converged: bool
    cluster_weights: Floats

def fit(
    settings: Settings,
    rows: Rows,
    weights: Floats | None,
    threads: int | None,
    listener: Callable[[str, int, int], None] | None,
) -> Fitted: ...
def labels(centroids: Floats, distance: str, rows: Rows, threads: int | None) -> Labels: ...
def distances(centroids: Floats, distance: str, rows: Rows, threads: int | None) -> Floats: ...
def sse(
    centroids: Floats, distance: str, rows: Rows, weights: Floats | None, threads: int | None
) -> float: ...

@final
class Stream:
    def __new__(cls, json: str) -> Self: ...
    def __getnewargs__(self) -> tuple[str]: ...
    @staticmethod
    def check_distance(distance: str) -> None: ...
    @staticmethod
    def after(settings: Settings, centroids: Floats, weights: list[float], sse: float) -> Stream: ...
    def learn(
        self, rows: Rows, weights: Floats | None, threads: int | None
    ) -> tuple[Floats, Labels, float]: ...
