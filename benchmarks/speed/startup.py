"""Whole commands, from a new process."""

import os
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.timing import Row

UNIT = "import numpy, numba, pandas"


def python(*arguments, **variables):
    subprocess.run(
        [sys.executable, *arguments], check=True, capture_output=True, env=os.environ | variables
    )


def rows():
    unit = partial(python, "-c", UNIT)
    yield Row("tsvista --help", UNIT, partial(python, "-m", "tsvista", "--help"), unit, goal=1)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "noise.csv")
        np.savetxt(path, np.random.default_rng(0).normal(size=(10_000, 2)), delimiter=",")
        features = partial(python, "-m", "tsvista", "features", path)
        yield Row("tsvista features, 10,000 rows", UNIT, features, unit, goal=1 / 3)
        yield Row(
            "tsvista features, first run ever",
            UNIT,
            lambda: features(NUMBA_CACHE_DIR=tempfile.mkdtemp(dir=folder)),
            unit,
            goal=1 / 25,
        )
