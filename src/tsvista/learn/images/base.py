"""What the transformers from series to images share."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_array, check_is_fitted, validate_data

from tsvista._runtime.choices import Missing
from tsvista.images.batch import Batch, as_batch
from tsvista.images.devices import Tensor, namespace
from tsvista.learn.input_names import check_input_names
from tsvista.series.collection import has_channels_first, is_long_frame
from tsvista.series.frames import is_frame
from tsvista.series.options import GUESS
from tsvista.series.series import default_names


class ImageTransformer(TransformerMixin, BaseEstimator):
    """Reads the input as scikit-learn does. Subclasses draw, and may learn."""

    missing: Missing
    flatten: bool
    dtype: Any
    time_axis: int | None = None

    def fit(self, X: Any = None, y: Any = None) -> Self:
        """Learn from the cases if `learn` is set. Otherwise only note the form of the input.

        Parameters
        ----------
        X
            (cases, time) as an array or a frame, (cases, channels, time), a list of series of any
            lengths, or one series.
        y
            Ignored.

        Returns
        -------
        self

        Examples
        --------
        >>> import tsvista as tv
        >>> float(tv.GramianAngularField(learn=True).fit([[0, 10, 5], [2, 4, 6]]).data_max_)
        10.0
        """
        if X is not None or self._learns():
            self._fit(X)
        return self

    def transform(self, X: Any) -> Tensor:
        """The images of the cases. It needs `fit` only if `learn` is set.

        Parameters
        ----------
        X
            As for `fit`.

        Returns
        -------
        array or tensor
            With (size, size) in place of the axis of time; or with `flatten`, a row for each case.

        Examples
        --------
        >>> import tsvista as tv
        >>> tv.RecurrencePlot().transform([[0, 10, 5], [2, 4, 6]]).shape
        (2, 3, 3)
        """
        if self._learns():
            check_is_fitted(self, "n_channels_")
        batch = self._checked(X, reset=False)
        if self._learns() and batch.n_channels != self.n_channels_:
            raise ValueError(
                f"X has {batch.n_channels} channel(s), but {type(self).__name__} was fitted on "
                f"{self.n_channels_}"
            )
        return self._draw(batch)

    def fit_transform(self, X: Any, y: Any = None) -> Tensor:
        """`fit` and `transform`, checking the cases once.

        Parameters
        ----------
        X, y
            As for `fit`.

        Returns
        -------
        array or tensor
            As from `transform`.

        Examples
        --------
        >>> import tsvista as tv
        >>> tv.MarkovTransitionField(n_bins=2).fit_transform([[0, 10, 5], [2, 4, 6]]).shape
        (2, 3, 3)
        """
        return self._draw(self._fit(X))

    def get_feature_names_out(self, input_features: Any = None) -> Any:
        """The names of the columns that ``flatten=True`` gives.

        Parameters
        ----------
        input_features
            If given, the names of the time steps that `fit` saw.

        Returns
        -------
        array of str
            The channel, row and column of each pixel.

        Examples
        --------
        >>> import tsvista as tv
        >>> tv.RecurrencePlot(flatten=True).fit([[0, 1], [2, 5]]).get_feature_names_out().tolist()
        ['ch0__0_0', 'ch0__0_1', 'ch0__1_0', 'ch0__1_1']
        """
        check_is_fitted(self, "n_channels_")
        if not self.flatten:
            raise ValueError("images have no columns to name; pass flatten=True")
        check_input_names(self, input_features)
        blank = Batch([np.zeros((1, self.n_channels_, self.n_steps_))], (1, self.n_channels_), 0.0)
        planes = self._plane_names()
        size = round((self._draw(blank).shape[1] / len(planes)) ** 0.5)
        names = [f"{plane}__{i}_{j}" for plane in planes for i, j in np.ndindex(size, size)]
        return np.array(names, dtype=object)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.requires_fit = self._learns()
        tags.input_tags.three_d_array = True
        tags.input_tags.allow_nan = self.missing != "error"
        return tags

    def _draw(self, batch: Batch) -> Tensor:
        raise NotImplementedError

    def _learn(self, batch: Batch) -> None:
        raise NotImplementedError

    def _learns(self) -> bool:
        return False

    def _needs_levels(self) -> bool:
        return self._learns()

    def _plane_names(self) -> list[str]:
        return list(self.channels_ or default_names(self.n_channels_))

    def _fit(self, X: Any) -> Batch:
        for name in [name for name in vars(self) if name.endswith("_")]:
            delattr(self, name)
        batch = self._checked(X, reset=True)
        if self._learns():
            self._learn(batch)
        self.channels_ = batch.channels
        self.n_steps_: int = batch.runs[0].shape[-1]
        self.n_channels_: int = batch.n_channels
        return batch

    def _checked(self, X: Any, *, reset: bool) -> Batch:
        table = None
        if is_frame(X) and not is_long_frame(X, GUESS):
            table, X = X, X.to_numpy() if hasattr(X, "to_numpy") else X.to_pandas().to_numpy()
        elif namespace(X) is np and hasattr(X, "__array__") and not hasattr(X, "ndim"):
            X = np.asarray(X)
        if not is_frame(X) and table is None and getattr(X, "ndim", None) == 2:
            table = X
        if table is not None and 0 in table.shape:
            check_array(table)  # for scikit-learn's own wording
        channels = None if reset else getattr(self, "channels_", None)
        time_axis = self.time_axis
        is_known = not reset and has_channels_first(X, getattr(self, "n_channels_", 0))
        if time_axis is None and (is_known or (table is not None and table.shape[1] > 1)):
            time_axis = -1  # to scikit-learn, rows are always cases
        elif time_axis is None and table is not None and len(table) > 1:
            check_array(table, ensure_all_finite=False)
            self._check_columns(table, reset=reset)
            raise ValueError(
                f"X has 1 feature(s) (shape={tuple(table.shape)}), so each series would be one "
                "step long; pass time_axis=0 if the column is one series, or else time_axis=-1"
            )
        batch = as_batch(
            X, self.missing, time_axis=time_axis, absolute=self._needs_levels(), channels=channels
        )
        if table is not None and time_axis in (1, -1):
            self._check_columns(table, reset=reset)
        return batch

    def _check_columns(self, table: Any, *, reset: bool) -> None:
        width = table.shape[1]
        if reset:
            self.n_features_in_: int = width
        # validate_data takes longer than a small image, so it is called only when it has work.
        has_names = is_frame(table) or hasattr(self, "feature_names_in_")
        if hasattr(self, "n_features_in_") and (has_names or width != self.n_features_in_):
            validate_data(self, table, reset=reset, skip_check_array=True)


def without_channel_axis(learned: Any, batch: Batch) -> Any:
    """What was learned for each channel, without that axis if the cases had none."""
    return learned if len(batch.shape) > 1 else learned[0]
