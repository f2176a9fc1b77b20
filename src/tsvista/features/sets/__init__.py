"""The feature sets. The module of each name in `FEATURE_SETS` defines `feature_set(options)`."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from typing import NamedTuple

from tsvista._runtime.arrays import Floats, Ints
from tsvista.features.options import FeatureOptions


class Channels(NamedTuple):
    """Equally long channels of any number of cases. Row r stands for `values[r] + origins[r]`."""

    values: Floats
    origins: Floats


@dataclass(frozen=True)
class FeatureSet:
    """Columns, and the functions that fill them for a batch of channels or of pairs.

    A row of their results must not depend on what else is in the batch.
    """

    channel_columns: tuple[str, ...]
    of_channels: Callable[[Channels], Floats]
    pair_columns: tuple[str, ...] = ()
    """Templates, such as "{a}__{b}__inter_mean_degree"."""
    of_pairs: Callable[[Channels, Ints], Floats] | None = None
    min_length: int = 2
    default_pairs: str = "all"
    scales_pairs: bool = False
    """Whether the option `scale` has a meaning."""


def load(options: FeatureOptions) -> FeatureSet:
    """The set that the options name. They must be `resolved`."""
    return import_module(f"{__name__}.{options.feature_set}").feature_set(options)
