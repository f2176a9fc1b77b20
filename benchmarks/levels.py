"""How often the surrogate tests reject a null hypothesis that is true, at the 5% level.

python -m benchmarks.levels [number of trials] [words in the rows' names]
"""

import sys

import numpy as np
import pandas as pd

import tsvista as tv
from tests.nulls import NULLS, logistic

SETS = ["mhvg", "topology", "irreversibility"]


def rejections(method: str, make: object, channels: int, trials: int) -> pd.Series:
    """The share of trials in which each column is found to differ from its copies."""
    rng = np.random.default_rng(2027)
    cases = [make(rng, channels) for _ in range(trials)]
    table = tv.feature_table(cases, SETS, n_jobs=-1, surrogates=method, missing="interpolate")
    return (table.filter(regex="__p$") <= 0.05).mean()


def main(trials: int = 200, *words: str) -> None:
    """Print a table in Markdown."""
    print("| series | copies | channels | mean | worst | its column |\n|---|---|--:|--:|--:|---|")
    for name, (method, make) in NULLS.items():
        for channels in (1, 2) * (not words or any(it in name for it in words)):
            shares = rejections(method, make, channels, int(trials))
            worst = f"{shares.max():.1%} | {shares.idxmax().removesuffix('__p')}"
            print(f"| {name} | {method} | {channels} | {shares.mean():.1%} | {worst} |", flush=True)
    found = rejections("phase", logistic, 1, int(trials))
    print("\nA noisy logistic map is found by:")
    print(found.filter(regex="ch0__irreversibility__").to_string())


if __name__ == "__main__":
    main(*sys.argv[1:])
