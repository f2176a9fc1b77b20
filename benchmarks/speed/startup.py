"""Whole commands, from a new process. A first run's ratio is 1 over its time in imports."""

import os
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.timing import Row
from tsvista.features.options import FEATURE_SETS

UNIT = "import numpy, numba, pandas"
CALL = "import numpy, tsvista; tsvista.feature_vector(numpy.random.normal(size=(2, 10_000)))"
CORES = os.cpu_count()


def python(*arguments, **variables):
    subprocess.run(
        [sys.executable, *arguments], check=True, capture_output=True, env=os.environ | variables
    )


def tsvista(*arguments, **variables):
    python("-m", "tsvista", *arguments, **variables)


def first(run, *arguments, cores=CORES):
    """Run on an empty cache. Helpers compile on as many cores as Numba may use."""
    with tempfile.TemporaryDirectory() as cache:
        run(*arguments, NUMBA_CACHE_DIR=cache, NUMBA_NUM_THREADS=str(cores))


def rows():
    unit = partial(python, "-c", UNIT)
    yield Row("tsvista --help", UNIT, partial(tsvista, "--help"), unit, goal=1)
    with tempfile.TemporaryDirectory() as name:
        folder, path = Path(name), Path(name, "noise.csv")
        np.savetxt(path, np.random.default_rng(0).normal(size=(10_000, 2)), delimiter=",")
        warm = partial(tsvista, "features", path)
        yield Row("tsvista features, 10,000 rows", UNIT, warm, unit, goal=1 / 3)
        runs = {}
        for cores, words in ((CORES, "all cores"), (1, "one core")):
            runs[f"main job, command, {words}"] = partial(
                first, tsvista, "features", path, cores=cores
            )
            runs[f"main job, function, {words}"] = partial(first, python, "-c", CALL, cores=cores)
        for command, arguments in commands(folder, path).items():
            runs[f"command {command}"] = partial(first, *arguments)
        for it in list(FEATURE_SETS)[1:]:
            runs[f"set {it}"] = partial(first, tsvista, "features", path, "--set", it)
        for job, ours in runs.items():
            yield Row(f"first run, {job}", UNIT, ours, unit, goal=1 / 12)
    everything = partial(first, tsvista, "compile")
    alone = partial(first, tsvista, "compile", cores=1)
    yield Row("tsvista compile, all cores", "one core", everything, alone, goal=1.6)


def commands(folder, path):
    """How each other command is run, on small files."""
    rng, cases, model = np.random.default_rng(0), folder / "cases", folder / "model.tsvista"
    for number in range(20):
        (label := cases / ("walk" if number % 2 else "noise")).mkdir(parents=True, exist_ok=True)
        x = rng.normal(size=(300, 2))
        np.savetxt(label / f"{number}.csv", x.cumsum(axis=0) if number % 2 else x, delimiter=",")

    def writing(name, *arguments, **variables):
        tsvista(*arguments, "-o", Path(tempfile.mkdtemp(dir=folder), name), **variables)

    def predicting(**variables):
        if not model.exists():  # in the first call, which is not timed
            tsvista("train", cases, "-o", model)
        tsvista("predict", model, cases, **variables)

    return {
        "inspect": (tsvista, "inspect", path),
        "graph": (writing, "edges.csv", "graph", path),
        "images": (writing, "images", "images", cases),
        "cluster": (writing, "clusters", "cluster", cases),
        "compare": (writing, "comparison", "compare", cases),
        "train": (writing, "model.tsvista", "train", cases),
        "predict": (predicting,),
        "reproduce mhvg": (writing, "study", "reproduce", "mhvg", "--quick"),
        "reproduce fbm": (writing, "study", "reproduce", "fbm", "--quick"),
    }
