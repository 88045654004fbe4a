"""Fast, exact k-means, with cluster maps that keep true distances."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from centromap._native import __version__

if TYPE_CHECKING:
    from centromap._kmeans import KMeans

__all__ = ["KMeans", "__version__"]

# Each name is imported on first use, so that the command never waits for NumPy or scikit-learn.
_HOMES = {"KMeans": "_kmeans"}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    found = globals()[name] = getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
    return found


def __dir__() -> list[str]:
    return __all__
