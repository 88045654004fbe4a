"""Rankings of columns, comparisons of methods, and k-means round by round."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Unpack

from centromap import _native, _tables
from centromap._choices import Method
from centromap._options import Options, options_json, reading_json
from centromap._results import Report, warn


def rank(data: Any, **options: Unpack[Options]) -> dict[str, dict[str, float]]:
    """The four scores of each column against the column `class_`, as in `centromap rank`."""
    table = _tables.read(data, reading_json(options), options.get("threads"))
    scores, warnings = _native.rank(table, options_json(options))
    warn(warnings)
    return dict(json.loads(scores))


def compare(
    *datasets: Any,
    k: int | None = None,
    methods: Sequence[Method] | None = None,
    runs: int = 5,
    **options: Unpack[Options],
) -> Report:
    """Runs the mapping methods and weightings side by side, as `centromap compare` does.

    Each dataset is a path, an array or a data frame; a dict of them gives them names. `k` defaults
    to the number of classes, `methods` to all, and `runs` is the number of seeds to average over.
    """
    reading, threads = reading_json(options), options.get("threads")
    tables = [(name, _tables.read(data, reading, threads)) for name, data in _named(datasets)]
    report = Report(_native.Report.compare(tables, options_json(options, k), methods, runs))
    warn(report.warnings)
    return report


def steps(
    data: Any,
    k: int | None = None,
    *,
    start: Iterable[str | int] = (),
    **options: Unpack[Options],
) -> Report:
    """Shows k-means round by round, as `centromap steps` does.

    `start` names the rows to start from: by id, or by position from 1 where there is no id column.
    """
    table = _tables.read(data, reading_json(options), options.get("threads"))
    rows = start.split(",") if isinstance(start, str) else [str(row) for row in start]
    report = Report(_native.Report.steps(table, options_json(options, k), rows))
    warn(report.warnings)
    return report


def _named(datasets: Iterable[Any]) -> Iterable[tuple[str | None, Any]]:
    """A file has a name of its own."""
    for number, data in enumerate(datasets, 1):
        if isinstance(data, Mapping):
            yield from ((str(name), table) for name, table in data.items())
        else:
            yield None if _tables.is_path(data) else f"table {number}", data
