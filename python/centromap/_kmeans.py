"""The scikit-learn estimator."""

import operator
import warnings
from collections.abc import Callable
from typing import Any, Literal, Self, TypeVar, cast

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import issparse
from sklearn.base import (
    BaseEstimator,
    ClassNamePrefixFeaturesOutMixin,
    ClusterMixin,
    TransformerMixin,
)
from sklearn.exceptions import ConvergenceWarning, NotFittedError
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import validate_data

from centromap import _native, _parameters
from centromap._arrays import (
    Floats,
    Labels,
    Rows,
    as_centroids,
    as_rows,
    as_weights,
    densify,
    is_plain,
    refuse_masked,
)
from centromap._choices import Distance, Effort
from centromap._shards import Shards, Slices

Method = TypeVar("Method", bound=Callable[..., Any])


def only_if_streamable(method: Method) -> Method:
    """Hides a method where the distance cannot be learnt from batches, as scikit-learn expects."""

    def check(model: "KMeans") -> bool:
        _native.Stream.check_distance(model.distance)  # Its refusal becomes the stated cause.
        return True

    return cast(Method, available_if(check)(method))


class KMeans(ClassNamePrefixFeaturesOutMixin, TransformerMixin, ClusterMixin, BaseEstimator):
    """Exact k-means with the interface of ``sklearn.cluster.KMeans``. It never rescales its input.

    Parameters
    ----------
    n_clusters : int, default=8
        The number of clusters.
    init : {"k-means++", "random"}, array of shape (n_clusters, n_features) or callable
        "k-means++" runs the search that `effort` names. Any other start is followed by plain
        Lloyd rounds alone, and keeps its numbering. A callable is called as
        ``init(X, n_clusters, random_state=...)``.
    n_init : "auto" or int, default="auto"
        How often to repeat the whole run, keeping the lowest SSE. "auto" is once.
    max_iter : int, default=300
        The most rounds over all rows.
    tol : float, default=1e-4
        A large run stops once a round lowers SSE by less than this share.
    verbose : int, default=0
        Prints each step, if not 0.
    random_state : int, RandomState, Generator or None, default=None
        An integer gives the same bits on any number of threads.
    copy_x : bool, default=True
        Has no effect: the input is never changed.
    algorithm : {"lloyd", "elkan"}, default="lloyd"
        Has no effect: both name the same result.
    effort : {"fast", "balanced", "thorough", "plain"}, default="balanced"
        How hard to look for a low SSE. "plain" is textbook k-means++.
    distance : {"euclidean", "manhattan", "chebyshev", "cosine"}, default="euclidean"
        How rows are compared.
    threads : int or None, default=None
        None follows ``OMP_NUM_THREADS``, or else takes every core.

    Attributes
    ----------
    cluster_centers_ : float64 array of shape (n_clusters, n_features)
    labels_ : int32 array of shape (n_samples,)
        The nearest centroid of each row, the lowest number on ties.
    inertia_ : float
        The weighted sum of squared distances from rows to their centroids (SSE).
    n_iter_ : int
        The rounds made over all rows.
    converged_ : bool
        Whether the run came to a standstill.
    n_steps_ : int
        The batches learnt from; `fit` counts as one.
    n_features_in_ : int
    feature_names_in_ : array of str
        Only where `X` has column names.

    Examples
    --------
    >>> KMeans(2, init=[[0], [10]]).fit([[0], [1], [10], [11]]).cluster_centers_.tolist()
    [[0.5], [10.5]]
    """

    cluster_centers_: Floats
    labels_: Any
    inertia_: float
    n_iter_: int
    converged_: bool
    n_steps_: int
    n_features_in_: int
    _stream: _native.Stream | None

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        init: Literal["k-means++", "random"] | ArrayLike | Callable[..., ArrayLike] = "k-means++",
        n_init: Literal["auto"] | int = "auto",
        max_iter: int = 300,
        tol: float = 1e-4,
        verbose: int = 0,
        random_state: int | np.random.RandomState | np.random.Generator | None = None,
        copy_x: bool = True,
        algorithm: Literal["lloyd", "elkan"] = "lloyd",
        effort: Effort = "balanced",
        distance: Distance = "euclidean",
        threads: int | None = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.init = init
        self.n_init = n_init
        self.max_iter = max_iter
        self.tol = tol
        self.verbose = verbose
        self.random_state = random_state
        self.copy_x = copy_x
        self.algorithm = algorithm
        self.effort = effort
        self.distance = distance
        self.threads = threads

    def fit(self, X: Any, y: object = None, sample_weight: ArrayLike | None = None) -> Self:
        """Clusters the rows of `X`. `y` is ignored."""
        return self._fit(X, sample_weight)

    @only_if_streamable
    def partial_fit(self, X: Any, y: object = None, sample_weight: ArrayLike | None = None) -> Self:
        """Learns from one more batch, in constant memory. The batches may come in any order.

        The first batch needs at least `n_clusters` rows. After `fit`, it carries on from that fit.
        `labels_` and `inertia_` then describe the latest batch. It exists only for the distances
        "euclidean" and "cosine".
        """
        if not self.__sklearn_is_fitted__():
            return self._fit(X, sample_weight, first_batch=True)
        rows = self._rows(X)
        weights = as_weights(sample_weight, len(rows))
        stream = self._stream or self._stream_after_fit()
        self.cluster_centers_, self.labels_, self.inertia_ = stream.learn(
            rows, weights, self.threads
        )
        self._stream, self.converged_ = stream, False
        self.n_steps_ += 1
        return self

    def fit_predict(self, X: Any, y: object = None, sample_weight: ArrayLike | None = None) -> Any:
        """Clusters the rows of `X`, and returns their labels."""
        return self.fit(X, sample_weight=sample_weight).labels_

    def fit_transform(
        self, X: Any, y: object = None, sample_weight: ArrayLike | None = None
    ) -> Any:
        """Clusters the rows of `X`, and returns their distances to the centroids."""
        return self.fit(X, sample_weight=sample_weight).transform(X)

    def predict(self, X: Any) -> Any:
        """The nearest centroid of each row, the lowest number on ties."""
        centroids = self._centroids()
        if shards := self._shards(X):
            return self._label_shards(shards)
        return _native.labels(centroids, self.distance, self._rows(X), self.threads)

    def transform(self, X: Any) -> Any:
        """The distance from each row to each centroid, in the float type of `X`."""
        centroids, distance = self._centroids(), self.distance

        def measure(rows: Rows, _weights: object, _first: int, threads: int | None) -> Any:
            return _native.distances(centroids, distance, rows, threads).astype(
                rows.dtype, copy=False
            )

        if shards := self._shards(X):
            return shards.stack(measure, shards.dtype, len(centroids))
        return measure(self._rows(X), None, 0, self.threads)

    def score(self, X: Any, y: object = None, sample_weight: ArrayLike | None = None) -> float:
        """Minus the SSE of `X` about the fitted centroids, so that higher is better."""
        centroids, distance = self._centroids(), self.distance

        def sse(rows: Rows, weights: Floats | None, _first: int, threads: int | None) -> float:
            return _native.sse(centroids, distance, rows, weights, threads)

        if shards := self._shards(X, sample_weight):
            return -shards.fold(sse, operator.add) if shards.shape[0] else 0.0
        rows = self._rows(X)
        return -sse(rows, as_weights(sample_weight, len(rows)), 0, self.threads)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "cluster_centers_")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags

    @property
    def _n_features_out(self) -> int:
        return len(self.cluster_centers_)

    def _fit(self, X: Any, weights: ArrayLike | None, *, first_batch: bool = False) -> Self:
        _parameters.check(self)
        search = _parameters.Search(self.effort, _parameters.seed_of(self.random_state))
        if first_batch and self.effort in ("fast", "balanced"):
            # Later batches undo the fine points of the first one's clusters.
            search = search._replace(effort="fast", most_rounds=3)
        if shards := self._shards(X, weights, reset=True):
            self._keep(self._run_on_shards(shards, search))
            self.labels_ = self._label_shards(shards)
            return self
        rows = self._rows(X, reset=True)
        _parameters.check_enough_rows(self, len(rows))
        fitted = self._best_run(rows, as_weights(weights, len(rows)), search)
        self.labels_ = fitted["labels"]
        self._keep(fitted)
        return self

    def _best_run(
        self, rows: Rows, weights: Floats | None, search: _parameters.Search
    ) -> "_native.Fitted":
        listener, mapped = _print_step if self.verbose else None, isinstance(rows, np.memmap)
        runs = _parameters.runs(self, rows, search)
        results = (_native.fit(run, rows, weights, self.threads, listener, mapped) for run in runs)
        return min(results, key=lambda fitted: fitted["sse"])

    def _run_on_shards(self, shards: Shards, search: _parameters.Search) -> "_native.Finished":
        """Finds the start on a sample, unless it is given, and makes the rounds on all rows."""
        given = not (isinstance(self.init, str) or callable(self.init))
        start = _parameters.checked_start(self, self.init, shards.shape[1]) if given else None
        settings = _parameters.settings(self, search, start)
        settings.check_for_shards()
        _parameters.check_enough_rows(self, shards.shape[0])
        extents, rows, weights = shards.survey(self.n_clusters, search.seed)
        if start is None:
            sample = as_rows(np.concatenate(rows))
            _parameters.check_enough_rows(self, len(sample))
            start = self._best_run(sample, np.concatenate(weights), search)["centroids"]
        return _native.fit_shards(settings, start, extents, shards.ask)

    def _label_shards(self, shards: Shards) -> Any:
        centroids, distance = self._centroids().copy(), self.distance

        def label(rows: Rows, _weights: object, _first: int, threads: int | None) -> Labels:
            return _native.labels(centroids, distance, rows, threads)

        return shards.stack(label, np.int32)

    def _keep(self, fitted: "_native.Finished") -> None:
        self.cluster_centers_ = fitted["centroids"]
        self.inertia_, self.n_iter_ = fitted["sse"], fitted["rounds"]
        self.converged_, self.n_steps_ = fitted["converged"], 1
        self._cluster_weights, self._stream = fitted["cluster_weights"], None
        if self.verbose:
            print(f"SSE {self.inertia_:.7g} after {self.n_iter_} rounds")
        if (used := np.count_nonzero(self._cluster_weights)) < self.n_clusters:
            # scikit-learn's words, which users' warning filters match.
            message = (
                f"Number of distinct clusters ({used}) found smaller than"
                f" n_clusters ({self.n_clusters}). Possibly due to duplicate points in X."
            )
            warnings.warn(message, ConvergenceWarning, stacklevel=4)

    def _stream_after_fit(self) -> _native.Stream:
        search = _parameters.Search(self.effort, _parameters.seed_of(self.random_state))
        settings = _parameters.settings(self, search)
        weights = self._cluster_weights.tolist()
        return _native.Stream.after(settings, self._centroids(), weights, self.inertia_)

    def _centroids(self) -> Floats:
        if not self.__sklearn_is_fitted__():
            raise NotFittedError("This KMeans instance is not fitted yet. Call 'fit' first.")
        return as_centroids(self.cluster_centers_)

    def _split(self, X: Any, weights: Any) -> Shards | None:
        """`X` as shards, if it is not to be read whole."""
        return Slices(X, weights, self.threads) if Slices.suit(X) else None

    def _shards(self, X: Any, weights: Any = None, *, reset: bool = False) -> Shards | None:
        if shards := self._split(X, weights):
            validate_data(self, shards.template, reset=reset, skip_check_array=True)
        return shards

    def _rows(self, X: Any, *, reset: bool = False) -> Rows:
        """`X` as Rust borrows it. Rust finds NaN and infinity as it reads."""
        # scikit-learn's validation takes longer than a small fit, and plain arrays need none.
        if is_plain(X) and not hasattr(self, "feature_names_in_"):
            rows: Rows = X
            if reset:
                self.n_features_in_ = rows.shape[1]
            if rows.shape[1] == getattr(self, "n_features_in_", None):
                return rows
        refuse_masked(X)
        dense = densify(X) if issparse(X) else X
        return as_rows(validate_data(self, dense, reset=reset, ensure_all_finite=False))


def _print_step(stage: str, done: int, total: int) -> None:
    print(f"{stage}: {done} of at most {total}" if total else f"{stage}: {done}")
