"""Gramian angular fields as a scikit-learn transformer."""

from math import isqrt
from typing import Any

import numpy as np
from sklearn.utils.validation import check_is_fitted

from tsvista._runtime.checks import check_choice
from tsvista._runtime.choices import Missing
from tsvista.images.batch import Batch
from tsvista.images.devices import Tensor, namespace, to_host
from tsvista.images.gramian import Method, SampleRange, gaf, inverse_gaf
from tsvista.learn.images.base import ImageTransformer, without_channel_axis


class GramianAngularField(ImageTransformer):
    """Turn each series into its Gramian angular field, with the parameters and defaults of pyts.

    Parameters
    ----------
    image_size, sample_range, method, overlapping, flatten, missing, dtype, time_axis
        As for `tsvista.gaf`.
    learn
        Scale each channel by its lowest and highest value in `fit`, so that images keep level and
        amplitude. Later values beyond that range are clipped.

    Attributes
    ----------
    data_min_, data_max_
        With `learn`, the scale: numbers, or one for each channel.

    References
    ----------
    Wang and Oates (2015). Encoding time series as images for visual inspection and classification
    using tiled convolutional neural networks.

    Examples
    --------
    >>> import tsvista as tv
    >>> field = tv.GramianAngularField(learn=True).fit([[0, 10, 5], [2, 4, 6]])
    >>> print(field.data_min_, field.data_max_)
    0.0 10.0
    >>> field.transform([[4, 5, 6]]).shape
    (1, 3, 3)
    """

    def __init__(
        self,
        image_size: int | float | None = 1.0,
        sample_range: SampleRange = (-1, 1),
        method: Method = "summation",
        overlapping: bool = False,
        flatten: bool = False,
        *,
        learn: bool = False,
        missing: Missing = "error",
        dtype: Any = None,
        time_axis: int | None = None,
    ) -> None:
        self.image_size = image_size
        self.sample_range = sample_range
        self.method = method
        self.overlapping = overlapping
        self.flatten = flatten
        self.learn = learn
        self.missing = missing
        self.dtype = dtype
        self.time_axis = time_axis

    def inverse_transform(self, X: Any) -> Tensor:
        """The series back from summation fields. It needs ``sample_range=(0, 1)``.

        Parameters
        ----------
        X
            Images from `transform`.

        Returns
        -------
        array or tensor
            The series: in their own units with `learn`, and else from 0 to 1.

        Examples
        --------
        >>> import tsvista as tv
        >>> field = tv.GramianAngularField(sample_range=(0, 1), learn=True)
        >>> field.inverse_transform(field.fit_transform([[10, 30, 20]])).round(6)
        array([[10., 30., 20.]])
        """
        is_unit_range = self.sample_range is not None and tuple(self.sample_range) == (0, 1)
        if not is_unit_range or self.method not in ("summation", "s"):
            raise ValueError(
                "the series can be recovered only with sample_range=(0, 1) and method='summation'"
            )
        if self.flatten:
            xp, n_channels = namespace(X), getattr(self, "n_channels_", 1)
            X = np.asarray(X) if xp is np else X
            size = isqrt(X.shape[-1] // n_channels)
            X = xp.reshape(X, (*X.shape[:-1], *[n_channels] * (n_channels > 1), size, size))
        return inverse_gaf(X, data_range=self._data_range())

    def _learns(self) -> bool:
        check_choice("learn", self.learn, (False, True))
        return bool(self.learn)

    def _learn(self, batch: Batch) -> None:
        xp = namespace(batch.runs[0])
        low = np.min([to_host(xp.min(run, axis=(0, 2))) for run in batch.runs], axis=0)
        high = np.max([to_host(xp.max(run, axis=(0, 2))) for run in batch.runs], axis=0)
        self.data_min_ = without_channel_axis(low, batch)
        self.data_max_ = without_channel_axis(high, batch)

    def _data_range(self) -> tuple[Any, Any] | None:
        if not self.learn:
            return None
        check_is_fitted(self, "data_min_")
        return self.data_min_, self.data_max_

    def _draw(self, batch: Batch) -> Tensor:
        return gaf(
            batch,
            self.image_size,
            sample_range=self.sample_range,
            method=self.method,
            overlapping=self.overlapping,
            flatten=self.flatten,
            data_range=self._data_range(),
            dtype=self.dtype,
        )
