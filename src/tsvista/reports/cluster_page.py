"""The report on a clustering of users' series: what sets each cluster apart."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from tsvista import plot
from tsvista.features.describing import describe, records_of
from tsvista.learn.clusters.clustering import Clustering
from tsvista.plot import style
from tsvista.reports.cases import side_by_side
from tsvista.reports.cautions import driven_by_ties, following_length
from tsvista.reports.page import Page
from tsvista.series.series import Series

FILES = ("assignments.csv", "features.csv", "distinctions.csv", "scores_by_k.csv", "columns.csv")
MOST_DESCRIBED = 20
_MOST_NAMED = 6
_MOST_LABELS = 12
# Kaufman and Rousseeuw's reading of the mean silhouette.
_STRUCTURES = (
    (0.7, "The clusters are strongly separated."),
    (0.5, "The clusters are reasonably well separated."),
    (0.25, "The clusters are weakly separated."),
    (-np.inf, "The clusters overlap."),
)


def page(
    result: Clustering,
    series: Sequence[Series],
    method: str,
    ties: pd.DataFrame,
) -> Page:
    """The report and its tables. `method` says how the series were measured."""
    report = Page(f"{len(result.labels):,} cases in {result.n_clusters:,} clusters", method)
    agreement = {} if result.truth is None else {"ARI": result.ari, "NMI": result.nmi}
    report.facts(
        {"clusters": result.n_clusters, "features": len(result.features)}
        | {"silhouette": result.silhouette}
        | agreement
    )
    report.text(_verdict(result))
    distinctions = result.distinctions(None)
    named = distinctions.groupby("cluster").head(5).index.get_level_values("feature")
    for note in _notes(result, series):
        report.text(note)
    cautions = following_length(result.labels, np.array([it.length for it in series]), "clusters")
    table = result.table()
    for note in cautions + driven_by_ties(table, named, ties):
        report.caution(note)
    _overview(report, result, series, distinctions)
    _each_cluster(report, result, series, distinctions)
    _features(report, result)
    _number_of_clusters(report, result)
    report.attach("assignments.csv", result.assignments())
    report.attach("features.csv", table)
    report.attach("columns.csv", describe(table))
    report.attach("distinctions.csv", distinctions)
    return report


def _verdict(result: Clustering) -> str:
    structure = next(words for least, words in _STRUCTURES if result.silhouette > least)
    verdict = (
        f"{structure} The silhouette nears 1 when cases are far nearer to their own cluster than "
        "to the next, and 0 when clusters touch."
    )
    if result.silhouette <= 0.5:
        verdict += (
            " k-means divides even a single cloud, but many features also lower the silhouette of "
            "real groups, so judge by the pictures too."
        )
    if result.truth is not None:
        verdict += (
            " The adjusted Rand index (ARI) and normalised mutual information (NMI) compare the "
            "clusters with the cases' labels, which played no part in finding them: 1 is a perfect "
            "match, and an ARI of 0 is chance."
        )
    return verdict


def _notes(result: Clustering, series: Sequence[Series]) -> list[str]:
    notes = []
    if result.constant:
        count = len(result.constant)
        notes.append(f"Features that are the same in every case, and so have no say: {count:,}.")
    if (scored := np.isfinite(result.case_silhouettes).sum()) < len(series):
        notes.append(f"The silhouette is the mean over a sample of {scored:,} cases.")
    return notes


def _overview(
    report: Page, result: Clustering, series: Sequence[Series], distinctions: pd.DataFrame
) -> None:
    report.section("Overview")
    cases = result.assignments().assign(length=[case.length for case in series]).groupby("cluster")
    first, records = distinctions.groupby("cluster").head(1), records_of(result.table())
    table = pd.DataFrame(
        {
            "cases": result.sizes,
            "median length": cases["length"].median().astype(int),
            "silhouette": cases["silhouette"].mean(),
            "most set apart by": [
                f"{'higher' if separation > 0 else 'lower'}: {records.words(feature)}"
                for (_, feature), separation in first["separation"].items()
            ],
        }
    )
    report.table(table.rename_axis("cluster"))
    report.plot(
        lambda ax: plot.biplot(result, ax=ax),
        "The cases on the first two principal components. An arrow points to where its feature "
        "is high; columns.csv says what each means.",
        (9.6, 5.2),
    )
    report.plot(
        lambda ax: plot.cases_by_cluster(result, ax=ax),
        "Each case in its cluster's row.",
        (7.5, min(1.6 + 0.4 * result.n_clusters, 9)),
    )


def _each_cluster(
    report: Page, result: Clustering, series: Sequence[Series], distinctions: pd.DataFrame
) -> None:
    report.section("What sets each cluster apart")
    report.text(
        "Separation is a feature's correlation with belonging to the cluster: near 1 it is higher "
        "in the cluster than in all other cases, and near −1 lower. The series drawn are those "
        "nearest to the cluster's centre."
    )
    words = records_of(result.table()).words
    for cluster in range(min(result.n_clusters, MOST_DESCRIBED)):
        members = _most_typical_first(result, cluster)
        report.subsection(f"Cluster {cluster}: {len(members):,} case{'s' * (len(members) > 1)}")
        report.text(_membership(result, members))
        if cluster == 0 or result.n_clusters > 2:  # the second of two would only mirror the first
            table = distinctions.loc[cluster].head(5).rename(index=words)
            report.table(table.rename(columns={"mean": "mean here", "others": "mean elsewhere"}))
        report.figure(side_by_side([([result.cases[at]], series[at]) for at in members[:3]]))
    if result.n_clusters > MOST_DESCRIBED:
        report.text("The smaller clusters are described in distinctions.csv.")


def _most_typical_first(result: Clustering, cluster: int) -> Any:
    members = np.flatnonzero(result.labels == cluster)
    points = result.components[members]
    return members[np.argsort(((points - points.mean(axis=0)) ** 2).sum(axis=1), kind="stable")]


def _membership(result: Clustering, members: Any) -> str:
    names = ", ".join(map(str, result.cases[members[:_MOST_NAMED]]))
    more = len(members) - _MOST_NAMED
    text = f"Most typical first: {names}{f' and {more:,} more' if more > 0 else ''}."
    if result.truth is not None:
        counts = pd.Series(result.truth[members]).value_counts()
        labels = [f"{label} ({count:,})" for label, count in counts.head(_MOST_LABELS).items()]
        text = f"Labels: {', '.join(labels)}{', …' * (len(counts) > _MOST_LABELS)}. {text}"
    return text


def _features(report: Page, result: Clustering) -> None:
    report.section("Features")
    count = min(len(result.features), style.MOST_IN_WORDS)
    report.plot(
        lambda ax: plot.feature_heatmap(result, top=count, ax=ax),
        "The features that differ most, each scaled to [0, 1]. Cases run from left to right.",
        (9.6, 1.2 + 0.34 * count),
    )
    report.plot(
        lambda ax: plot.contributions(result, top=count, ax=ax),
        "Each feature's contribution to the first two principal components.",
        (9.6, 1.0 + 0.34 * count),
    )


def _number_of_clusters(report: Page, result: Clustering) -> None:
    sweep = result.sweep
    report.attach("scores_by_k.csv", sweep)
    if len(sweep) > 1:
        report.section("How many clusters")
        report.plot(
            lambda ax: plot.scores_by_k(result, ax=ax),
            f"Of k = {sweep.index[0]} to {sweep.index[-1]}, {result.n_clusters} has the highest "
            "silhouette. The option -k sets another.",
            (7.5, 3.4),
        )
