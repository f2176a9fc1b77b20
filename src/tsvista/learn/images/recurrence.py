"""Recurrence plots as scikit-learn transformers."""

from typing import Any

from tsvista._runtime.choices import Metric, Missing
from tsvista.images.batch import Batch
from tsvista.images.devices import Tensor
from tsvista.images.recurrence import joint_recurrence_plot, recurrence_plot
from tsvista.learn.images.base import ImageTransformer


class RecurrencePlot(ImageTransformer):
    """Turn each series into its recurrence plot, with the parameters and defaults of pyts.

    Parameters
    ----------
    dimension, time_delay, threshold, percentage, metric
        As for `tsvista.recurrence_plot`.
    image_size, flatten, missing, dtype, time_axis
        As there.

    References
    ----------
    Eckmann, Kamphorst and Ruelle (1987).

    Examples
    --------
    >>> import tsvista as tv
    >>> tv.RecurrencePlot(dimension=2).transform([[0, 3, 7]])
    array([[[0., 5.],
            [5., 0.]]])
    """

    def __init__(
        self,
        dimension: int | float = 1,
        time_delay: int | float = 1,
        threshold: Any = None,
        percentage: Any = 10,
        flatten: bool = False,
        *,
        image_size: int | float | None = 1.0,
        metric: Metric = "euclidean",
        missing: Missing = "error",
        dtype: Any = None,
        time_axis: int | None = None,
    ) -> None:
        self.dimension = dimension
        self.time_delay = time_delay
        self.threshold = threshold
        self.percentage = percentage
        self.flatten = flatten
        self.image_size = image_size
        self.metric = metric
        self.missing = missing
        self.dtype = dtype
        self.time_axis = time_axis

    def _draw(self, batch: Batch) -> Tensor:
        return recurrence_plot(batch, self.image_size, **self._options())

    def _options(self) -> dict[str, Any]:
        names = ("dimension", "time_delay", "threshold", "percentage", "metric", "flatten", "dtype")
        return {name: getattr(self, name) for name in names}


class JointRecurrencePlot(RecurrencePlot):
    """Turn each case into the product of its channels' recurrence plots, as pyts does.

    From (cases, channels, time) to (cases, size, size).

    Parameters
    ----------
    threshold, percentage
        As for `tsvista.recurrence_plot`; or lists, with one for each channel.
    dimension, time_delay, metric, image_size, flatten, missing, dtype, time_axis
        As there.

    References
    ----------
    Marwan, Romano, Thiel and Kurths (2007). Recurrence plots for the analysis of complex systems.

    Examples
    --------
    >>> import tsvista as tv
    >>> tv.JointRecurrencePlot(threshold=1).transform([[[0, 0, 0], [1, 5, 1]]])
    array([[[1., 0., 1.],
            [0., 1., 0.],
            [1., 0., 1.]]])
    """

    def _draw(self, batch: Batch) -> Tensor:
        return joint_recurrence_plot(batch, self.image_size, **self._options())

    def _plane_names(self) -> list[str]:
        return ["joint"]
