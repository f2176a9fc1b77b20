"""Visibility-graph features as a scikit-learn transformer."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from tsvista._runtime.arrays import Array, Floats
from tsvista._runtime.choices import Missing, Scale, SurrogateName, Transform
from tsvista._runtime.seeds import Rng
from tsvista._runtime.signatures import among, naming_the_nearest
from tsvista.features.blocks import Running
from tsvista.features.options import Bands, FeatureOptions, Pairs, Ties
from tsvista.features.plan import plan_for, resolved
from tsvista.features.table import rows_of
from tsvista.graphs.options import Sight, Weight
from tsvista.learn.input_names import check_input_names
from tsvista.learn.inputs import cases_for
from tsvista.series.collection import (
    Collection,
    with_channels,
)
from tsvista.series.options import Columns, TableOptions


class VisibilityFeatures(TransformerMixin, BaseEstimator):
    """Turn each series into a row of visibility-graph features, as `tsvista.feature_table` does.

    X is (cases, time), as an array or a data frame; (cases, channels, time); or a list of series
    of any lengths. Only 2-D input is held to the length seen in `fit`. Nothing but the channels
    is learned, so no case can leak into another's features.

    Parameters
    ----------
    feature_set, missing, pairs, pool, ties, use_times, bands, rate, surrogates, n_surrogates
        As for `tsvista.feature_vector`.
    scale, amplitude, path_sources, graph, weight, penetrable, n_jobs
        As for `tsvista.feature_vector`.
    columns, exclude, time, id, time_axis
        As for `tsvista.feature_table`.
    preprocess
        That function's `transform`: None, "diff" or "log_return". A transformer cannot have a
        parameter of that name.
    random_state
        That function's `rng`. One seed is drawn in `fit`, so `transform` is repeatable.

    Attributes
    ----------
    channels_
        The channels' names. Later cases are matched to them by name or, if unnamed, by position.

    Examples
    --------
    >>> import tsvista as tv
    >>> features = tv.VisibilityFeatures().set_output(transform="pandas")
    >>> features.fit_transform([[1, 2, 3, 4], [3, 1, 2]]).iloc[:, :2].round(2)
       ch0__mean_degree  ch0__path_length
    0               1.5              1.67
    1               2.0              1.00
    """

    @naming_the_nearest
    def __init__(
        self,
        feature_set: Any = FeatureOptions.feature_set,
        *,
        missing: Missing = FeatureOptions.missing,
        preprocess: Transform = None,
        pairs: Pairs = None,
        pool: bool = False,
        ties: Ties = FeatureOptions.ties,
        use_times: bool = False,
        bands: Bands = None,
        rate: float | None = None,
        surrogates: SurrogateName | None = None,
        n_surrogates: int = FeatureOptions.n_surrogates,
        scale: Scale = FeatureOptions.scale,
        amplitude: bool = FeatureOptions.amplitude,
        path_sources: int | None = None,
        graph: Sight = FeatureOptions.graph,
        weight: Weight = None,
        penetrable: int = FeatureOptions.penetrable,
        columns: Columns = None,
        exclude: Columns = None,
        time: Columns = None,
        id: Columns = None,
        time_axis: int | None = None,
        random_state: Rng = FeatureOptions.rng,
        n_jobs: int | None = 1,
    ) -> None:
        self.feature_set = feature_set
        self.scale = scale
        self.missing = missing
        self.preprocess = preprocess
        self.pairs = pairs
        self.pool = pool
        self.amplitude = amplitude
        self.path_sources = path_sources
        self.surrogates = surrogates
        self.n_surrogates = n_surrogates
        self.ties = ties
        self.use_times = use_times
        self.bands = bands
        self.rate = rate
        self.graph = graph
        self.weight = weight
        self.penetrable = penetrable
        self.columns = columns
        self.exclude = exclude
        self.time = time
        self.id = id
        self.time_axis = time_axis
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: Any = None) -> Self:
        """Check the options and the series, and note the channels.

        Parameters
        ----------
        X
            The series.
        y
            Not used.

        Returns
        -------
        self

        Examples
        --------
        >>> import tsvista as tv
        >>> tv.VisibilityFeatures().fit([{"a": [3, 1, 2]}]).channels_
        ('a',)
        """
        self._fit(X)
        return self

    def transform(self, X: Any) -> Floats:
        """A row of features for each case.

        Parameters
        ----------
        X
            Series with the channels seen in `fit`.

        Returns
        -------
        (cases, features) array

        Examples
        --------
        >>> import tsvista as tv
        >>> tv.VisibilityFeatures().fit([[3, 1, 2]]).transform([[1, 2, 3, 4]]).shape
        (1, 4)
        """
        check_is_fitted(self, "channels_")
        return self._features(self._collection(X, self._options, reset=False))

    def fit_transform(self, X: Any, y: Any = None) -> Floats:
        """`fit` and `transform`, checking the series once.

        Parameters
        ----------
        X
            The series.
        y
            Not used.

        Returns
        -------
        (cases, features) array

        Examples
        --------
        >>> import tsvista as tv
        >>> tv.VisibilityFeatures().fit_transform([[3, 1, 2]]).tolist()
        [[2.0, 1.0, 1.0, 0.0]]
        """
        return self._features(self._fit(X))

    def get_feature_names_out(self, input_features: Any = None) -> Array:
        """The columns' names.

        Parameters
        ----------
        input_features
            It is only checked, since the names come from the channels.

        Returns
        -------
        numpy.ndarray

        Examples
        --------
        >>> import tsvista as tv
        >>> tv.VisibilityFeatures().fit([[3, 1, 2]]).get_feature_names_out()[0]
        'ch0__mean_degree'
        """
        check_is_fitted(self, "channels_")
        check_input_names(self, input_features)
        return np.array(plan_for(self._options, self.channels_).columns, dtype=object)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.three_d_array = True
        tags.input_tags.allow_nan = self.missing != "error"
        return tags

    def _fit(self, X: Any) -> Collection:
        options = resolved(
            among(vars(self), FeatureOptions, transform=self.preprocess, rng=self.random_state)
        )
        collection = self._collection(X, options, reset=True)
        _ = plan_for(options, collection.channels).segments  # refuses pairs that the channels lack
        self._options, self.channels_ = options, collection.channels
        return collection

    def _collection(self, X: Any, options: FeatureOptions, *, reset: bool) -> Collection:
        table = TableOptions(self.columns, self.exclude, self.time, id=self.id)
        return cases_for(self, X, options, table, reset=reset)

    def _features(self, collection: Collection) -> Floats:
        plan = plan_for(self._options, self.channels_)
        return rows_of(with_channels(collection, self.channels_), plan, Running(self.n_jobs))
