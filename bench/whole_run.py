"""Times `centromap fit` on a CSV file against Polars and scikit-learn, as whole processes.

    cargo build --release && python bench/whole_run.py

The rival only reads, scales and clusters, at scikit-learn's defaults. centromap also maps the
clusters and explains them. Needs numpy, polars and scikit-learn, on Linux or macOS.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

COLUMNS = 16
K = 10

MAKE = f"""
import sys
import numpy as np, polars as pl
rows, random = int(sys.argv[2]), np.random.default_rng(0)
centres = random.uniform(-10, 10, ({K}, {COLUMNS}))
values = centres[random.integers({K}, size=rows)] + random.normal(0, 3, (rows, {COLUMNS}))
pl.DataFrame(values).write_csv(sys.argv[1], float_precision=6)
"""

RIVAL = f"""
import json, sys
import polars as pl
from sklearn.cluster import KMeans
from sklearn.preprocessing import minmax_scale
points = minmax_scale(pl.read_csv(sys.argv[1]).to_numpy(order="c", writable=True), copy=False)
print(json.dumps({{"sse": KMeans({K}, random_state=0, copy_x=False).fit(points).inertia_}}))
"""


@dataclass(frozen=True)
class Run:
    """What one process took, and the SSE that it printed."""

    seconds: float
    cpu_seconds: float
    peak_megabytes: float
    sse: float


def measure(command: list[str]) -> Run:
    """Runs a command that prints JSON with an `sse`."""
    with tempfile.TemporaryFile() as output:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=output)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, command)
        output.seek(0)
        sse = json.load(output)["sse"]
    peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return Run(seconds, usage.ru_utime + usage.ru_stime, peak_bytes / 1e6, sse)


def race(binary: str, rows: int, repeats: int, folder: str) -> dict[str, list[Run]]:
    """Runs both programs in turn on one new file."""
    path = str(Path(folder, "table.csv"))
    # In a process of its own, since a child's peak memory starts from its parent's.
    subprocess.run([sys.executable, "-c", MAKE, path, str(rows)], check=True)
    commands = {
        "centromap": [binary, "fit", path, "-k", str(K), "--json"],
        "Polars + scikit-learn": [sys.executable, "-c", RIVAL, path],
    }
    runs: dict[str, list[Run]] = {name: [] for name in commands}
    for _ in range(repeats):
        for name, command in commands.items():
            runs[name].append(measure(command))
    return runs


def main() -> None:
    """Prints the medians as a Markdown table."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[100_000, 1_000_000])
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--binary", default=Path(__file__).parents[1] / "target/release/centromap")
    arguments = parser.parse_args()

    print("| Rows | Program | Seconds | CPU seconds | Peak MB | SSE |")
    print("| ---: | --- | ---: | ---: | ---: | ---: |")
    for rows in arguments.rows:
        with tempfile.TemporaryDirectory() as folder:
            results = race(str(arguments.binary), rows, arguments.repeats, folder)
        for name, runs in results.items():
            seconds = statistics.median(run.seconds for run in runs)
            cpu = statistics.median(run.cpu_seconds for run in runs)
            peak = statistics.median(run.peak_megabytes for run in runs)
            figures = f"{seconds:.2f} | {cpu:.2f} | {peak:.0f} | {runs[0].sse:.6g}"
            print(f"| {rows:,} | {name} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
