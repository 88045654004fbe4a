"""How good the efforts' clusters are, on the benchmark sets of Fränti and Sieranoja and on u1060.

The folder holds s1.csv, s3.csv, a2.csv and unbalance.csv (x, y, label), u1060.csv (x, y) and
u1060_best_known.csv (k, sse).
"""

from __future__ import annotations

import argparse
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from bkmeans import BKMeans
from sklearn.cluster import KMeans

import centromap

MODELS: dict[str, Callable[[int, int], Any]] = {
    "scikit-learn": lambda k, seed: KMeans(k, random_state=seed),
    "bkmeans": lambda k, seed: BKMeans(n_clusters=k, random_state=seed),
    "balanced": lambda k, seed: centromap.KMeans(k, random_state=seed),
    "thorough": lambda k, seed: centromap.KMeans(k, random_state=seed, effort="thorough"),
}


def load(folder: Path, name: str) -> np.ndarray:
    return np.loadtxt(folder / f"{name}.csv", delimiter=",", skiprows=1)


def finds_all(centroids: np.ndarray, truth: np.ndarray) -> bool:
    """Whether the centroid index is 0: each side is the nearest of one on the other side."""
    squares = ((centroids[:, None] - truth) ** 2).sum(axis=2)
    return all(len(set(squares.argmin(axis))) == len(truth) for axis in (0, 1))


def true_clusters(folder: Path) -> None:
    for name in ("s1", "s3", "a2", "unbalance"):
        table = load(folder, name)
        x, labels = np.ascontiguousarray(table[:, :2]), table[:, 2]
        truth = np.array([x[labels == label].mean(axis=0) for label in np.unique(labels)])
        for model in ("scikit-learn", "balanced"):
            fits = (MODELS[model](len(truth), seed).fit(x) for seed in range(20))
            found = sum(finds_all(fit.cluster_centers_, truth) for fit in fits)
            print(f"{name:10} {model:13} finds every cluster in {found} runs of 20")


def lowest_sse(folder: Path, seeds: int) -> None:
    x, known = load(folder, "u1060"), load(folder, "u1060_best_known")
    known = known[known[:, 0] >= 10]
    print("u1060, % above the published SSE at k =", *known[:, 0].astype(int))
    for name, make in MODELS.items():
        excess, times = np.zeros((len(known), seeds)), np.zeros((len(known), seeds))
        for at, seed in np.ndindex(excess.shape):
            model, began = make(int(known[at, 0]), seed), time.perf_counter()
            model.fit(x)
            times[at, seed] = time.perf_counter() - began
            excess[at, seed] = 100 * (model.inertia_ / known[at, 1] - 1)
        print(
            f"{name:13}",
            *(f"{mean:+.2f}" for mean in excess.mean(axis=1)),
            f"| mean {excess.mean():+.2f}, worst run {excess.max():+.2f},",
            f"{times.mean() * 1e3:.1f} ms",
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seeds", type=int, default=5, help="for u1060")
    arguments = parser.parse_args()
    true_clusters(arguments.folder)
    lowest_sse(arguments.folder, arguments.seeds)
