"""The study's computations: simulate, extract the features, and cluster them."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from tsvista._runtime.arrays import Array, Floats
from tsvista._runtime.seeds import as_seed
from tsvista.features.table import feature_table
from tsvista.learn.clusters.clustering import Clustering, cluster
from tsvista.learn.clusters.columns import GROUPS
from tsvista.learn.clusters.components import min_max
from tsvista.simulate.benchmark import PROCESSES, mhvg_benchmark

ALL = "all 21"
REPETITIONS = 10
"""The paper repeats each clustering this often."""


@dataclass(frozen=True, eq=False)
class Results:
    """Clusterings are listed by repetition, under the name of their group of features."""

    seed: int
    cases: Floats
    processes: Array
    features: pd.DataFrame
    rank_features: pd.DataFrame
    clusterings: dict[str, list[Clustering]]
    rank_clusterings: dict[str, list[Clustering]]
    sweeps: list[Clustering]

    def summary(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The scaled features' means and standard deviations, as (features, processes)."""
        scaled = pd.DataFrame(min_max(self.features.to_numpy())[0], columns=self.features.columns)
        by_process = scaled.groupby(self.processes, sort=False)
        return by_process.mean().T, by_process.std().T


def experiment(
    instances: int, length: int, repetitions: int, n_jobs: int | None, rng: Any, progress: bool
) -> Results:
    """Everything that the report shows, for this many series of each process."""
    seed = as_seed(rng)
    cases, processes = mhvg_benchmark(instances, length, seed)
    features, rank_features = (
        feature_table(cases, n_jobs=n_jobs, progress=progress, scale=scale)
        for scale in ("minmax", "rank")
    )
    return Results(
        seed,
        cases,
        processes,
        features,
        rank_features,
        by_group(features, processes, repetitions),
        by_group(rank_features, processes, repetitions),
        [cluster(features, None, processes, rng=at, n_jobs=n_jobs) for at in range(repetitions)],
    )


def by_group(
    features: pd.DataFrame, processes: Array, repetitions: int = REPETITIONS
) -> dict[str, list[Clustering]]:
    """Table 5's clusterings: six clusters from each group of features, and from all."""
    selections = {group: group for group in GROUPS} | {ALL: None}
    return {
        name: [
            cluster(features, len(PROCESSES), processes, features=selection, rng=at)
            for at in range(repetitions)
        ]
        for name, selection in selections.items()
    }


def mean_scores(clusterings: dict[str, list[Clustering]]) -> pd.DataFrame:
    """Each group's scores, averaged over the repetitions."""
    means = {
        name: np.array([(each.ari, each.nmi, each.silhouette) for each in repeated]).mean(axis=0)
        for name, repeated in clusterings.items()
    }
    return pd.DataFrame.from_dict(means, "index", columns=["ARI", "NMI", "silhouette"])
