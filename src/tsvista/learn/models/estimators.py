"""The scikit-learn estimators: series in, through a table of features, to an ensemble."""

import warnings
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, Literal, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils.validation import check_is_fitted

from tsvista._runtime.arrays import Array, Floats
from tsvista._runtime.checks import check_choice
from tsvista._runtime.choices import Missing, Transform
from tsvista._runtime.files import PathLike
from tsvista.features.options import FeatureOptions
from tsvista.features.plan import plan_for, resolved
from tsvista.learn.inputs import as_rows, cases_for
from tsvista.learn.models.ensemble import Ensemble
from tsvista.learn.models.files import read_model, save_model
from tsvista.learn.models.importance import importance
from tsvista.learn.models.model import NEW_SHAPE, SETS, Model, Verdicts, unusual_note
from tsvista.learn.models.table import FeatureTable
from tsvista.learn.models.training import checked_targets, fit_classes, fit_numbers
from tsvista.series.collection import with_channels
from tsvista.series.expectation import Expectation

_MANY_UNUSUAL = 0.2
_LEAST_CASES_TO_WARN = 20


class _ProfileModel(BaseEstimator):
    model_: Model

    def __init__(
        self,
        *,
        amplitude: bool = True,
        pairs: Any = None,
        missing: Missing = "error",
        preprocess: Transform = None,
        time_axis: int | None = None,
        random_state: Any = 0,
        n_jobs: int | None = 1,
    ) -> None:
        self.amplitude = amplitude
        self.pairs = pairs
        self.missing = missing
        self.preprocess = preprocess
        self.time_axis = time_axis
        self.random_state = random_state
        self.n_jobs = n_jobs

    def predict(self, X: Any) -> Array:
        """The likeliest class, or the number, of each case.

        Parameters
        ----------
        X
            Series, as for `fit`. Channels are taken by name, and known units are converted. Another
            rate is refused. There is a warning if many cases are `unusual`.

        Returns
        -------
        numpy.ndarray
            One for each case.

        Examples
        --------
        >>> import tsvista as tv
        >>> X, y = tv.simulate.mhvg_benchmark(instances=2, length=99, rng=0)
        >>> print(tv.ProfileClassifier().fit(X, y).predict(X[-1:]) == y[-1])
        [ True]
        """
        return self._verdicts(X).answers

    def unusual(self, X: Any) -> Array:
        """Which cases are unlike any in training: flat, or of another size, length or shape.

        Parameters
        ----------
        X
            As for `predict`.

        Returns
        -------
        numpy.ndarray
            True for each such case. About 2% of ordinary cases are marked too.

        Examples
        --------
        >>> import tsvista as tv
        >>> X, y = tv.simulate.mhvg_benchmark(instances=2, length=99, rng=0)
        >>> tv.ProfileClassifier().fit(X, y).unusual([X[0], 1000 * X[0]]).tolist()
        [False, True]
        """
        return self._verdicts(X, warn=False).reasons != ""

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

        Examples
        --------
        >>> import tsvista as tv
        >>> X, y = tv.simulate.mhvg_benchmark(instances=2, length=99, rng=0)
        >>> sorted(tv.ProfileClassifier().fit(X, y).importance(X, y).index)
        ['ch0', 'ch0__ch1', 'ch1']
        """
        check_choice("by", by, ("channel", "view", "scale"))
        table = self._table(X)
        keys = [
            it.ends if by == "channel" else getattr(it.meaning, by) for it in table.plan.features
        ]
        targets, ensemble = checked_targets(y, table.shape[0], None), self.model_.ensemble
        return importance(ensemble, table, targets, keys, self.random_state).rename_axis(by)

    def save(self, path: PathLike) -> None:
        """Write the model to a file, which `load_model` and `tsvista predict` read.

        Parameters
        ----------
        path
            By custom it ends in .tsvista.

        Examples
        --------
        >>> import tsvista as tv
        >>> X, y = tv.simulate.mhvg_benchmark(instances=2, length=99, rng=0)
        >>> tv.ProfileClassifier().fit(X, y).save("processes.tsvista")
        """
        check_is_fitted(self)
        save_model(self.model_, {"time_axis": self.time_axis}, path)

    @property
    def member_weights_(self) -> pd.Series:
        """Each member's share of the ensemble."""
        weights, families = self.model_.ensemble.weights, self.model_.ensemble.families
        return pd.Series(weights / (weights.sum() or 1), families, name="weight")

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "model_")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.three_d_array = True
        tags.input_tags.allow_nan = self.missing != "error"
        return tags

    def _fit(self, X: Any, fit: Callable[..., Ensemble], **given: Any) -> Self:
        self.__dict__.pop("model_", None)
        if self.missing == "separate":
            raise ValueError("a model needs all its channels at each step; pass missing='drop'")
        chosen: dict[str, Any] = {"pairs": self.pairs, "amplitude": bool(self.amplitude)}
        options = resolved(FeatureOptions(SETS, self.missing, self.preprocess, **chosen))
        cases = cases_for(self, as_rows(X), options, reset=True)
        expected = Expectation(cases.channels)
        if isinstance(cases.cases, list):
            expected = Expectation(cases.channels, cases.rate, cases.cases[0].units)
            met = [
                expected._replace(rate=None).met_by(*it)
                for it in zip(cases.cases, cases.names, strict=True)
            ]
            cases = replace(cases, cases=met)
        table = FeatureTable(cases, plan_for(options, cases.channels), self.n_jobs)
        fit = partial(fit, rng=self.random_state, **given)
        self.model_ = Model.fitted(fit, table, table.plan, expected, table.lengths)
        self.channels_ = cases.channels
        return self

    def _table(self, X: Any) -> FeatureTable:
        check_is_fitted(self)
        expected = self.model_.expected
        cases = cases_for(self, X, self.model_.options, reset=False, prepare=expected.met_by)
        return FeatureTable(with_channels(cases, expected.channels), self.model_.plan, self.n_jobs)

    def _verdicts(self, X: Any, warn: bool = True) -> Verdicts:
        table = self._table(X)
        verdicts = self.model_.verdicts(table, table.lengths)
        counts, n_cases = Counter(verdicts.reasons.tolist()), table.shape[0]
        n_gross = sum(count for reason, count in counts.items() if reason not in ("", NEW_SHAPE))
        is_many = n_cases >= _LEAST_CASES_TO_WARN and counts[NEW_SHAPE] > _MANY_UNUSUAL * n_cases
        if warn and (is_many or n_gross > _MANY_UNUSUAL * n_cases):
            warnings.warn(f"{unusual_note(counts, n_cases)}. unusual(X) tells which", stacklevel=3)
        return verdicts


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
    preprocess
        That function's `transform`.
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
        preprocess: Transform = None,
        class_weight: Literal["balanced"] | dict[Any, float] | None = None,
        time_axis: int | None = None,
        random_state: Any = 0,
        n_jobs: int | None = 1,
    ) -> None:
        super().__init__(
            amplitude=amplitude,
            pairs=pairs,
            missing=missing,
            preprocess=preprocess,
            time_axis=time_axis,
            random_state=random_state,
            n_jobs=n_jobs,
        )
        self.class_weight = class_weight

    def fit(self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None) -> Self:
        """Learn classes.

        Parameters
        ----------
        X, y
            The series, and the class of each.
        sample_weight
            How much each case counts. Only the ratios matter.
        groups
            Each case's subject or recording. Cross-validation then keeps groups whole, without
            which near copies, such as overlapping windows, make the model too sure of itself.

        Returns
        -------
        self

        Examples
        --------
        >>> import tsvista as tv
        >>> X, y = tv.simulate.mhvg_benchmark(instances=2, length=99, rng=0)
        >>> len(tv.ProfileClassifier().fit(X, y).classes_)
        6
        """
        weights = {"sample_weight": sample_weight, "class_weight": self.class_weight}
        return self._fit(X, fit_classes, y=y, groups=groups, **weights)

    @property
    def classes_(self) -> Array:
        """The classes, in the order of the columns of `predict_proba`."""
        return self.model_.ensemble.classes

    def predict_proba(self, X: Any) -> Floats:
        """The probability of each of `classes_`.

        Parameters
        ----------
        X
            As for `predict`.

        Returns
        -------
        (cases, classes) array

        Examples
        --------
        >>> import tsvista as tv
        >>> X, y = tv.simulate.mhvg_benchmark(instances=2, length=99, rng=0)
        >>> tv.ProfileClassifier().fit(X, y).predict_proba(X).shape
        (12, 6)
        """
        return self._verdicts(X).probabilities

    def decision_function(self, X: Any) -> Floats:
        """The logit of each class.

        Parameters
        ----------
        X
            As for `predict`.

        Returns
        -------
        (cases, classes) array
            With two classes, just the log-odds of the second.

        Examples
        --------
        >>> import tsvista as tv
        >>> X, y = tv.simulate.mhvg_benchmark(instances=2, length=99, rng=0)
        >>> tv.ProfileClassifier().fit(X, y).decision_function(X).shape
        (12, 6)
        """
        logits = self._verdicts(X).scores
        return np.diff(logits)[:, 0] if logits.shape[1] == 2 else logits


