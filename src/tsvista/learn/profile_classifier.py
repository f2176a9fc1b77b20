"""The recipe for classifying series by their visibility profiles."""

from collections import Counter, defaultdict
from typing import Any, Literal, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.kernel_approximation import Nystroem
from sklearn.linear_model import RidgeClassifierCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.validation import check_is_fitted

from tsvista._runtime.arrays import Array, Floats, Ints
from tsvista._runtime.checks import check_choice
from tsvista._runtime.choices import Missing
from tsvista._runtime.seeds import as_seed
from tsvista.learn.visibility import VisibilityFeatures

_SHARES = {"shape": 0.55, "amplitude": 0.28, "coupling": 0.17}
_KERNEL_GAMMA = 0.3
_MOST_LANDMARKS = 2000
_MOST_DEVIATIONS = 6
_SHUFFLES = 5


class ProfileClassifier(ClassifierMixin, BaseEstimator):
    """Classify series by kernel ridge regression on their visibility profiles.

    The columns are standardised, and weighted so that shape, amplitude and coupling each have a
    fixed share of the distance between cases: otherwise 14 columns of amplitude would drown among
    700 of shape. The penalty is chosen by leaving one out. X and the parameters are as for
    `VisibilityFeatures`.

    >>> import tsvista as tv
    >>> X, y = tv.simulate.mhvg_benchmark(instances=10, length=200, rng=0)
    >>> model = tv.ProfileClassifier().fit(X[::2], y[::2])
    >>> print(model.predict(X[y == "sVAR"][1::2]))
    ['sVAR' 'sVAR' 'sVAR' 'sVAR' 'sVAR']
    """

    def __init__(
        self,
        *,
        amplitude: bool = True,
        pairs: Any = None,
        missing: Missing = "error",
        random_state: Any = 0,
        n_jobs: int | None = 1,
    ) -> None:
        self.amplitude = amplitude
        self.pairs = pairs
        self.missing = missing
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: Any) -> Self:
        """Learn the classes `y` of the series `X`."""
        self.features_ = VisibilityFeatures("profile", **self.get_params())
        table = self.features_.fit_transform(X)
        self.scaler_ = StandardScaler().fit(table)
        families = [_family(_view(name)) for name in self.features_.get_feature_names_out()]
        sizes = Counter(families)
        total = sum(_SHARES[family] for family in sizes)
        shares = np.array([_SHARES[family] / total / sizes[family] for family in families])
        self.weights_ = np.sqrt(shares) * (np.ptp(np.asarray(table), axis=0) > 0)
        landmarks, seed = min(len(table), _MOST_LANDMARKS), as_seed(self.random_state) % 2**32
        self.ridge_ = make_pipeline(
            Nystroem(gamma=_KERNEL_GAMMA, n_components=landmarks, random_state=seed),
            RidgeClassifierCV(alphas=np.logspace(-3, 0, 7)),
        ).fit(self._weighted(table), y)
        self.classes_ = self.ridge_.classes_
        return self

    def decision_function(self, X: Any) -> Floats:
        """A score for each case and class; with two classes, that of the second."""
        table = self._table(X)
        return self.ridge_.decision_function(table)

    def predict(self, X: Any) -> Array:
        """The class of each case."""
        table = self._table(X)
        return self.ridge_.predict(table)

    def importance(self, X: Any, y: Any, by: Literal["channel", "view"] = "channel") -> pd.Series:
        """How much each channel (and pair), or each view, matters: the largest first.

        It is the fall in the mean margin of the true class when those columns are shuffled
        between cases. Pass cases that were not used in `fit`.
        """
        check_choice("by", by, ("channel", "view"))
        table, rng = self._table(X), np.random.default_rng(as_seed(self.random_state))
        truth = pd.Index(self.classes_).get_indexer(np.asarray(y))
        if len(truth) != len(table) or (truth < 0).any():
            raise ValueError("y must hold a class that was seen in fit for each case")
        groups = defaultdict(list)
        for at, name in enumerate(self.features_.get_feature_names_out()):
            groups[_view(name) if by == "view" else name.rsplit("__", 1)[0]].append(at)
        orders = [rng.permutation(len(table)) for _ in range(_SHUFFLES)]
        whole, falls = self._margin(table, truth), {}
        for group, columns in groups.items():
            shuffled, margins = table.copy(), []
            for order in orders:
                shuffled[:, columns] = table[:, columns][order]
                margins.append(self._margin(shuffled, truth))
            falls[group] = whole - np.mean(margins)
        return pd.Series(falls, name="importance").rename_axis(by).sort_values(ascending=False)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags = VisibilityFeatures(missing=self.missing).__sklearn_tags__().input_tags
        return tags

    def _table(self, X: Any) -> Floats:
        check_is_fitted(self, "ridge_")
        return self._weighted(self.features_.transform(X))

    def _weighted(self, table: Floats) -> Floats:
        # One column that hardly varied in training must not put a case far from every other.
        scores = np.clip(
            np.asarray(self.scaler_.transform(table)), -_MOST_DEVIATIONS, _MOST_DEVIATIONS
        )
        return scores * self.weights_

    def _margin(self, table: Floats, truth: Ints) -> float:
        scores = self.ridge_.decision_function(table)
        scores = np.column_stack([-scores, scores]) if scores.ndim == 1 else scores
        is_true = truth[:, np.newaxis] == np.arange(scores.shape[1])
        return float((scores[is_true] - np.where(is_true, -np.inf, scores).max(axis=1)).mean())


def _view(column: str) -> str:
    return column.rsplit("__", 1)[1].split("_")[0].removeprefix("neg")


def _family(view: str) -> str:
    if view in ("level", "amplitude"):
        return "amplitude"
    return "coupling" if view.startswith("cross") else "shape"
