import os
import subprocess
import sys
import textwrap
from pathlib import Path

import numpy as np
import pytest


@pytest.fixture(scope="session")
def blobs():
    """Makes shuffled rows around random centres, and tells which centre each came from."""

    def make(rows, columns, groups, *, spread=5.0, seed=0):
        random = np.random.default_rng(seed)
        group = random.integers(groups, size=rows)
        centres = random.normal(size=(groups, columns)) * spread
        return centres[group] + random.normal(size=(rows, columns)), group

    return make


@pytest.fixture(scope="session")
def python():
    """Runs a script in a new interpreter, and returns what it printed."""

    def run(script, *, cwd=None, **environment):
        done = subprocess.run(
            [sys.executable, "-c", textwrap.dedent(script)],
            env=os.environ | environment,
            cwd=cwd,
            capture_output=True,
            encoding="utf-8",
            timeout=300,
        )
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    return run


@pytest.fixture(scope="session")
def repository():
    return Path(__file__).parents[2]


@pytest.fixture(scope="session")
def datasets():
    if "CENTROMAP_DATASETS" not in os.environ:
        pytest.skip("CENTROMAP_DATASETS is not set")
    return Path(os.environ["CENTROMAP_DATASETS"])
