"""The profile, the scales and their classifier beside catch22."""

import os
from functools import partial
from pathlib import Path

import numpy as np
from sklearn.ensemble import RandomForestClassifier

import tsvista as tv
from benchmarks.rivals import catch22
from benchmarks.shapes import UNTUNED, made
from benchmarks.timing import Row, fixed_cost


def rows():
    rng = np.random.default_rng(0)
    inputs = {
        f"noise, {n} × {length:,}": rng.normal(size=(n, length))
        for n, length in ((1, 100), (1, 10_000), (2, 10_000), (1, 100_000))
    }
    inputs |= {f"{shape.__name__}, 2 × 10,000": made(shape, 10_000) for shape in UNTUNED[::2]}
    for name, x in inputs.items():
        yield Row(
            f"profile, {name}",
            "pycatch22",
            partial(tv.feature_vector, x, "profile"),
            partial(catch22, [x]),
            fixed_cost(partial(tv.feature_vector, x[:, :3].copy(), "profile")),
        )
    for name in ("noise, 1 × 10,000", "noise, 2 × 10,000", "noise, 1 × 100,000"):
        x = inputs[name]
        yield Row(
            f"scales, {name}",
            "pycatch22",
            partial(tv.feature_vector, x, "scales"),
            partial(catch22, [x]),
        )
    for path in sorted(Path(os.environ.get("TSVISTA_TEST_DATA", "."), "labelled").glob("*.npz")):
        X = np.load(path)["X_train"]
        yield Row(
            f"profile, {path.stem}",
            "pycatch22",
            partial(tv.feature_table, X, "profile"),
            partial(catch22, X),
        )
    X, y = tv.simulate.mhvg_benchmark(instances=30, length=300)
    yield Row(
        "ProfileClassifier.fit, 180 × 2 × 300",
        "pycatch22 + forest",
        lambda: tv.ProfileClassifier().fit(X, y),
        lambda: RandomForestClassifier(200).fit(catch22(X), y),
    )
