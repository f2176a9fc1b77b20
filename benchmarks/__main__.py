"""Print the benchmark as a Markdown table, worst ratio first.

Each module in `benchmarks/speed` yields rows from `rows()`. Arguments keep the rows whose
module's name and job, as "module: job", contain one of them. Rows go to standard error as they
are timed.
"""

import importlib
import os
import pkgutil
import statistics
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


def times(ratio):
    return f"{ratio:,.{2 if ratio < 2.1 else 1}f}"


def line(row, ours, rival, floor=None):
    """A row that is short of its goal says so, and what the ratio would be at its floor."""
    note = "" if row.goal == 2 else f"goal {row.goal:.3g}"
    if rival / ours < row.goal:
        note = f"{row.floor.name}: {times(rival / floor)}" if floor else f"{note} short".strip()
    cells = [row.job, row.rival_name, duration(ours), duration(rival), times(rival / ours), note]
    return f"| {' | '.join(cells)} |"


def main(words):
    warnings.simplefilter("ignore")
    names = [module.name for module in pkgutil.iter_modules(speed.__path__)]
    named = [name for name in names if any(word.split(":")[0] == name for word in words)]
    lines = []
    for name in named or names:
        for row in importlib.import_module(f"{speed.__name__}.{name}").rows():
            if not words or any(word in f"{name}: {row.job}" for word in words):
                seconds = measure(row)
                lines.append((seconds[1] / seconds[0], line(row, *seconds)))
                print(lines[-1][1], file=sys.stderr)
    print("| job | rival | tsvista | rival's time | ratio | limit |\n|---|---|--:|--:|--:|---|")
    print(*(text for _, text in sorted(lines)), sep="\n")
    if words and lines[1:]:
        print(f"\ngeometric mean: {times(statistics.geometric_mean(it for it, _ in lines))}")


if __name__ == "__main__":
    main(sys.argv[1:])
