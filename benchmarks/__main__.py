"""Print the benchmark as a Markdown table.

Each module in `benchmarks/speed` yields rows from `rows()`. Arguments keep the rows whose
module's name and job, as "module: job", contain one of them.
"""

import importlib
import os
import pkgutil
import sys
import warnings

for variable in ("OMP", "OPENBLAS", "MKL", "NUMBA", "RAYON"):
    os.environ[f"{variable}_NUM_THREADS"] = "1"

from benchmarks import speed  # noqa: E402
from benchmarks.timing import measure  # noqa: E402


def duration(seconds):
    for unit, size in (("s", 1), ("ms", 1e-3)):
        if seconds >= size:
            return f"{seconds / size:.3g} {unit}"
    return f"{seconds / 1e-6:.3g} µs"


def main(words):
    warnings.simplefilter("ignore")
    names = [module.name for module in pkgutil.iter_modules(speed.__path__)]
    named = [name for name in names if any(word.split(":")[0] == name for word in words)]
    print("| job | rival | tsvista | rival's time | ratio |\n|---|---|--:|--:|--:|")
    for name in named or names:
        for row in importlib.import_module(f"{speed.__name__}.{name}").rows():
            if not words or any(word in f"{name}: {row.job}" for word in words):
                ours, rival = measure(row)
                times = (
                    f"{duration(ours)} | {duration(rival)} | {rival / ours:,.{1 + (rival < ours)}f}"
                )
                print(f"| {row.job} | {row.rival_name} | {times} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
