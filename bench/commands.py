"""Time every command, method, distance and format as a whole process, at one size and ten times it.

    cargo build --release && python bench/commands.py [NAME...]

A line is marked SLOW past 10 s on a usual file, and STEEP if ten times the size takes over twenty
times as long. Needs Linux and GNU time.
"""

from __future__ import annotations

import argparse
import gzip
import subprocess
import tempfile
import time
from functools import cache
from pathlib import Path

import numpy as np
import polars as pl

from speed import mixture

PATIENCE = 10.0
# The larger size of each shape, and which side is a tenth in the smaller one.
SHAPES = {
    "tiny": (500, 4, "rows"),
    "tall": (500_000, 13, "rows"),
    "wide": (1_000, 3_000, "columns"),
    "huge": (5_000_000, 8, "rows"),
    "widest": (1_000, 5_000, "columns"),
    "sheet": (100_000, 13, "rows"),
}
VARIANTS = [
    "",
    "-k 2",
    "-k 8 --out {out}",
    *(f"-k 8 --distance {name}" for name in ("manhattan", "chebyshev", "cosine")),
    *(f"-k 8 --method {name}" for name in ("neighbours", "dbm2", "ks", "kp", "b2fm", "kq")),
    *(f"-k 8 --method {name}" for name in ("wmc", "wmg", "wmi", "wmr")),
]
# Shape, format, and the arguments.
RUNS = [
    *(
        (shape, "csv", f"fit {{file}} {variant}")
        for shape in ("tall", "wide")
        for variant in VARIANTS
    ),
    *((shape, "csv", "rank {file} --class kind") for shape in ("tall", "wide")),
    *((shape, "csv", "map {file} --labels kind") for shape in ("tall", "wide")),
    *(("tall", suffix, "fit {file} -k 8") for suffix in ("csv.gz", "parquet", "npy", "arff")),
    ("sheet", "xlsx", "fit {file} -k 8"),
    ("tall", "csv", "fit {file} -k 2000"),
    ("tall", "csv", "assign {model} {file}"),
    ("tiny", "csv", "fit {file}"),
    ("tiny", "csv", "steps {file} -k 3"),
    ("tiny", "csv", "compare {file} --class kind"),
    ("huge", "csv", "fit {file} -k 8"),
    ("widest", "csv", "fit {file} -k 8"),
]


@cache
def table(rows: int, columns: int) -> pl.DataFrame:
    """Overlapping groups, a class that follows one column, and up to 10,000 towns."""
    x = mixture(rows, columns, 7, np.float64, seed=3, spread=2)
    towns = np.random.default_rng(0).integers(min(10_000, rows // 10), size=rows)
    kinds = np.digitize(x[:, 0], np.quantile(x[:, 0], [1 / 3, 2 / 3]))
    return pl.DataFrame(x, orient="row").with_columns(
        kind="kind " + pl.Series(kinds).cast(pl.String),
        town="town " + pl.Series(towns).cast(pl.String),
    )


@cache
def written(folder: Path, rows: int, columns: int, suffix: str) -> Path:
    path, frame = folder / f"{rows}x{columns}.{suffix}", table(rows, columns)
    numbers = frame.drop("kind", "town")
    if suffix == "csv":
        frame.write_csv(path, float_precision=5)
    elif suffix == "csv.gz":
        path.write_bytes(gzip.compress(written(folder, rows, columns, "csv").read_bytes(), 1))
    elif suffix == "parquet":
        frame.write_parquet(path)
    elif suffix == "xlsx":
        frame.write_excel(path)
    elif suffix == "npy":
        np.save(path, numbers.to_numpy(order="c"))
    else:
        header = "".join(f"@attribute {name} numeric\n" for name in numbers.columns)
        data = numbers.write_csv(include_header=False, float_precision=5)
        path.write_text(f"@relation made_up\n{header}@data\n{data}")
    return path


def measure(command: list[str], folder: Path) -> tuple[float, float]:
    """Seconds and peak megabytes. GNU time takes the peak, as our child would inherit ours."""
    report, began = folder / "peak", time.perf_counter()
    timed = ["time", "-f", "%M", "-o", str(report), *command]
    subprocess.run(timed, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
    return time.perf_counter() - began, int(report.read_text()) / 1024


def run(
    binary: str, folder: Path, rows: int, columns: int, suffix: str, words: str
) -> tuple[float, float]:
    file, out = written(folder, rows, columns, suffix), folder / "out"
    if "{model}" in words:
        measure([binary, "fit", str(file), "-k", "8", "--out", str(out)], folder)
    places = {"file": file, "out": out, "model": out / "model.json"}
    return measure([binary, *(word.format(**places) for word in words.split())], folder)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="run only the lines that hold one of these")
    parser.add_argument("--binary", default="target/release/centromap")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for shape, suffix, words in RUNS:
            rows, columns, growing = SHAPES[shape]
            name = f"{shape} {rows} x {columns} {suffix}: {words.replace('{file}', 'FILE')}"
            if arguments.names and not any(wanted in name for wanted in arguments.names):
                continue
            tenth = (rows // 10, columns) if growing == "rows" else (rows, columns // 10)
            small, large = (
                run(arguments.binary, Path(scratch), *size, suffix, words)
                for size in (tenth, (rows, columns))
            )
            marks = " SLOW" * (large[0] > PATIENCE and shape != "huge") + " STEEP" * (
                large[0] > 20 * small[0]
            )
            figures = (f"{seconds:6.2f} s {peak:5.0f} MB" for seconds, peak in (small, large))
            print(f"{name:66} {' -> '.join(figures)}{marks}", flush=True)


if __name__ == "__main__":
    main()
