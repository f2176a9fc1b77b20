"""Test accuracy of the profile and its rivals: `python -m benchmarks.accuracy FOLDER`.

A problem is an .npz file with X_train, y_train, X_test and y_test, or a pair of files named
NAME_TRAIN and NAME_TEST that `tsvista.read_collection` opens. MiniRocket needs aeon.
"""

import sys
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import RidgeClassifierCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler

import tsvista as tv
from benchmarks.rivals import catch22


def problems(folder):
    """Yield each problem's name and its (X_train, y_train, X_test, y_test)."""
    seen = set()
    for path in sorted(folder.rglob("*.npz")):
        with np.load(path) as arrays:
            seen.add(path.stem)
            yield path.stem, [arrays[key] for key in ("X_train", "y_train", "X_test", "y_test")]
    for train in sorted(folder.rglob("*_TRAIN.*")):
        name, test = train.stem[:-6], train.with_stem(train.stem[:-6] + "_TEST")
        if name not in seen and test.exists():
            seen.add(name)
            yield name, [*split(train), *split(test)]


def split(path):
    cases, labels = tv.read_collection(path)
    return [frame.to_numpy().T for frame in cases.values()], labels


def padded(cases, length):
    rows = [np.atleast_2d(case)[:, :length] for case in cases]
    return np.array([np.pad(case, [(0, 0), (0, length - case.shape[1])]) for case in rows], float)


def models(length):
    yield "profile", tv.ProfileClassifier()
    for name in ("catch22", "catch24"):
        features = FunctionTransformer(catch22, kw_args={"with_mean_and_spread": name == "catch24"})
        yield name, make_pipeline(features, RandomForestClassifier(200, random_state=0))
    if find_spec("aeon"):
        from aeon.transformations.collection.convolution_based import MiniRocket

        yield (
            "MiniRocket",
            make_pipeline(
                FunctionTransformer(padded, kw_args={"length": length}),
                MiniRocket(random_state=0),
                StandardScaler(),
                RidgeClassifierCV(alphas=np.logspace(-3, 3, 10)),
            ),
        )


def main(folder):
    scores = {}
    for name, (X_train, y_train, X_test, y_test) in problems(Path(folder)):
        length = max(case.shape[-1] for case in X_train)
        scores[name] = {
            title: 100 * model.fit(X_train, y_train).score(X_test, y_test)
            for title, model in models(length)
        }
    if not scores:
        sys.exit(f"{folder} holds no problem with a training and a test split")
    table = pd.DataFrame(scores).T
    table.loc["mean"] = table.mean()
    print(table.round(1).to_string())


if __name__ == "__main__":
    main(*sys.argv[1:])
