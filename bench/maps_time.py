"""Time the map searches on two threads and the default grid, against their targets.

python bench/maps_time.py
"""

from __future__ import annotations

import statistics
import sys
import time
from typing import Literal

import numpy as np

import centromap

Method = Literal["distances", "dbm2", "neighbours"]

FEATURES = 64
THREADS = 2
# For each method and k, the most seconds that it may take.
TARGETS: dict[Method, dict[int, float]] = {
    "distances": {3: 0.02, 10: 0.02, 26: 0.02, 200: 0.3, 4096: 10.0},
    "dbm2": {3: 0.25, 10: 0.25, 26: 0.25, 200: 2.0},
    "neighbours": {3: 0.25, 10: 0.25, 26: 0.25, 200: 2.0},
}


def centroids(k: int) -> np.ndarray:
    """Points in a few loose groups, whose spread falls from feature to feature."""
    random = np.random.default_rng(k)
    groups = random.normal(size=(max(2, round(k**0.5)), FEATURES))
    points = groups[random.integers(len(groups), size=k)] + random.normal(size=(k, FEATURES)) / 2
    return points / np.sqrt(np.arange(1, FEATURES + 1))


def timings(method: Method, k: int, runs: int) -> tuple[float, float]:
    """The median seconds on the clock and on the CPU, over as many seeds."""
    points, wall, cpu = centroids(k), [], []
    for seed in range(runs):
        began, used = time.perf_counter(), time.process_time()
        centromap.place(points, method=method, seed=seed, threads=THREADS)
        wall.append(time.perf_counter() - began)
        cpu.append(time.process_time() - used)
    return statistics.median(wall), statistics.median(cpu)


def main() -> bool:
    """Print a line for each target, and return whether any was missed."""
    missed = 0
    for method, limits in TARGETS.items():
        for k, most in limits.items():
            wall, cpu = timings(method, k, runs=1 if k > 1000 else 5)
            print(f"{method:10} k={k:<5} {wall:7.3f} s (<= {most}), {cpu:7.3f} s of CPU")
            missed += wall > most
    print(f"{missed} targets missed")
    return missed > 0


if __name__ == "__main__":
    sys.exit(main())
