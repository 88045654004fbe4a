"""What the results have in common."""

import json
import os
import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from centromap import _native


class DataWarning(UserWarning):
    """Something in the data that a result should be read with. The command prints the same."""


def warn(messages: Iterable[str]) -> None:
    """Warns at the line that called the public function."""
    for message in messages:
        warnings.warn(message, DataWarning, stacklevel=3)


class Report:
    """A result that prints as the command's summary, and is an interactive page in a notebook."""

    def __init__(self, native: _native.Report | _native.Analysis) -> None:
        self._native = native

    @property
    def warnings(self) -> list[str]:
        """What to distrust. Each was also raised as a `DataWarning`."""
        return self._native.warnings()

    def to_dict(self) -> dict[str, Any]:
        """What the command gives with `--json`."""
        result: dict[str, Any] = json.loads(self._native.json())
        return result

    def to_html(self) -> str:
        """The whole page, which makes no request."""
        return self._native.html()

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Writes the files of the command's `--out`: all or none, and never over the input."""
        self._native.save(Path(folder).expanduser())

    def __repr__(self) -> str:
        return self._native.text()

    def _repr_html_(self) -> str:
        return _native.framed(self.to_html())
