"""The set `ties`."""

from dataclasses import dataclass

import numpy as np

from tsvista._runtime.arrays import Floats
from tsvista.features.meanings import Meaning
from tsvista.features.sets.base import Channels, FeatureSet


@dataclass(frozen=True)
class Ties(FeatureSet):
    """How coarse the recorder is. A feature that follows this measures the recorder.

    Examples
    --------
    >>> import tsvista as tv
    >>> tv.feature_vector([3, 3, 1, 2, 2], tv.sets.Ties()).to_dict()
    {'ch0__tie_share': 0.5}
    """

    @property
    def min_length(self) -> int:
        return 1

    def channel_measures(self) -> dict[str, Meaning]:
        return {"tie_share": Meaning("share of samples that equal the one before")}

    def of_channels(self, channels: Channels) -> Floats:
        rows = channels.values
        return np.sum(rows[:, 1:] == rows[:, :-1], axis=1, keepdims=True) / max(
            rows.shape[1] - 1, 1
        )

    def nanoseconds(self, length: int) -> tuple[float, float]:
        return 2, 0
