"""Clustering users' files, from their series to a report."""

import warnings
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from tsvista._runtime.files import PathLike, refuse_overwriting
from tsvista.features.blocks import Running
from tsvista.features.options import FeatureOptions
from tsvista.features.plan import min_length, plan_for, resolved
from tsvista.features.table import table_of
from tsvista.io.cases import Case
from tsvista.io.own_outputs import PAGE
from tsvista.learn.clusters.clustering import Clustering, cluster
from tsvista.reports.cautions import following_length
from tsvista.reports.cluster_page import FILES, page
from tsvista.reports.page import check_folder
from tsvista.series.collection import as_collection
from tsvista.series.forms import with_gaps


def check_output(folder: PathLike, inputs: Sequence[PathLike]) -> None:
    """Refuse, before any work, a folder where the report would replace an input or another file."""
    for name in (PAGE, *FILES):
        refuse_overwriting(Path(folder, name), inputs)
    check_folder(folder, FILES)


def run(
    cases: Sequence[Case],
    folder: PathLike,
    n_clusters: int | None,
    options: FeatureOptions,
    groups: Sequence[str] | None,
    n_jobs: int | None,
) -> Clustering:
    """Cluster the cases by their features, and write the report and its tables into the folder."""
    needed = (n_clusters or 2) + 1
    if len(cases) < needed:
        raise ValueError(
            f"the files hold {len(cases)} case(s), but {needed - 1} clusters need at least "
            f"{needed}. A file is one case, unless id= names the column that tells cases apart"
        )
    chosen = resolved(options)
    series = as_collection(
        {case.name: case.data for case in cases},
        missing=chosen.missing,
        transform=chosen.transform,
        min_length=min_length(chosen),
    )
    running, of_ties = (
        Running(n_jobs),
        resolved(replace(chosen, feature_set="ties", bands=None, pairs=None)),
    )
    table = table_of(series, plan_for(chosen, series.channels), running, progress=True)
    result = cluster(
        table.rename_axis("case"),
        n_clusters,
        _truth(cases),
        features=groups,
        rng=chosen.rng,
        n_jobs=n_jobs,
    )
    ties, drawn = (
        table_of(series, plan_for(of_ties, series.channels), running),
        list(map(with_gaps, series.cases)),
    )
    for note in following_length(result.labels, np.array([it.length for it in drawn]), "clusters"):
        warnings.warn(note, stacklevel=2)
    page(result, drawn, _method(options, groups), ties).write(folder)
    return result


def _truth(cases: Sequence[Case]) -> list[Any] | None:
    """The labels, if they can say anything about the clusters."""
    labels = [case.label for case in cases]
    if 0 < (unlabelled := labels.count(None)) < len(labels):
        warnings.warn(
            f"{unlabelled:,} case(s) have no label, so the clusters are not compared with labels",
            stacklevel=3,
        )
    return None if unlabelled or len(set(labels)) == 1 else labels


def _method(options: FeatureOptions, groups: Sequence[str] | None) -> str:
    changed = {
        name: it for name, it in vars(options).items() if it != getattr(FeatureOptions, name)
    }
    choices = [f"{name}={value}" for name, value in changed.items() if name != "feature_set"]
    if groups:
        choices.append(f"only {' and '.join(groups)}")
    chosen = f" ({', '.join(choices)})" if choices else ""
    return (
        f"Each case was described by the features “{options.feature_set}”{chosen}. They "
        "were scaled to [0, 1], and their principal components divided by k-means."
    )
