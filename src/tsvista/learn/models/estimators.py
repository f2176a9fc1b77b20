"""The scikit-learn estimators: series in, through a table of features, to an ensemble."""

from typing import Any, Literal, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils.validation import check_is_fitted

from tsvista._runtime.arrays import Array, Floats
from tsvista._runtime.checks import check_choice
from tsvista._runtime.choices import Missing
from tsvista.features.options import FeatureOptions
from tsvista.features.plan import plan_for, resolved
from tsvista.learn.inputs import as_rows, cases_for
from tsvista.learn.models.ensemble import Ensemble
from tsvista.learn.models.importance import importance
from tsvista.learn.models.table import FeatureTable
from tsvista.learn.models.training import checked_targets, fit_classes, fit_numbers
from tsvista.series.collection import Collection, with_channels

SETS = "profile,scales"


class _ProfileModel(BaseEstimator):
    ensemble_: Ensemble

    def __init__(
        self,
        *,
        amplitude: bool = True,
        pairs: Any = None,
        missing: Missing = "error",
        time_axis: int | None = None,
        random_state: Any = 0,
        n_jobs: int | None = 1,
    ) -> None:
        self.amplitude = amplitude
        self.pairs = pairs
        self.missing = missing
        self.time_axis = time_axis
        self.random_state = random_state
        self.n_jobs = n_jobs

    def predict(self, X: Any) -> Array:
        """The likeliest class, or the number, of each case."""
        table = self._table(X)
        return self.ensemble_.predict(table)

    def importance(
        self, X: Any, y: Any, by: Literal["channel", "view", "scale"] = "channel"
    ) -> pd.Series:
        """How much each group of columns matters, by shuffling it between cases.

        Parameters
        ----------
        X, y
            Cases that were not used in `fit`. At most 2,000 of them are drawn.
        by
            Group by "channel" (and pair), by "view", or by time "scale" in steps.

        Returns
        -------
        pandas.Series
            The fall in the mean margin of the true class's logit, or in R²: the largest first.
        """
        check_choice("by", by, ("channel", "view", "scale"))
        table = self._table(X)
        keys = [
            it.ends if by == "channel" else getattr(it.meaning, by) for it in table.plan.features
        ]
        targets = checked_targets(y, table.shape[0], None)
        return importance(self.ensemble_, table, targets, keys, self.random_state).rename_axis(by)

    @property
    def member_weights_(self) -> pd.Series:
        """Each member's share of the ensemble."""
        weights = self.ensemble_.weights
        return pd.Series(weights / (weights.sum() or 1), self.ensemble_.families, name="weight")

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "ensemble_")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.three_d_array = True
        tags.input_tags.allow_nan = self.missing != "error"
        return tags

    def _training_table(self, X: Any) -> tuple[FeatureTable, list[str]]:
        """The table, and the family of each column."""
        self.__dict__.pop("ensemble_", None)
        options = resolved(
            FeatureOptions(SETS, self.missing, pairs=self.pairs, amplitude=bool(self.amplitude))
        )
        collection = cases_for(self, as_rows(X), options, reset=True)
        self._options, self.channels_ = options, collection.channels
        table = self._table_of(collection)
        return table, [column.meaning.family for column in table.plan.features]

    def _table(self, X: Any) -> FeatureTable:
        check_is_fitted(self)
        return self._table_of(cases_for(self, X, self._options, reset=False))

    def _table_of(self, collection: Collection) -> FeatureTable:
        plan = plan_for(self._options, self.channels_)
        return FeatureTable(with_channels(collection, self.channels_), plan, self.n_jobs)


class ProfileClassifier(ClassifierMixin, _ProfileModel):
    """Classify series by their visibility profiles and their shapes at many time scales.

    The model is a small ensemble of kernel ridge regressions, one for each family of columns of
    the feature sets "profile" and "scales". Cross-validation within `fit` weighs the members and
    calibrates the probabilities. X is (cases, time), (cases, channels, time), or a list of series
    of any lengths.

    Parameters
    ----------
    amplitude
        False makes the model blind to each channel's level and unit.
    pairs, missing, time_axis, n_jobs
        As for `tsvista.feature_table`. Pairs default to a ring.
    class_weight
        None, "balanced", or a mapping from classes to weights. A class of weight 2 has twice the
        odds that its share of the training cases would give it.
    random_state
        The seed of the folds, and of the shuffles in `importance`.

    Attributes
    ----------
    classes_, channels_
        Those seen in `fit`. Later cases are matched to the channels by name, or by position.
    member_weights_
        Each member's share of the ensemble.

    Examples
    --------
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
        class_weight: Literal["balanced"] | dict[Any, float] | None = None,
        time_axis: int | None = None,
        random_state: Any = 0,
        n_jobs: int | None = 1,
    ) -> None:
        super().__init__(
            amplitude=amplitude,
            pairs=pairs,
            missing=missing,
            time_axis=time_axis,
            random_state=random_state,
            n_jobs=n_jobs,
        )
        self.class_weight = class_weight

    def fit(self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None) -> Self:
        """Learn the classes `y` of the series `X`.

        Parameters
        ----------
        sample_weight
            How much each case counts. Only the ratios matter.
        groups
            Each case's subject or recording. Cross-validation then keeps groups whole, without
            which near copies, such as overlapping windows, make the model too sure of itself.
        """
        self.ensemble_ = fit_classes(
            *self._training_table(X),
            y,
            sample_weight=sample_weight,
            class_weight=self.class_weight,
            groups=groups,
            rng=self.random_state,
        )
        return self

    @property
    def classes_(self) -> Array:
        return self.ensemble_.classes

    def predict_proba(self, X: Any) -> Floats:
        """The probability of each of `classes_`, for each case."""
        table = self._table(X)
        return self.ensemble_.probabilities(table)

    def decision_function(self, X: Any) -> Floats:
        """The logit of each case and class; with two classes, the log-odds of the second."""
        table = self._table(X)
        logits = self.ensemble_.scores(table)
        return np.diff(logits)[:, 0] if logits.shape[1] == 2 else logits


class ProfileRegressor(RegressorMixin, _ProfileModel):
    """Predict a number from each series, with the features and ensemble of `ProfileClassifier`.

    Cross-validation within `fit` chooses each member's penalty and weight. As with a forest,
    predictions hardly go beyond the range of the training targets.

    Parameters
    ----------
    amplitude, pairs, missing, time_axis, random_state, n_jobs
        As for `ProfileClassifier`, and so are the attributes `channels_` and `member_weights_`.

    Examples
    --------
    >>> import numpy as np, tsvista as tv
    >>> hurst = np.linspace(0.1, 0.9, 60)
    >>> X = [tv.simulate.fbm(300, h, rng=seed) for seed, h in enumerate(hurst)]
    >>> model = tv.ProfileRegressor().fit(X[::2], hurst[::2])
    >>> model.score(X[1::2], hurst[1::2]) > 0.9
    True
    """

    def fit(self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None) -> Self:
        """Learn the numbers `y` of the series `X`. The rest is as for `ProfileClassifier.fit`."""
        self.ensemble_ = fit_numbers(
            *self._training_table(X),
            y,
            sample_weight=sample_weight,
            groups=groups,
            rng=self.random_state,
        )
        return self
