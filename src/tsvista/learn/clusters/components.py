"""Min-max scaling of a feature table, and its principal components."""

from typing import NamedTuple

import numpy as np

from tsvista._runtime.arrays import Array, Floats

MAX_COMPONENTS = 10_000
_ROUNDING = 1e-14


class Components(NamedTuple):
    """(cases, components) scores, (features, components) unit axes, and shares of the variance."""

    scores: Floats
    loadings: Floats
    shares: Floats


def min_max(values: Floats) -> tuple[Floats, Array]:
    """Scale each column to [0, 1], and say which vary. The others become 0.

    A column that varies only by rounding error is constant: scaling would turn that into signal.
    """
    low, high = values.min(axis=0) / 2, values.max(axis=0) / 2  # halved, so that no span overflows
    varies = high - low > _ROUNDING * np.maximum(high, -low)
    scaled = values / 2
    scaled -= low
    scaled /= np.where(varies, high - low, np.inf)
    return scaled, varies


def principal_components(scaled: Floats) -> Components:
    """Every component that holds variance, of columns that are centred but not standardised."""
    from sklearn.decomposition import PCA

    n_cases, n_features = scaled.shape
    if min(scaled.shape) > MAX_COMPONENTS:
        raise ValueError(
            f"{n_cases:,} cases of {n_features:,} features exceed the limit: one of the two must "
            f"be at most {MAX_COMPONENTS:,}"
        )
    pca = PCA(svd_solver="covariance_eigh" if n_cases >= n_features else "full")
    scores, shares = pca.fit_transform(scaled), pca.explained_variance_ratio_
    kept = np.count_nonzero(shares > _ROUNDING * len(shares) * shares[0])
    return Components(scores[:, :kept], pca.components_[:kept].T, shares[:kept])
