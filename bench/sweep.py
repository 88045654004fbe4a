"""Look for cliffs: Lloyd's rounds and predict beside the peers, on shapes nobody tuned to.

A shape passes at 2x the fastest peer (predict: 3x), or within 1.3x of the time that reading the
input once for each round takes. Each contender runs in a process of its own.
"""

from __future__ import annotations

import argparse
import importlib
import json
import os
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

import speed

# Kind of data, rows, columns, k, float type.
Shape = tuple[str, int, int, int, str]
SHAPES: list[Shape] = [
    ("groups", 100, 2, 3, "f8"),
    ("uniform", 100, 100, 10, "f4"),
    ("heavy", 1_000, 9, 16, "f8"),
    ("groups", 10_000_000, 2, 4, "f4"),
    ("uniform", 200_000, 1, 256, "f8"),
    ("uniform", 300_000, 2, 2, "f8"),
    ("duplicates", 30_000, 2, 4_096, "f4"),
    ("heavy", 200_000, 5, 30, "f4"),
    ("outlier", 100_000, 7, 50, "f8"),
    ("duplicates", 100_000, 17, 5, "f4"),
    ("uniform", 50_000, 33, 200, "f4"),
    ("groups", 10_000, 65, 2_048, "f4"),
    ("uniform", 20_000, 128, 16, "f4"),
    ("heavy", 20_000, 127, 512, "f4"),
    ("outlier", 20_000, 300, 40, "f8"),
    ("duplicates", 10_000, 511, 100, "f4"),
    ("uniform", 5_000, 1_536, 2, "f4"),
    ("groups", 10_000, 1_536, 64, "f4"),
]
PEERS = ["scikit-learn", "onedal", "faiss", "superkmeans"]
MODULES = {"scikit-learn": "sklearn.cluster", "onedal": "sklearnex.cluster"}


def draw_shapes(seed: int) -> list[Shape]:
    """As many other shapes, log-uniform in each size, within what the peers finish in seconds."""
    random, shapes = np.random.default_rng(seed), list[Shape]()
    while len(shapes) < len(SHAPES):
        n, d, k = np.exp(random.uniform(np.log([100, 1, 2]), np.log([1e7, 1537, 4097]))).astype(int)
        if 4 * k <= n and n * d <= 20_000_000 and n * k * (d + 8) <= 10**9:
            kind = random.choice(["groups", "uniform", "heavy", "duplicates", "outlier"])
            shapes.append((str(kind), int(n), int(d), int(k), str(random.choice(["f4", "f8"]))))
    return sorted(shapes, key=lambda shape: shape[2])


def make(kind: str, n: int, d: int, k: int, dtype: str) -> np.ndarray:
    random = np.random.default_rng(n + d + k)
    if kind == "uniform":
        return random.random((n, d)).astype(dtype)
    if kind == "heavy":
        return (random.standard_normal((n, d)) / random.standard_normal((n, 1))).astype(dtype)
    rows = speed.mixture(n, d, max(2, k // 2), np.dtype(dtype).type, seed=k)
    if kind == "duplicates":
        return rows[random.integers(n // 50 + 2 * k, size=n)]
    if kind == "outlier":
        rows[n // 2] = 1e12
    return rows


def seconds(job: Callable[[], object]) -> float:
    """The median of up to nine runs, or as many as start within a third of a second."""
    times: list[float] = []
    while len(times) < 9 and sum(times) < 0.3:
        began = time.perf_counter()
        job()
        times.append(time.perf_counter() - began)
    return float(np.median(times))


def read_seconds(x: np.ndarray) -> float:
    """One read of the input on every core."""
    parts = np.array_split(x.reshape(-1), os.cpu_count() or 1)
    with ThreadPoolExecutor(len(parts)) as pool:
        together = seconds(lambda: list(pool.map(np.max, parts)))
    return min(together, seconds(x.max))


def time_contender(name: str, x: np.ndarray, k: int) -> dict[str, float]:
    rows = x.astype(np.float32) if name in ("faiss", "superkmeans") else x
    start = rows[np.random.default_rng(0).choice(len(x), k, replace=False)]
    found = {"lloyd": seconds(lambda: speed.RACES["lloyd"][name](rows, k, 0, start.copy()))}
    predict: Callable[[np.ndarray], Any]
    if name == "superkmeans":
        return found
    if name == "faiss":
        predict = partial(importlib.import_module("faiss").knn, xb=start, k=1)
    else:
        estimator = importlib.import_module(MODULES.get(name, name)).KMeans
        rounds = speed.ITERATIONS if name == "centromap" else 1
        model = estimator(k, init=start, n_init=1, max_iter=rounds, tol=0).fit(rows)
        predict, found["rounds"] = model.predict, model.n_iter_
    found["predict"] = seconds(lambda: predict(rows))
    found["one row"] = seconds(lambda: predict(rows[:1]))
    return found


def child(name: str, folder: Path) -> None:
    warnings.simplefilter("ignore")
    time_contender(name, make("groups", 2_000, 8, 4, "f4"), 4)
    results = []
    for number, shape in enumerate(json.loads((folder / "shapes.json").read_text())):
        try:
            results.append(time_contender(name, np.load(folder / f"{number}.npy"), shape[3]))
        except (RuntimeError, ValueError) as error:
            if name == "centromap":
                raise
            print(f"{name} refused {shape}: {error}")
            results.append({})
    print(json.dumps(results))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, help="draws the shapes at random")
    parser.add_argument("--child", nargs=2, help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.child:
        return child(args.child[0], Path(args.child[1]))
    shapes = SHAPES if args.seed is None else draw_shapes(args.seed)
    reads, results = [], {}
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "shapes.json").write_text(json.dumps(shapes))
        for number, shape in enumerate(shapes):
            x = make(*shape)
            np.save(Path(folder, f"{number}.npy"), x)
            reads.append(read_seconds(x))
        for name in [*PEERS, "centromap"]:
            command = [sys.executable, __file__, "--child", name, folder]
            # FAISS warns on every call that it has few rows for a cluster.
            errors = subprocess.DEVNULL if name == "faiss" else None
            output = subprocess.check_output(command, env=speed.environment(name), stderr=errors)
            *notes, last = output.decode().splitlines()
            print(*(f"{note}\n" for note in notes if " refused " in note), sep="", end="")
            results[name] = json.loads(last)

    for number, shape in enumerate(shapes):
        ours, line = results["centromap"][number], "{:10} {:8} x {:4}, k={:<4} {}".format(*shape)
        for job, target, passes in [("lloyd", 2, ours["rounds"]), ("predict", 3, 1)]:
            lead = min(results[peer][number].get(job, np.inf) for peer in PEERS) / ours[job]
            floor = ours[job] / (passes * reads[number])
            mark = "      " if lead >= target or floor <= 1.3 else "MISSED"
            line += f" | {job} {ours[job] * 1e3:7.1f} ms {lead:5.1f}x, {floor:5.1f} reads {mark}"
        print(
            f"{line} | one row {results['scikit-learn'][number]['one row'] / ours['one row']:.1f}x"
        )


if __name__ == "__main__":
    main()
