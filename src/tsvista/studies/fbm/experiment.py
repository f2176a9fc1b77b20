"""The study's simulations. Each series has a seed of its own, so threads change nothing."""

import time
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import product
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from tsvista import measures
from tsvista._runtime.arrays import Floats
from tsvista._runtime.progress import progress_bar
from tsvista._runtime.seeds import Rng, as_seed
from tsvista._runtime.threads import map_in_order
from tsvista.graphs.visibility import hvg
from tsvista.measures.hurst_exponent import hurst
from tsvista.simulate.fractional import fbm

Records: TypeAlias = dict[str, list[dict[str, Any]]]

SHOWN = (0.1, 0.3, 0.5, 0.7, 0.9)
GROWING = (0.02, 0.1, 0.5, 0.9, 0.98)
FIXED_LENGTHS = (1000, 2000, 3000)


class Design(NamedTuple):
    """How much is simulated."""

    exponents: tuple[float, ...]
    n_series: int
    length: int
    boxed_length: int
    annealed_length: int
    growing_lengths: tuple[int, ...]


FULL = Design(
    tuple(k / 20 for k in range(1, 20)), 50, 10_000, 3000, 3000, tuple(250 << k for k in range(7))
)
QUICK = Design(tuple(k / 10 for k in range(1, 10)), 5, 3000, 1000, 300, (250, 500, 1000, 2000))


@dataclass(frozen=True)
class Results:
    """Tables whose rows each name their series' `hurst` and `length`."""

    design: Design
    seed: int
    topology: pd.DataFrame
    degrees: pd.DataFrame
    paths: pd.DataFrame
    growth: pd.DataFrame
    dimensions: pd.DataFrame
    boxes: pd.DataFrame
    annealing: pd.DataFrame
    estimates: pd.DataFrame


class _Task(NamedTuple):
    measure: Callable[[Floats], Records]
    hurst: float
    length: int
    series: int


def experiment(design: Design, n_jobs: int | None, rng: Rng, progress: bool) -> Results:
    """Simulate and measure every series of the design."""
    seed, exponents, repeats = as_seed(rng), design.exponents, range(design.n_series)
    parts: list[tuple[Any, ...]] = [
        (_annealing, SHOWN, [design.annealed_length], [0]),
        (_topology, exponents, [design.length], repeats),
        (partial(_path_length, "paths"), exponents, FIXED_LENGTHS, repeats),
        (partial(_path_length, "growth"), GROWING, design.growing_lengths, repeats),
        (_boxes, exponents, [design.boxed_length], repeats),
    ]
    threaded = [_Task(measure, *row) for measure, *axes in parts for row in product(*axes)]
    # Warnings can be caught on one thread only.
    serial = [_Task(_estimate, h, design.boxed_length, at) for h, at in product(exponents, repeats)]
    tables: Records = {}
    with progress_bar("Measuring graphs", len(threaded) + len(serial), progress) as advance:
        for tasks, threads in ((threaded, n_jobs), (serial, 1)):
            for records in map_in_order(partial(_run, seed), tasks, threads):
                for name, rows in records.items():
                    tables.setdefault(name, []).extend(rows)
                advance(1)
    return Results(design, seed, **{name: pd.DataFrame(rows) for name, rows in tables.items()})


def motion(seed: int, exponent: float, length: int, series: int = 0) -> Floats:
    """The series that the study with this seed uses in this place."""
    return fbm(length, exponent, [seed, round(100 * exponent), length, series])


def _run(seed: int, task: _Task) -> Records:
    keys = {"hurst": task.hurst, "length": task.length, "series": task.series}
    records = task.measure(motion(seed, *task[1:]))
    return {name: [keys | row for row in rows] for name, rows in records.items()}


def _topology(y: Floats) -> Records:
    graph = hvg(y)
    counts, neighbours = measures.motifs(graph), measures.neighbour_degree(graph)
    whole = {
        "tail_rate": measures.tail_rate(graph),
        "clustering": measures.clustering(graph),
        "path_length": measures.mean_path_length(graph),
        "assortativity": measures.assortativity(graph),
    }
    shares = {name: count / sum(counts.values()) for name, count in counts.items()}
    by_degree = [
        {"degree": degree, "nodes": nodes, "neighbour_degrees": nodes * neighbours[degree]}
        for degree, nodes in enumerate(np.bincount(graph.degrees).tolist())
        if nodes
    ]
    return {"topology": [whole | shares], "degrees": by_degree}


def _path_length(table: str, y: Floats) -> Records:
    return {table: [{"path_length": measures.mean_path_length(hvg(y))}]}


def _boxes(y: Floats) -> Records:
    fit = measures.fractal_dimension(hvg(y))
    x, counts = np.log(fit.sizes), np.log(fit.n_boxes)
    dimensions = {
        "dimension": fit.dimension,
        "paper_dimension": -np.polyfit(x, counts, 1)[0],
        "paper_r2": np.corrcoef(x, counts)[0, 1] ** 2,
    }
    points = zip(fit.sizes, fit.n_boxes, fit.lower_bounds, strict=True)
    boxes = [{"size": size, "boxes": count, "bound": bound} for size, count, bound in points]
    return {"dimensions": [dimensions], "boxes": boxes}


def _annealing(y: Floats) -> Records:
    graph, rows = hvg(y), []
    sizes = measures.fractal_dimension(graph).sizes.tolist()
    measures.box_cover(hvg(y[:2]), 1, "annealing")  # so that compiling is not timed
    for size in sizes:
        row = {"size": size}
        for method in ("greedy", "annealing"):
            start = time.perf_counter()
            cover = measures.box_cover(graph, size, method)
            row |= {method: cover.n_boxes, f"{method}_seconds": time.perf_counter() - start}
        rows.append(row | {"bound": cover.lower_bound})
    return {"annealing": rows}


def _estimate(y: Floats) -> Records:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            estimate = hurst(y)
        except ValueError:  # near H = 1, a series may hardly ever turn
            return {"estimates": [{"value": np.nan, "low": np.nan, "high": np.nan}]}
    low, high = estimate.interval
    return {"estimates": [{"value": estimate.value, "low": low, "high": high}]}
