"""Keyword arguments, turned into the JSON of the options that the command takes."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, TypeAlias, TypedDict

from centromap._choices import Distance, Effort, Method, Scale, Score

ClusterCount: TypeAlias = int | tuple[int, int] | range | str
Grid: TypeAlias = tuple[int, int] | str


class Reading(TypedDict, total=False):
    """How to read a file. Each is worked out from the file unless it is given."""

    sheet: str | int
    delimiter: str
    decimal: Literal["point", "comma"]
    header: Literal["yes", "no"] | bool
    missing: str | Sequence[str]
    bad_cells: Literal["refuse", "missing"]
    numbers: str | Sequence[str]


class Options(Reading, total=False):
    """The command's options, under the same names. `class_` is `--class`."""

    class_: str | None
    use: str | Sequence[str]
    ignore: str | Sequence[str]
    categories: Literal["describe", "use"]
    scale: Scale
    distance: Distance
    weights: Score | Literal["none"]
    method: Method
    grid: Grid | None
    effort: Effort
    seed: int
    threads: int | None
    generations: int
    no_examples: bool


def reading_json(given: Mapping[str, Any], known: type = Options) -> str:
    """The options that say how to read. Names that `known` lacks are refused."""
    names = sorted(known.__annotations__)
    if unknown := [name for name in given if name not in names and f"{name}_" not in names]:
        raise TypeError(f"unknown option {unknown[0]!r}; the options are {', '.join(names)}")
    return _json({name: given[name] for name in given if name in Reading.__annotations__})


def options_json(given: Mapping[str, Any], k: ClusterCount | None = None) -> str:
    """The options that say what to do."""
    doing = {name: given[name] for name in given if name not in Reading.__annotations__}
    return _json({"k": k, **doing})


def _json(options: Mapping[str, Any]) -> str:
    given = {name: value for name, value in options.items() if value is not None}
    plain = {name.removesuffix("_"): _plain(name, value) for name, value in given.items()}
    return json.dumps(plain, default=_from_numpy)


def _plain(name: str, value: Any) -> Any:
    match name, value:
        case "k", range(step=1):
            return f"{value.start}..{value.stop - 1}"
        case "k", range():
            raise ValueError(f"a range for k goes in steps of 1, unlike {value}")
        case "k", (low, high):
            return f"{low}..{high}"
        case "header", bool():
            return "yes" if value else "no"
        case "use" | "ignore" | "missing" | "numbers", _:
            several = isinstance(value, Iterable) and not isinstance(value, str)
            return [str(item) for item in value] if several else [str(value)]
        case "class_" | "sheet", _:
            return str(value)
    return value


def _from_numpy(value: Any) -> Any:
    if not hasattr(value, "tolist"):
        raise TypeError(f"an option cannot be {value!r}")
    return value.tolist()
