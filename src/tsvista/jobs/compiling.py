"""Filling the cache of kernels beforehand, by running a small job of each kind on each core."""

import multiprocessing
import os
import signal
import warnings
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from contextlib import suppress
from functools import partial
from inspect import signature
from typing import Any

import numpy as np

import tsvista as tv
from tsvista._runtime.checks import check_choice
from tsvista._runtime.choices import SURROGATES
from tsvista._runtime.kernels.ahead import n_compilers
from tsvista._runtime.progress import progress_bar
from tsvista._runtime.threads import thread_count
from tsvista.features.options import FEATURE_SETS

_SHORT, _LONG = 300, 5000
"""Lengths on either side of those at which methods change."""


def compile_kernels(parts: Sequence[str] = (), n_jobs: int = -1, progress: bool = False) -> None:
    """Compile what these `PARTS` need, or all of them, unless it is in the cache."""
    from tsvista._runtime.kernels.compile import can_cache
    from tsvista.graphs.storage.batches import _count_degrees

    for part in parts:
        check_choice("each part", part, PARTS)
    n_processes = n_compilers() if n_jobs == -1 else thread_count(n_jobs)
    if not can_cache(_count_degrees):
        raise ValueError("compiled code cannot be kept: set NUMBA_CACHE_DIR to a writable folder")
    jobs = [job for part, own in PARTS.items() if part in (parts or PARTS) for job in own]
    context = multiprocessing.get_context("spawn")
    pool = ProcessPoolExecutor(min(n_processes, len(jobs)), context, _become_worker)
    try:
        with progress_bar("Compiling", len(jobs), progress) as advance:
            for done in as_completed(map(pool.submit, jobs)):
                done.result()
                advance(1)
    finally:
        pool.shutdown(cancel_futures=True)


def _become_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends it at once, and silently
    os.environ["NUMBA_NUM_THREADS"] = "1"  # it calls no helpers
    warnings.simplefilter("ignore")


def _noise(*shape: int) -> Any:
    return np.random.default_rng(0).normal(size=shape)


def _set(name: str, **options: Any) -> None:
    for length in (_SHORT, _LONG):
        noise = _noise(1, 2, length)
        tv.feature_table(np.concatenate([noise, noise.round()]), name, **options)  # ties too


def _long_paths() -> None:
    """Distances of over 16 bits have kernels of their own."""
    ramps = np.arange(30_000.0) * [[1], [-1]]
    tv.measures.mean_path_length(tv.mhvg(ramps).inter(0, 1))


def _graphs() -> None:
    x = _noise(2, _LONG)
    for build in (tv.hvg, tv.nvg):
        for y in (x[0], x[0, :_SHORT], x[0].astype(np.float32)):
            build(y).degrees.sum()
            build(y, directed="top_to_bottom", weight="distance", penetrable=1)
    for layered in (tv.mhvg(x), tv.mhvg(x, "rank"), tv.mnvg(x), tv.multiplex(x)):
        layered.whole.degrees.sum()
    for derive in (tv.difference_graph, tv.quantile_graph, tv.ordinal_network):
        derive(x[0])
    tv.recurrence_network(x[0, :_SHORT])
    tv.graph_batch(x, weight="distance")


def _measures(kind: str, **options: Any) -> None:
    """Each measure that needs nothing but a graph, where it accepts this one."""
    for length in (_SHORT, _LONG // 2):
        graph = getattr(tv, kind)(_noise(length), **options)
        for measure in (getattr(tv.measures, name) for name in dir(tv.measures)):
            needed = [
                it.name for it in signature(measure).parameters.values() if it.default is it.empty
            ]
            if needed == ["graph"]:
                with suppress(ValueError):
                    measure(graph)
        tv.measures.modularity(graph, tv.measures.communities(graph))


def _other_measures() -> None:
    x = _noise(2, _SHORT)
    layers = tv.mhvg(x)
    tv.measures.degree_divergence(layers, 0, 1)
    tv.measures.edge_overlap(layers)
    tv.measures.box_cover(tv.hvg(x[0, :30]), 3, "annealing")
    tv.measures.degree_distribution(tv.hvg(x[0]))
    tv.hurst(x[0], "increments")
    tv.suggest_embedding(x[0])


def _images() -> None:
    for dtype in (np.float32, np.float64):
        for draw in (tv.gaf, tv.mtf, tv.recurrence_plot):
            for size in (None, 8):
                draw(_noise(2, _SHORT), size, dtype=dtype)
        tv.mtf(_noise(2, _SHORT), 100, n_bins=200, dtype=dtype)


def _surrogates() -> None:
    x = _noise(2, _SHORT)
    for method in SURROGATES:
        for series in (x, x.round()):
            tv.surrogates(series, method, n=2)  # type: ignore[arg-type]


def _models() -> None:
    cases = _noise(12, 2, 60)
    tv.ProfileClassifier().fit(cases, np.arange(12) % 2).predict_proba(cases)
    tv.ProfileRegressor().fit(cases, np.arange(12.0)).predict(cases)
    tv.cluster(cases[:, 0], 2)


def _simulations() -> None:
    tv.simulate.mhvg_benchmark(1, _SHORT)


PARTS: dict[str, list[Callable[[], None]]] = {
    **{name: [partial(_set, name)] for name in FEATURE_SETS},
    "graphs": [_graphs],
    "measures": [
        partial(_measures, "hvg"),
        partial(_measures, "nvg"),
        partial(_measures, "nvg", weight="distance"),
        partial(_measures, "hvg", directed="left_to_right"),
        _other_measures,
    ],
    "images": [_images],
    "surrogates": [_surrogates],
    "models": [_models],
    "simulate": [_simulations],
}
PARTS["mhvg"] += [_long_paths, partial(_set, "mhvg", scale="rank", path_sources=2)]
PARTS["topology"] += [partial(_set, "topology", graph="nvg")]
PARTS["network"] += [
    partial(_set, "network", graph="nvg"),
    partial(_set, "network", weight="distance"),
]
