"""What explaining costs, and how often the structure test is fooled.

Run `cargo build --release --bins --examples` and `pip install .` first.
"""

import argparse
import json
import subprocess
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from sklearn.metrics import silhouette_samples

import centromap

Rows = NDArray[np.float64]
BUILD = Path(__file__).resolve().parent.parent / "target" / "release"
EXPLAINING = {"explaining", "testing stability", "testing the structure"}
WEIGHTS = ("none", "info-gain")


def blobs(rows: int, columns: int, k: int) -> tuple[Rows, NDArray[np.int64]]:
    random = np.random.default_rng(0)
    labels = random.integers(k, size=rows)
    return random.normal(0, 2, (k, columns))[labels] + random.normal(size=(rows, columns)), labels


def save(path: Path, rows: Rows) -> None:
    header = ",".join(f"x{column}" for column in range(rows.shape[1]))
    np.savetxt(path, rows, fmt="%.6g", delimiter=",", header=header, comments="")


def silhouette(_file: Path) -> None:
    rows, labels = blobs(50_000, 16, 10)
    scores, seconds = [], []
    for score in (centromap.silhouette_samples, silhouette_samples):
        start = time.perf_counter()
        scores.append(score(rows, labels))
        seconds.append(time.perf_counter() - start)
    print(f"centromap {seconds[0]:.2f} s, scikit-learn {seconds[1]:.2f} s")
    print(f"{seconds[1] / seconds[0]:.1f} times faster")
    print(f"largest difference {np.abs(scores[0] - scores[1]).max():.1e}")


def overhead(file: Path) -> None:
    save(file, blobs(1_000_000, 16, 10)[0])
    command = [str(BUILD / "examples" / "stages"), str(file), "10"]
    for _ in range(5):
        stages = json.loads(subprocess.check_output(command))
        explaining = sum(seconds for stage, seconds in stages.items() if stage in EXPLAINING)
        rest = sum(stages.values()) - explaining
        print(f"explaining {explaining:.3f} s, all else {rest:.3f} s: adds {explaining / rest:.0%}")


def correlated(random: np.random.Generator, columns: int) -> Rows:
    mixing = random.normal(size=(columns, columns)) / np.sqrt(columns)
    return random.normal(size=(1000, columns)) @ mixing


CLOUDS: dict[str, Callable[[np.random.Generator, int], Rows]] = {
    "uniform": lambda random, columns: random.random((1000, columns)),
    "correlated Gaussian": correlated,
    "lognormal": lambda random, columns: np.exp(correlated(random, columns)),
    "Student t": lambda random, columns: (
        random.normal(size=(1000, columns)) / np.sqrt(random.chisquare(3, (1000, 1)))
    ),
}


def structure(file: Path) -> None:
    for name, draw in CLOUDS.items():
        for columns in (2, 20):
            for weights in WEIGHTS:
                verdicts: Counter[str] = Counter()
                for seed in range(20):
                    save(file, draw(np.random.default_rng(seed), columns))
                    options = ["--weights", weights, "--seed", str(seed), "--json"]
                    command = [str(BUILD / "centromap"), "fit", str(file), *options]
                    printed = subprocess.check_output(command, stderr=subprocess.DEVNULL)
                    verdicts[json.loads(printed)["structure"]] += 1
                print(f"{name:20} {columns:2} columns, weights {weights:12} {dict(verdicts)}")


if __name__ == "__main__":
    benchmarks = {run.__name__: run for run in (silhouette, overhead, structure)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("benchmark", choices=benchmarks)
    with tempfile.TemporaryDirectory() as folder:
        benchmarks[parser.parse_args().benchmark](Path(folder) / "table.csv")
