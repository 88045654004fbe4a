"""Times the paper's experiment and the feature scores, as whole processes.

    python bench/paper.py target/release/centromap FOLDER

FOLDER holds the 14 ARFF files that docs/paper.md lists.
"""

import argparse
import os
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np

DATASETS = [
    "page-blocks",
    "arrhythmia",
    "column_3C_weka",
    "glass",
    "heart-statlog",
    "iris",
    "ionosphere",
    "optdigits",
    "diabetes",
    "ecoli",
    "vowel",
    "waveform-5000",
    "wine",
    "breast-w",
]
# Rows, columns and classes.
SHAPES = [(500_000, 13, 8), (1_000, 3_000, 8), (200_000, 13, 2_000)]


def report(name: str, command: list[str | Path], repeats: int) -> None:
    """Prints the wall and CPU seconds of the fastest of several runs."""
    runs = []
    for _ in range(repeats):
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        if status != 0:
            raise SystemExit(f"failed: {command}")
        runs.append((time.perf_counter() - start, usage.ru_utime + usage.ru_stime))
    wall, cpu = min(runs)
    print(f"{name:<46}{wall:8.3f} s wall{cpu:8.3f} s CPU", flush=True)


def write_blobs(path: Path, rows: int, columns: int, classes: int) -> None:
    """Overlapping Gaussian classes, with the class in the last column."""
    random = np.random.default_rng(0)
    labels = random.integers(classes, size=rows)
    values = 2 * random.normal(size=(classes, columns))[labels] + random.normal(
        size=(rows, columns)
    )
    np.save(path, np.column_stack([values, labels]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("folder", type=Path)
    arguments = parser.parse_args()
    binary, folder = arguments.binary.resolve(), arguments.folder

    report("rank, waveform-5000", [binary, "rank", folder / "waveform-5000.arff"], 10)
    with tempfile.TemporaryDirectory() as scratch:
        table = Path(scratch) / "blobs.npy"
        for rows, columns, classes in SHAPES:
            write_blobs(table, rows, columns, classes)
            name = f"rank, {rows:,} x {columns:,}, {classes:,} classes"
            report(name, [binary, "rank", table, "--class", f"x{columns}"], 1)
    files = [folder / f"{name}.arff" for name in DATASETS]
    report("compare, 14 datasets", [binary, "compare", *files], 1)


if __name__ == "__main__":
    main()
