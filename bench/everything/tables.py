"""Made-up tables, and their files."""

import gzip
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Literal, Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

GROUPS = 7


@dataclass(frozen=True)
class Shape:
    """A table of numbers, followed by a class `kind` and a category `town`."""

    rows: int
    columns: int
    content: Literal["groups", "noise"] = "groups"
    towns: int = 50
    grows: Literal["rows", "columns", "towns"] = "rows"

    def tenth(self) -> Self:
        return replace(self, **{self.grows: getattr(self, self.grows) // 10})

    def __str__(self) -> str:
        towns = f", {self.towns} towns" if self.grows == "towns" else ""
        return f"{self.rows}x{self.columns} {self.content}{towns}"


def numbers(shape: Shape) -> NDArray[np.float64]:
    """Overlapping groups of unequal size and width, or one round cloud."""
    random = np.random.default_rng(0)
    values = random.standard_normal((shape.rows, shape.columns))
    if shape.content == "groups":
        group = random.choice(GROUPS, shape.rows, p=random.dirichlet(np.full(GROUPS, 3.0)))
        centres = random.normal(0, 3 / shape.columns**0.3, (GROUPS, shape.columns))
        values *= random.uniform(0.5, 1, GROUPS)[group, None]
        values += centres[group]
    return values


@lru_cache(2)
def frame(shape: Shape) -> pl.DataFrame:
    values = numbers(shape)
    kinds = np.digitize(values[:, 0], np.quantile(values[:, 0], [1 / 3, 2 / 3]))
    towns = np.random.default_rng(1).integers(shape.towns, size=shape.rows)
    return pl.DataFrame(values, orient="row").with_columns(
        kind="kind " + pl.Series(kinds).cast(pl.String),
        town="town " + pl.Series(towns).cast(pl.String),
    )


def written(shape: Shape, suffix: str, folder: Path) -> Path:
    """The table's file, which is written once. NPY and ARFF files hold the numbers alone."""
    path = folder / f"{shape}.{suffix}"
    if path.exists():
        return path
    match suffix:
        case "csv" | "tsv":
            separator = "," if suffix == "csv" else "\t"
            frame(shape).write_csv(path, separator=separator, float_precision=5)
        case "csv.gz":
            path.write_bytes(gzip.compress(written(shape, "csv", folder).read_bytes(), 1))
        case "parquet":
            frame(shape).write_parquet(path)
        case "xlsx":
            frame(shape).write_excel(path)
        case "npy":
            np.save(path, numbers(shape))
        case "arff":
            table = frame(shape).drop("kind", "town")
            header = "".join(f"@attribute {name} numeric\n" for name in table.columns)
            data = table.write_csv(include_header=False, float_precision=5)
            path.write_text(f"@relation made_up\n{header}@data\n{data}")
    return path
