"""Clustering a feature table as the MHVG paper does: min-max scaling, PCA, then k-means."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from tsvista._runtime.arrays import Array, Floats, Ints, frozen
from tsvista._runtime.checks import check_count
from tsvista._runtime.seeds import as_seed
from tsvista.learn.clusters.columns import Selection, as_table, feature_columns, labels_for
from tsvista.learn.clusters.components import min_max, principal_components

LARGEST_SWEPT = 10
MAX_CLUSTERS = 1000


@dataclass(frozen=True, eq=False, repr=False)
class Clustering:
    """The result of `cluster`. Its arrays are read-only, and its tables are copies.

    Attributes
    ----------
    labels
        Each case's cluster. Clusters are numbered from 0, the largest first.
    silhouette
        The cases' mean silhouette: near 1 when each is far nearer to its own cluster than to the
        next.
    case_silhouettes
        Each case's own. Of over 10,000 cases a sample is scored, and the others are NaN.
    ari, nmi
        The adjusted Rand index against the truth, and their mutual information over the mean of
        their entropies. None without a truth.
    components
        (cases, components): the principal components of the scaled features.
    loadings
        (features, components): each component as a unit vector.
    explained_variance
        Each component's share of the variance.
    values
        (cases, features): the table, unscaled.
    cases, features
        The names of its rows and columns.
    constant
        The features that are the same in every case, and so have no say.
    truth
        Each case's known label, or None.

    Examples
    --------
    >>> import tsvista as tv
    >>> result = tv.cluster([[0, 5], [1, 5], [2, 5], [9, 1], [10, 1]])
    >>> result.n_clusters, result.sizes.tolist()
    (2, [3, 2])
    """

    labels: Ints
    silhouette: float
    ari: float | None
    nmi: float | None
    components: Floats
    loadings: Floats
    explained_variance: Floats
    case_silhouettes: Floats
    values: Floats
    cases: pd.Index
    features: pd.Index
    constant: tuple[Any, ...]
    truth: Array | None
    _sweep: pd.DataFrame
    _attrs: dict[Any, Any]

    def __repr__(self) -> str:
        agreement = "" if self.ari is None else f", ARI {self.ari:.3f}, NMI {self.nmi:.3f}"
        return (
            f"<Clustering: {len(self.labels):,} cases in {self.n_clusters} clusters, "
            f"silhouette {self.silhouette:.3f}{agreement}>"
        )

    @property
    def n_clusters(self) -> int:
        """The number of clusters."""
        return int(self.labels.max()) + 1

    @property
    def sizes(self) -> Ints:
        """The number of cases in each cluster."""
        return np.bincount(self.labels)

    @property
    def sweep(self) -> pd.DataFrame:
        """For each k that was tried: `silhouette`, `inertia` and, with a truth, `ari` and `nmi`."""
        return self._sweep.copy()

    def table(self) -> pd.DataFrame:
        """The features that were clustered, unscaled.

        Returns
        -------
        pandas.DataFrame

        Examples
        --------
        >>> import tsvista as tv
        >>> tv.cluster([[0, 5], [1, 5], [9, 1]]).table()["x0"].tolist()
        [0.0, 1.0, 9.0]
        """
        table = pd.DataFrame(self.values, self.cases, self.features, copy=True)
        table.attrs = self._attrs
        return table

    def assignments(self) -> pd.DataFrame:
        """A row for each case.

        Returns
        -------
        pandas.DataFrame
            Its `label` if there is a truth, its `cluster` and its `silhouette`.

        Examples
        --------
        >>> import tsvista as tv
        >>> tv.cluster([[0, 5], [1, 5], [9, 1]]).assignments()["cluster"].tolist()
        [0, 0, 1]
        """
        known = {} if self.truth is None else {"label": self.truth}
        columns = {**known, "cluster": self.labels, "silhouette": self.case_silhouettes}
        return pd.DataFrame(columns, self.cases)

    def contributions(self, n_components: int = 2) -> pd.Series:
        """Each feature's share of the variance of the leading components.

        Parameters
        ----------
        n_components
            How many components count.

        Returns
        -------
        pandas.Series
            By feature, the largest first.

        Examples
        --------
        >>> import tsvista as tv
        >>> tv.cluster([[0, 5], [1, 5], [9, 1]]).contributions().round(2).to_dict()
        {'x1': 0.53, 'x0': 0.47}
        """
        leading = slice(check_count("n_components", n_components))
        weights = self.explained_variance[leading]
        shares = self.loadings[:, leading] ** 2 @ weights / weights.sum()
        table = pd.Series(shares, self.features.rename("feature"), name="contribution")
        return table.sort_values(ascending=False, kind="stable")

    def distinctions(self, top: int | None = 5) -> pd.DataFrame:
        """The features that best set each cluster apart from all other cases.

        Parameters
        ----------
        top
            How many for each cluster; None for all that vary.

        Returns
        -------
        pandas.DataFrame
            By cluster and feature: the `mean` in the cluster, the mean of the `others`, and the
            `separation`, which is the feature's correlation with membership, from -1 to 1.

        Examples
        --------
        >>> import tsvista as tv
        >>> tv.cluster([[0, 5], [1, 5], [9, 1]]).distinctions(top=1).round(2)
                         mean  others  separation
        cluster feature
        0       x1        5.0     1.0         1.0
        1       x1        1.0     5.0        -1.0
        """
        if self.n_clusters == 1:
            raise ValueError("there is one cluster, so nothing sets it apart")
        scaled, varies = min_max(self.values)
        scaled -= scaled.mean(axis=0)
        members = (self.labels == np.arange(self.n_clusters)[:, np.newaxis]).astype(float)
        sizes, n_cases = self.sizes[:, np.newaxis], len(self.labels)
        spread = np.where(varies, scaled.std(axis=0), 1) * np.sqrt(sizes * (n_cases - sizes))
        separations = members @ scaled / spread
        columns = {
            "mean": members / sizes @ self.values,
            "others": (1 - members) / (n_cases - sizes) @ self.values,
            "separation": separations,
        }
        count = varies.sum() if top is None else min(check_count("top", top), varies.sum())
        order = np.argsort(np.where(varies, -abs(separations), 1), kind="stable")[:, :count]
        clusters = np.arange(self.n_clusters).repeat(count)
        return pd.DataFrame(
            {name: numbers[clusters, order.ravel()] for name, numbers in columns.items()},
            pd.MultiIndex.from_arrays(
                [clusters, self.features[order.ravel()]], names=["cluster", "feature"]
            ),
        )


def cluster(
    table: Any,
    n_clusters: int | Iterable[int] | None = None,
    truth: Any = None,
    *,
    features: Selection = None,
    n_starts: int = 50,
    rng: Any = 0,
    n_jobs: int | None = 1,
) -> Clustering:
    """Cluster the rows of a feature table: k-means on the principal components of scaled columns.

    Parameters
    ----------
    table
        A pandas or polars frame, or a (cases, features) array. Constant columns do no harm.
    n_clusters
        k, or the values to try, of which the one with the highest silhouette is kept. By default 2
        to 10.
    truth
        Known labels, which are only compared with: one for each row, a column's name, or a mapping
        or pandas Series, which is matched to the rows by name.
    features
        The columns to use, or the paper's groups "intra", "inter", "all-layer" and "relational". By
        default all, or only those with ``__`` in their names if there are any.
    n_starts
        How often k-means starts afresh. The least sum of squares wins.
    rng
        The seed.
    n_jobs
        Threads, or -1 for all cores. The result does not depend on it.

    Returns
    -------
    Clustering

    References
    ----------
    Silva, Silva, Ribeiro and Silva (2023). MHVG2MTS: multilayer horizontal visibility graphs for
    multivariate time series analysis.

    Examples
    --------
    >>> import tsvista as tv
    >>> table = [[0, 5], [1, 5], [2, 5], [9, 1], [10, 1]]
    >>> result = tv.cluster(table, truth=["calm", "calm", "calm", "wild", "wild"])
    >>> result.labels.tolist(), result.ari
    ([0, 0, 0, 1, 1], 1.0)
    """
    from tsvista.learn.clusters.kmeans import partitions  # plots need no scikit-learn

    check_count("n_starts", n_starts)
    frame, truth = _apart_from_truth(as_table(table), truth)
    frame = feature_columns(frame, features)
    values = _finite(frame)
    scaled, varies = min_max(values)
    candidates = _candidates(n_clusters, scaled)
    scores, loadings, shares = principal_components(scaled)
    tried = partitions(scores, candidates, truth, n_starts, as_seed(rng), n_jobs)
    best = max(tried, key=lambda it: np.nan_to_num(it.scores["silhouette"], nan=-1))
    return Clustering(
        labels=frozen(best.labels),
        silhouette=best.scores["silhouette"],
        ari=best.scores.get("ari"),
        nmi=best.scores.get("nmi"),
        components=frozen(scores),
        loadings=frozen(loadings),
        explained_variance=frozen(shares),
        case_silhouettes=frozen(best.silhouettes),
        values=frozen(values),
        cases=frame.index,
        features=frame.columns,
        constant=tuple(frame.columns[~varies]),
        truth=truth,
        _sweep=pd.DataFrame([it.scores for it in tried], pd.Index(candidates, name="k")),
        _attrs=frame.attrs,
    )


def _apart_from_truth(frame: pd.DataFrame, truth: Any) -> tuple[pd.DataFrame, Array | None]:
    if truth is None:
        return frame, None
    if isinstance(truth, str):
        if truth not in frame.columns:
            raise ValueError(f"truth names the column {truth!r}, which the table lacks")
        truth = frame[truth]
    labels = frozen(labels_for(frame.index, truth))
    name = getattr(truth, "name", None)
    if name in frame.columns and np.array_equal(frame[name].to_numpy(), labels):
        frame = frame.drop(columns=name)  # or the answer would be among the features
    return frame, labels


def _finite(frame: pd.DataFrame) -> Floats:
    values = np.array(frame.to_numpy(), order="C")
    if not np.isfinite(values).all():
        row, column = np.argwhere(~np.isfinite(values))[0]
        raise ValueError(
            f"case {frame.index.tolist()[row]!r} has {values[row, column]} in the column "
            f"{frame.columns[column]!r}; drop the case or the column, or fill the value in"
        )
    return values


def _candidates(n_clusters: Any, scaled: Floats) -> list[int]:
    """The values of k to try. None may exceed the number of cases that differ."""
    if n_clusters is None:
        wanted = list(range(2, LARGEST_SWEPT + 1))
    else:
        several = isinstance(n_clusters, Iterable) and not isinstance(n_clusters, str)
        wanted = []
        for k in n_clusters if several else [n_clusters]:
            if check_count("n_clusters", k) > MAX_CLUSTERS:
                raise ValueError(f"{k:,} clusters exceed the limit of {MAX_CLUSTERS:,}")
            wanted.append(int(k))
        if not wanted:
            raise ValueError("n_clusters holds no value to try")
    distinct: set[bytes] = set()
    for row in scaled:
        distinct.add(row.tobytes())
        if len(distinct) > max(wanted):
            break
    if len(distinct) == 1:
        cause = "there is one case" if len(scaled) == 1 else "all cases have the same features"
        raise ValueError(f"{cause}, so there is nothing to cluster")
    if n_clusters is None:
        if len(scaled) == 2:
            raise ValueError("choosing the number of clusters needs at least 3 cases, not 2")
        return [k for k in wanted if k <= min(len(distinct), len(scaled) - 1)]
    if max(wanted) > len(distinct):
        raise ValueError(f"only {len(distinct)} cases differ, too few for {max(wanted)} clusters")
    return sorted(set(wanted))