class ProfileRegressor(RegressorMixin, _ProfileModel):
    """Predict a number from each series, with the features and ensemble of `ProfileClassifier`.

    Cross-validation within `fit` chooses each member's penalty and weight. As with a forest,
    predictions hardly go beyond the range of the training targets.

    Parameters
    ----------
    amplitude, pairs, missing, preprocess, time_axis, random_state, n_jobs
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
        """Learn numbers.

        Parameters
        ----------
        X, y
            The series, and the number of each.
        sample_weight, groups
            As for `ProfileClassifier.fit`.

        Returns
        -------
        self

        Examples
        --------
        >>> import tsvista as tv
        >>> X, y = tv.simulate.mhvg_benchmark(instances=2, length=99, rng=0)
        >>> tv.ProfileRegressor().fit(X, X.std(axis=(1, 2))).channels_
        ('ch0', 'ch1')
        """
        return self._fit(X, fit_numbers, y=y, sample_weight=sample_weight, groups=groups)


def load_model(path: PathLike) -> ProfileClassifier | ProfileRegressor:
    """Read a model that `save` or `tsvista train` wrote. Nothing in the file is run.

    Parameters
    ----------
    path
        A model file of this release, or of any earlier one.

    Returns
    -------
    ProfileClassifier or ProfileRegressor
        Fitted. If it was trained on windows, give it windows of the same length.

    Examples
    --------
    >>> import tsvista as tv
    >>> X, y = tv.simulate.mhvg_benchmark(instances=3, length=100, rng=0)
    >>> tv.ProfileClassifier().fit(X, y).save("processes.tsvista")
    >>> tv.load_model("processes.tsvista").channels_
    ('ch0', 'ch1')
    """
    model, parameters = read_model(path)
    options, kind = (
        model.options,
        ProfileClassifier if len(model.ensemble.classes) else ProfileRegressor,
    )
    estimator = kind(
        amplitude=options.feature_set[0].amplitude,
        pairs=options.pairs,
        missing=options.missing,
        preprocess=options.transform,
        time_axis=parameters.get("time_axis"),
    )
    estimator.model_, estimator.channels_ = model, model.expected.channels
    return estimator
