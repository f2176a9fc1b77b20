"""How often train and compare claim what is not there, and which cases a model marks.

python -m benchmarks.trust DATA [number of trials]
"""

import contextlib
import io
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.signal import resample_poly

import tsvista as tv
from tests.recordings import subjects
from tsvista.cli.app import run

N_SUBJECTS, N_EPOCHS = 20, 6


def compare_finds(x: np.ndarray, y: np.ndarray) -> bool:
    table = tv.feature_table(x.reshape(-1, x.shape[2]), "profile,irreversibility")
    found = tv.compare(table, y.repeat(N_EPOCHS), np.arange(N_SUBJECTS).repeat(N_EPOCHS))
    return (found["q"] <= 0.05).any()


def train_finds(x: np.ndarray, y: np.ndarray) -> bool:
    whose = np.arange(N_SUBJECTS).repeat(x[0].size)
    with tempfile.TemporaryDirectory() as folder, contextlib.redirect_stderr(io.StringIO()) as said:
        path = Path(folder, "x.parquet")
        pd.DataFrame({"who": whose, "group": y[whose], "y": x.ravel()}).to_parquet(path)
        options = f"--subject who --label group --window {x.shape[2]} -o {path}.tsvista"
        assert run(["train", str(path), *options.split()]) == 0
    return "no better than chance" not in said.getvalue()


def marks(data: Path) -> None:
    cases, labels = tv.read_collection(data / "long/bonn_eeg.zip")
    x, order = (
        np.array([it["ch0"] for it in cases.values()]),
        np.random.default_rng(0).permutation(500),
    )
    model, test = tv.ProfileClassifier().fit(x[order[:300]], labels[order[:300]]), x[order[300:]]
    changed = {
        "as they are": test,
        "in volts": test * 1e-6,
        "flat": 0 * test,
        "at twice the rate": resample_poly(test, 2, 1, axis=1),
        "at twice the rate, cut to the same length": resample_poly(test, 2, 1, axis=1)[:, :4097],
    }
    for name, it in changed.items():
        print(f"Bare Bonn segments {name}: {model.unusual(list(it)).mean():.1%} marked")
    shares = []
    for path in sorted(data.glob("archive/*/*.npz")):
        with np.load(path) as it:
            model = tv.ProfileClassifier(time_axis=-1).fit(it["X_train"], it["y_train"])
            shares.append(model.unusual(it["X_test"]).mean())
    print(f"Test sides of {len(shares)} archive problems: {np.mean(shares):.1%} marked on average,")
    print(
        f"{np.median(shares):.1%} in the median, and over 5% in {np.sum(np.array(shares) > 0.05)}"
    )


def main(data: str, trials: int = 200) -> None:
    rng = np.random.default_rng(2027)
    for name, finds in (("compare", compare_finds), ("train", train_finds)):
        for effect, count in ((0, int(trials)), (0.3, int(trials) // 10)):
            found = sum(
                finds(*subjects(rng, N_SUBJECTS, N_EPOCHS, 256, effect)) for _ in range(count)
            )
            print(
                f"{name}, memory greater by {effect}: a finding in {found} of {count}", flush=True
            )
    marks(Path(data))


if __name__ == "__main__":
    main(*sys.argv[1:])
