"""The main job: the 21 features of 2 × 10,000 points."""

import os
from functools import partial
from pathlib import Path

import tsvista as tv
from benchmarks.rivals import mhvg_table
from benchmarks.timing import Row


def rows():
    """A series of each of the paper's processes: the authors', if TSVISTA_TEST_DATA is set."""
    cases, names = tv.simulate.mhvg_benchmark(instances=1)
    for x, name in zip(cases, names, strict=True):
        if "TSVISTA_TEST_DATA" in os.environ:
            x = (
                tv.read(Path(os.environ["TSVISTA_TEST_DATA"], f"mhvg2mts/sim_{name}.csv"))
                .to_numpy()
                .T
            )
        job = f"feature_vector, {name}, 2 × 10,000"
        yield Row(job, "ts2vg + igraph", partial(tv.feature_vector, x), mhvg_table([x]), goal=750)
