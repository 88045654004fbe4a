"""Fast, exact k-means, with cluster maps that keep true distances."""

from importlib import import_module
from typing import TYPE_CHECKING

from centromap._native import __version__

# `map` and `dask` are public too, but a star import must not hide the built-in or the package.
__all__ = [
    "Analysis",
    "Assignments",
    "DataWarning",
    "KMeans",
    "Layout",
    "Model",
    "Report",
    "__version__",
    "compare",
    "feature_scores",
    "fit",
    "load",
    "place",
    "rank",
    "silhouette_samples",
    "steps",
]

if TYPE_CHECKING:
    from centromap import dask as dask
    from centromap._analysis import Analysis, fit
    from centromap._analysis import map as map
    from centromap._kmeans import KMeans
    from centromap._layout import Layout, place
    from centromap._model import Assignments, Model, load
    from centromap._paper import compare, rank, steps
    from centromap._results import DataWarning, Report
    from centromap._scores import feature_scores, silhouette_samples
else:
    # Each name is imported on first use, so that the command never waits for NumPy or scikit-learn.
    _MODULES = {
        "_analysis": ("Analysis", "fit", "map"),
        "_kmeans": ("KMeans",),
        "_layout": ("Layout", "place"),
        "_model": ("Assignments", "Model", "load"),
        "_paper": ("compare", "rank", "steps"),
        "_results": ("DataWarning", "Report"),
        "_scores": ("feature_scores", "silhouette_samples"),
    }

    def __getattr__(name: str) -> object:
        if name == "dask":
            return import_module(f"{__name__}.dask")
        for module, names in _MODULES.items():
            if name in names:
                globals()[name] = getattr(import_module(f"{__name__}.{module}"), name)
                return globals()[name]
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__all__, "map"]
