"""How well `ProfileClassifier` and `ProfileRegressor` learn, and how fast, on one thread.

    python -m benchmarks.accuracy FOLDER [PART ...]

FOLDER holds archive/ucr and archive/uea, each with a published.csv and an .npz file for each
problem (X_train, y_train, X_test, y_test), and long/bonn_eeg.zip. The parts are those of `PARTS`,
and all run by default. The part "speed" needs aeon.
"""

import os
import resource
import sys
import time
from pathlib import Path

for variable in ("OMP", "OPENBLAS", "MKL", "NUMBA"):
    os.environ[f"{variable}_NUM_THREADS"] = "1"

import numpy as np  # noqa: E402
import pandas as pd  # noqa: E402
from scipy.signal import lfilter  # noqa: E402
from sklearn.ensemble import RandomForestRegressor  # noqa: E402
from sklearn.model_selection import RepeatedStratifiedKFold  # noqa: E402

import tsvista as tv  # noqa: E402
from benchmarks.rivals import catch22  # noqa: E402
from tsvista.features.describing import records_of  # noqa: E402
from tsvista.learn.models.model import SETS  # noqa: E402
from tsvista.learn.models.training import fit_classes  # noqa: E402


def problems(folder):
    """Yield each problem's name, X_train, y_train, X_test and y_test."""
    paths = sorted(folder.glob("*.npz"))
    if not paths:
        sys.exit(f"{folder} holds no problem")
    for path in paths:
        with np.load(path) as arrays:
            yield path.stem, *(arrays[key] for key in ("X_train", "y_train", "X_test", "y_test"))


def table_of(X):
    """The estimators' features, and the family of each column."""
    table = tv.feature_table(X, SETS, time_axis=-1)
    return table.to_numpy(), np.array(
        [it.meaning.family for it in records_of(table).columns.values()]
    )


def calibration_error(confidence, is_right):
    """The expected calibration error of the likeliest class, in ten bins of equal width."""
    bins = np.minimum(10 * confidence, 9).astype(int)
    return np.abs(np.bincount(bins, confidence - is_right)).sum() / len(bins)


def accuracy(folder):
    """Test accuracy beside published ones, and calibration."""
    for archive in ("ucr", "uea"):
        table = 100 * pd.read_csv(folder / "archive" / archive / "published.csv", index_col=0)
        outcomes = []
        for name, X, y, X_test, y_test in problems(folder / "archive" / archive):
            model = tv.ProfileClassifier().fit(X, y)
            chances = model.predict_proba(X_test)
            outcomes.append([chances.max(axis=1), model.classes_[chances.argmax(axis=1)] == y_test])
            table.loc[name, "tsvista"] = 100 * outcomes[-1][1].mean()
        lead = table.rsub(table["tsvista"], axis=0).round(1)
        counts = {"we win": lead > 0, "we tie": lead == 0, "we lose": lead < 0}
        table.loc[f"mean of {archive}"] = table.mean()
        print(table.round(2).to_string())
        print(pd.DataFrame({it: is_so.sum() for it, is_so in counts.items()})[:-1].T.to_string())
        print(f"calibration error, pooled: {calibration_error(*np.hstack(outcomes)):.3f}")
        print(f"mean of the problems': {np.mean([calibration_error(*it) for it in outcomes]):.3f}")


def sets(folder):
    """Mean test accuracy of the same learner on each feature set alone."""
    for archive in ("ucr", "uea"):
        scores = {"profile": [], "scales": [], "both": []}
        for _, X, y, X_test, y_test in problems(folder / "archive" / archive):
            (train, families), (test, _) = table_of(X), table_of(X_test)
            is_profile = families == "profile"
            for name, kept in {"profile": is_profile, "scales": ~is_profile, "both": ...}.items():
                ensemble = fit_classes(train[:, kept], families[kept], y)
                scores[name].append(100 * np.mean(ensemble.predict(test[:, kept]) == y_test))
        print(archive, *(f"{name} {np.mean(it):.2f}" for name, it in scores.items()), sep="   ")


def speed(folder):
    """Processor seconds to fit and predict every UCR problem, in turns with MiniRocket."""
    from aeon.classification.convolution_based import MiniRocketClassifier

    models = {"tsvista": tv.ProfileClassifier(), "MiniRocket": MiniRocketClassifier(random_state=0)}
    every, seconds = list(problems(folder / "archive" / "ucr")), dict.fromkeys(models, 0)
    for at, (_, X, y, X_test, _) in enumerate(every[:1] + every):
        for name, model in models.items():
            start = time.process_time()
            model.fit(X, y).predict(X_test)
            seconds[name] += (time.process_time() - start) * (at > 0)  # the first compiles
    print(*(f"{name} {it:.1f} s" for name, it in seconds.items()), sep="   ", end="   ")
    print(f"ours over theirs {seconds['tsvista'] / seconds['MiniRocket']:.2f}")


