"""The set `hurst`."""

from dataclasses import dataclass, replace
from typing import Literal, Self

import numpy as np

from tsvista._runtime.arrays import Floats
from tsvista._runtime.checks import check_choice
from tsvista._runtime.choices import Transform
from tsvista.features.meanings import Meaning
from tsvista.features.sets.base import Channels, FeatureSet
from tsvista.measures.hurst_exponent import readings


@dataclass(frozen=True)
class Hurst(FeatureSet):
    """The value of `tsvista.hurst`, or an empty cell where that function would refuse.

    Parameters
    ----------
    kind
        "motion" or "increments". By default a series is motion, and its changes, under
        `transform=`, are increments.

    Examples
    --------
    >>> import tsvista as tv
    >>> steps = tv.simulate.white_noise(5000, 1, rng=0)
    >>> tv.feature_vector(steps, tv.sets.Hurst(kind="increments")).round(1).to_dict()
    {'ch0__hurst': 0.5}
    """

    kind: Literal["motion", "increments"] | None = None

    def __post_init__(self) -> None:
        check_choice("kind", self.kind, (None, "motion", "increments"))

    @property
    def min_length(self) -> int:
        return 1

    def after(self, transform: Transform) -> Self:
        return replace(self, kind=self.kind or ("increments" if transform else "motion"))

    def channel_measures(self) -> dict[str, Meaning]:
        text = (
            "persistence: the tendency of a move over up to {scale} to go on (the Hurst exponent)"
        )
        return {"hurst": Meaning(text, 4, variant=str(self.kind))}

    def of_channels(self, channels: Channels) -> Floats:
        return readings(channels.values, str(self.kind)).values.clip(0, 1)[:, np.newaxis]

    def nanoseconds(self, length: int) -> tuple[float, float]:
        return 100, 0
