"""Each set through the function, the transformer and the command, on small and large inputs.

python -m benchmarks.interfaces [sets]
"""

import sys
import tempfile
import time
import warnings
from pathlib import Path

import numpy as np

import tsvista as tv
from benchmarks.shapes import UNTUNED, made
from tsvista.cli.app import run
from tsvista.features.options import FEATURE_SETS

SIZES = ((2000, 100), (4, 20_000))


def seconds(call: object) -> float:
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def main(*sets: str) -> None:
    warnings.simplefilter("ignore")
    print(
        "| set | cases of two channels | function | transformer | command |\n|---|---|--:|--:|--:|"
    )
    for name in sets or FEATURE_SETS:
        for count, length in SIZES:
            whole = np.hstack([made(shape, count * length // 4) for shape in UNTUNED[:4]])
            x = whole.reshape(2, count, length).transpose(1, 0, 2).copy()
            with tempfile.TemporaryDirectory() as folder:
                np.save(path := Path(folder, "x.npy"), x)
                command = f"features {path} --set {name} --jobs 1 -o {path}.parquet".split()
                tv.feature_table(x[:1, :, :100], name)
                times = [
                    seconds(lambda x=x, name=name: tv.feature_table(x, name)),
                    seconds(lambda x=x, name=name: tv.VisibilityFeatures(name).fit_transform(x)),
                    seconds(lambda command=command: run(command)),
                ]
            cells = " | ".join(f"{it:.2f} s" for it in times)
            print(f"| {name} | {count:,} × {length:,} | {cells} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
