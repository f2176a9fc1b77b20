"""scikit-learn's k-means and scores, held to one result for a seed and to little memory."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from sklearn import config_context, metrics
from sklearn.cluster import KMeans
from threadpoolctl import ThreadpoolController

from tsvista._runtime.arrays import Array, Floats, Ints
from tsvista._runtime.threads import map_in_order

MOST_SCORED = 10_000
_MEGABYTES_OF_DISTANCES = 16
_THREAD_POOLS = ThreadpoolController()


class Partition(NamedTuple):
    """The clusters for one k, numbered by size, and the row of the sweep that scores them."""

    labels: Ints
    silhouettes: Floats
    scores: dict[str, float]


def partitions(
    components: Floats,
    ks: Sequence[int],
    truth: Array | None,
    n_starts: int,
    seed: int,
    n_jobs: int | None,
) -> list[Partition]:
    """Divide the cases for each k. Their components come in order of falling variance."""
    known = None if truth is None else pd.factorize(truth)[0]

    def partition(k: int) -> Partition:
        # OpenMP's threads add up their sums in any order. Its limit is each thread's own.
        with _THREAD_POOLS.limit(limits=1, user_api="openmp"):
            labels, inertia = _k_means(components, k, n_starts, seed)
        silhouettes = _silhouettes(components, labels, seed)
        scores = {"silhouette": pd.Series(silhouettes).mean(), "inertia": inertia}
        if known is not None:
            scores["ari"] = metrics.adjusted_rand_score(known, labels)
            scores["nmi"] = metrics.normalized_mutual_info_score(known, labels)
        return Partition(labels, silhouettes, {name: float(it) for name, it in scores.items()})

    # Each k-means lowers this limit and puts it back, which threads would do out of turn.
    with _THREAD_POOLS.limit(limits=1, user_api="blas"):
        return list(map_in_order(partition, ks, n_jobs))


def _k_means(components: Floats, k: int, n_starts: int, seed: int) -> tuple[Ints, float]:
    """Share the starts among several numbers of leading components, and finish each best on all.

    With few cases and many features, Lloyd's method on all components hardly leaves its start.
    The leading ones hold the centres, which span k - 1 directions, and far less of the noise.
    """
    rank, draws = components.shape[1], np.random.RandomState(np.random.MT19937([seed, k]))
    widths = np.clip([8 * k, 4 * k, 2 * k, k + 1, k - 1], 1, rank)
    runs = []
    for width, count in Counter(np.resize(widths, n_starts)).items():
        rough = KMeans(k, n_init=count, random_state=draws).fit(components[:, :width])
        centres = np.pad(rough.cluster_centers_, ((0, 0), (0, rank - width)))
        runs.append(KMeans(k, init=centres, tol=0).fit(components))
    finished = min(runs, key=lambda run: run.inertia_)
    _, firsts, codes, sizes = np.unique(finished.labels_, True, True, True)
    return np.argsort(np.lexsort((firsts, -sizes)))[codes], finished.inertia_


def _silhouettes(points: Floats, labels: Ints, seed: int) -> Floats:
    """NaN in a single cluster, and for the cases that a sample leaves out."""
    sample = np.random.default_rng(seed).permutation(len(labels))[:MOST_SCORED]
    one_of_each = np.unique(labels, return_index=True)[1]
    scored, silhouettes = np.union1d(sample, one_of_each), np.full(len(labels), np.nan)
    if len(one_of_each) == len(scored):  # every case is alone
        silhouettes[scored] = 0
    elif len(one_of_each) > 1:
        with config_context(working_memory=_MEGABYTES_OF_DISTANCES):
            silhouettes[scored] = metrics.silhouette_samples(points[scored], labels[scored])
    return silhouettes
