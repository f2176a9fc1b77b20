"""Markov transition fields as a scikit-learn transformer."""

from typing import Any, Literal

from sklearn.utils.validation import check_is_fitted

from tsvista._runtime.checks import check_choice
from tsvista._runtime.choices import Missing
from tsvista.images.batch import Batch
from tsvista.images.devices import Tensor
from tsvista.images.markov import mtf, pooled_chain
from tsvista.learn.images.base import ImageTransformer, without_channel_axis
from tsvista.series.values.bins import Strategy


class MarkovTransitionField(ImageTransformer):
    """Turn each series into its Markov transition field, with the parameters and defaults of pyts.

    Parameters
    ----------
    image_size, n_bins, strategy, overlapping, flatten, missing, dtype, time_axis
        As for `tsvista.mtf`.
    learn
        True takes each channel's bins and transition matrix from all the cases in `fit`, so that
        images keep level and amplitude. "bins" takes the bins, and leaves each series its own
        matrix.

    Attributes
    ----------
    bin_edges_
        With `learn`, the inner edges: (n_bins - 1,), or that for each channel.
    transition_matrix_
        With `learn`, the probability of a step from the row's bin to the column's:
        (n_bins, n_bins), or that for each channel.

    References
    ----------
    Wang and Oates (2015). Encoding time series as images for visual inspection and classification
    using tiled convolutional neural networks.

    Examples
    --------
    >>> import tsvista as tv
    >>> field = tv.MarkovTransitionField(n_bins=2, learn=True).fit([[1, 2, 8], [3, 9, 7]])
    >>> field.bin_edges_
    array([5.])
    >>> field.transition_matrix_.round(2)
    array([[0.33, 0.67],
           [0.  , 1.  ]])
    """

    def __init__(
        self,
        image_size: int | float | None = 1.0,
        n_bins: int = 8,
        strategy: Strategy = "quantile",
        overlapping: bool = False,
        flatten: bool = False,
        *,
        learn: bool | Literal["bins"] = False,
        missing: Missing = "error",
        dtype: Any = None,
        time_axis: int | None = None,
    ) -> None:
        self.image_size = image_size
        self.n_bins = n_bins
        self.strategy = strategy
        self.overlapping = overlapping
        self.flatten = flatten
        self.learn = learn
        self.missing = missing
        self.dtype = dtype
        self.time_axis = time_axis

    def _learns(self) -> bool:
        check_choice("learn", self.learn, (False, True, "bins"))
        return bool(self.learn)

    def _needs_levels(self) -> bool:
        return self._learns() or self.strategy == "normal"

    def _learn(self, batch: Batch) -> None:
        edges, matrix = pooled_chain(batch, self.n_bins, self.strategy)
        self.bin_edges_ = without_channel_axis(edges, batch)
        self.transition_matrix_ = without_channel_axis(matrix, batch)

    def _draw(self, batch: Batch) -> Tensor:
        edges = matrix = None
        if self.learn:
            check_is_fitted(self, "bin_edges_")
            edges = self.bin_edges_
            matrix = None if self.learn == "bins" else self.transition_matrix_
        return mtf(
            batch,
            self.image_size,
            n_bins=self.n_bins,
            strategy=self.strategy,
            overlapping=self.overlapping,
            flatten=self.flatten,
            bin_edges=edges,
            transition_matrix=matrix,
            dtype=self.dtype,
        )
