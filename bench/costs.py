"""What the other distances cost beside Euclidean, and how much memory a fit takes.

Memory is the rise of the peak resident size, in a process of its own. Linux only.
"""

from __future__ import annotations

import multiprocessing
import re
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import get_args

import numpy as np

import centromap
import speed
from centromap._choices import Distance

MB = 1 << 20


def status(field: str) -> int:
    return 1024 * int(re.findall(rf"{field}:\s+(\d+)", Path("/proc/self/status").read_text())[0])


def extra_memory(data: Path, k: int) -> int:
    x, model = np.load(data), centromap.KMeans(k, random_state=0)
    Path("/proc/self/clear_refs").write_text("5")
    before = status("VmRSS")
    model.fit(x)
    return status("VmHWM") - before


def lloyd_seconds(x: np.ndarray, k: int, distance: Distance) -> float:
    start = x[np.random.default_rng(0).choice(len(x), k, replace=False)]
    model = centromap.KMeans(k, init=start, max_iter=speed.ITERATIONS, tol=0, distance=distance)
    times: list[float] = []
    while len(times) < 5 and sum(times) < 1:
        began = time.perf_counter()
        model.fit(x)
        times.append(time.perf_counter() - began)
    return float(np.median(times))


def main() -> None:
    for workload, (make, k) in speed.WORKLOADS.items():
        x = make(1)
        times = {distance: lloyd_seconds(x, k, distance) for distance in get_args(Distance)}
        euclidean = times.pop("euclidean")
        # A forked process would reuse the memory that these fits have freed.
        with TemporaryDirectory() as folder, multiprocessing.get_context("spawn").Pool(1) as pool:
            np.save(data := Path(folder, "rows.npy"), x)
            extra = pool.apply(extra_memory, (data, k))
        allowed = x.nbytes + 32 * len(x) + 256 * MB
        print(
            f"{workload:10}",
            *(f"{distance} {seconds / euclidean:4.1f}x |" for distance, seconds in times.items()),
            f"input {x.nbytes / MB:.0f} MB, fit {extra / MB:.0f} MB, limit {allowed / MB:.0f} MB",
        )


if __name__ == "__main__":
    main()