def autoregressions(rng, n_cases, coefficient, length=200):
    return lfilter([1], [1, -coefficient], rng.normal(size=(n_cases, length + 50)))[:, 50:]


def rare(folder):
    """Recall after training on 95 cases of AR(0) and 5 of AR(0.4), over 20 draws."""
    recalls = []
    for rng in map(np.random.default_rng, range(20)):
        X = np.vstack([autoregressions(rng, 95, 0), autoregressions(rng, 5, 0.4)])
        model = tv.ProfileClassifier().fit(X, ["common"] * 95 + ["rare"] * 5)
        recalls.append(
            {
                name: np.mean(model.predict(autoregressions(rng, 200, coefficient)) == name)
                for name, coefficient in {"common": 0, "rare": 0.4}.items()
            }
        )
    print(pd.DataFrame(recalls).agg(["mean", "min"]).round(3).to_string())


def bonn(folder):
    """Accuracy on the five classes of the Bonn EEG, by ten-fold cross-validation."""
    cases, y = tv.read_collection(folder / "long" / "bonn_eeg.zip")
    table, families = table_of([frame.to_numpy().T for frame in cases.values()])
    folds = RepeatedStratifiedKFold(n_splits=10, n_repeats=3, random_state=0)
    scores = [
        np.mean(fit_classes(table[train], families, y[train]).predict(table[test]) == y[test])
        for train, test in folds.split(table, y)
    ]
    of_shuffles = 100 * np.reshape(scores, (3, 10)).mean(axis=1)
    print(f"{of_shuffles.mean():.1f}%, the mean of three shuffles: {of_shuffles.round(1)}")


def logistic_map(rate, rng, length=500):
    values = [rng.uniform(0.1, 0.9)]
    for _ in range(length + 50):
        values.append(rate * values[-1] * (1 - values[-1]))
    return values[-length:] + rng.normal(0, 0.1, length)


def noisy_wave(period, rng, length=500):
    return np.sin(2 * np.pi * (np.arange(length) / period + rng.random())) + rng.normal(size=length)


PROCESSES = {
    "AR(1), coefficient": (-0.9, 0.9, lambda it, rng: tv.simulate.var(500, it, rng=rng)),
    "fBm, Hurst exponent": (0.1, 0.9, lambda it, rng: tv.simulate.fbm(500, it, rng=rng)),
    "GARCH, alpha": (0, 0.5, lambda it, rng: tv.simulate.garch(500, 0.1, it, 0.9 - it, rng=rng)),
    "noisy logistic map, rate": (3.5, 4, logistic_map),
    "wave in noise, period": (5, 50, noisy_wave),
    "VAR, coupling": (0, 0.6, lambda it, rng: tv.simulate.var(500, [[0.5, it], [0, 0.5]], rng=rng)),
}


def regression(folder):
    """R² at recovering a parameter, from 300 cases of 500 points, on 300 others."""
    rng, scores = np.random.default_rng(0), {}
    for name, (low, high, simulate) in PROCESSES.items():
        y = rng.uniform(low, high, 600)
        X = np.array([simulate(it, rng) for it in y])
        sides = {
            "tsvista": (tv.ProfileRegressor(), X),
            "catch22 + forest": (RandomForestRegressor(200, random_state=0), catch22(X)),
        }
        scores[name] = {
            side: model.fit(cases[:300], y[:300]).score(cases[300:], y[300:])
            for side, (model, cases) in sides.items()
        }
    print(pd.DataFrame(scores).T.round(3).to_string())


def memory(folder):
    """50,000 cases of 200 points. The peak is the process's, so parts before this one count."""
    rng, start = np.random.default_rng(0), time.process_time()
    X, others = (np.vstack([autoregressions(rng, 25_000, it) for it in (0, 0.2)]) for _ in range(2))
    y = np.repeat([0, 1], 25_000)
    model = tv.ProfileClassifier().fit(X, y)
    print(f"fit in {time.process_time() - start:.0f} s")
    print(f"accuracy on as many others {model.score(others, y):.3f}")
    unit = 1 if sys.platform == "darwin" else 1024
    print(f"peak {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e9:.2f} GB")


PARTS = {it.__name__: it for it in (memory, accuracy, sets, rare, bonn, regression, speed)}

if __name__ == "__main__":
    if len(sys.argv) < 2 or not set(sys.argv[2:]) <= set(PARTS):
        sys.exit(f"usage: python -m benchmarks.accuracy FOLDER [{' '.join(PARTS)}]")
    for part in sys.argv[2:] or PARTS:
        print(f"\n## {part}: {PARTS[part].__doc__}", flush=True)
        PARTS[part](Path(sys.argv[1]))
