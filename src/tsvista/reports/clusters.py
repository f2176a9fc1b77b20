"""Clustering users' files, from their series to a report."""

import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from tsvista._runtime.files import PathLike, refuse_overwriting
from tsvista.features.options import FeatureOptions
from tsvista.features.table import feature_table
from tsvista.io.cases import Case
from tsvista.io.own_outputs import PAGE
from tsvista.learn.clusters.clustering import Clustering, cluster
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
    n_clusters: int | None = None,
    *,
    groups: Sequence[str] | None = None,
    feature_set: str = "mhvg",
    n_jobs: int | None = 1,
    rng: Any = 0,
    progress: bool = False,
    **options: Any,
) -> Clustering:
    """Cluster the cases by their features, and write the report and its tables into the folder."""
    needed = (n_clusters or 2) + 1
    if len(cases) < needed:
        raise ValueError(
            f"the files hold {len(cases)} case(s), but {needed - 1} clusters need at least "
            f"{needed}. A file is one case, unless id= names the column that tells cases apart"
        )
    series = {case.name: case.data for case in cases}
    table = feature_table(series, feature_set, n_jobs, progress=progress, rng=rng, **options)
    result = cluster(
        table.rename_axis("case"),
        n_clusters,
        _truth(cases),
        features=groups,
        rng=rng,
        n_jobs=n_jobs,
    )
    method = _method(feature_set, groups, options)
    page(result, list(map(with_gaps, as_collection(series).cases)), method).write(folder)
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


def _method(feature_set: str, groups: Sequence[str] | None, options: dict[str, Any]) -> str:
    usual = FeatureOptions()
    choices = [
        f"{name}={value}" for name, value in options.items() if value != getattr(usual, name)
    ]
    if groups:
        choices.append(f"only {' and '.join(groups)}")
    chosen = f" ({', '.join(choices)})" if choices else ""
    return (
        f"Each case was described by the visibility-graph features “{feature_set}”{chosen}. They "
        "were scaled to [0, 1], and their principal components divided by k-means."
    )
