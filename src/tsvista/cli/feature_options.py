"""The options of every command that computes features."""

import dataclasses
from enum import StrEnum
from functools import partial
from typing import Annotated, Any

from tsvista._runtime.choices import SCALES
from tsvista.cli.option_groups import option
from tsvista.features.options import FEATURE_SETS

FeatureSetName = StrEnum("FeatureSetName", FEATURE_SETS)  # type: ignore[misc]
_MHVG = FeatureSetName("mhvg")
Scale = StrEnum("Scale", [*SCALES, "none"])  # type: ignore[misc]
_MINMAX = Scale("minmax")


_option = partial(option, "Features")


@dataclasses.dataclass(frozen=True)
class FeatureChoices:
    """Give a command a parameter of this type, and it takes all of these options."""

    feature_set: Annotated[FeatureSetName, _option("The set of features.", "--set")] = _MHVG
    scale: Annotated[Scale, _option("How channels are compared for cross edges.")] = _MINMAX
    pairs: Annotated[
        str | None, _option("all, ring, none, or a list such as a:b,a:c.", metavar="PAIRS")
    ] = None
    pool: Annotated[bool, _option("Average each pair feature over the pairs.", "--pool")] = False
    no_amplitude: Annotated[
        bool, _option("Leave level and amplitude out of the profile.", "--no-amplitude")
    ] = False
    path_sources: Annotated[
        int | None, _option("Estimate path lengths from so many nodes, with errors.", metavar="N")
    ] = None
    seed: Annotated[int, _option("The seed of everything random.")] = 0

    def for_features(self) -> dict[str, Any]:
        """The same options as `feature_table` takes them."""
        pairs: Any = self.pairs
        if pairs not in (None, "all", "ring", "none"):
            pairs = tuple(tuple(map(str.strip, pair.split(":"))) for pair in pairs.split(","))
            if any(len(pair) != 2 for pair in pairs):
                raise ValueError(
                    f"--pairs is all, ring, none, or such as a:b,a:c; not {self.pairs!r}"
                )
        return {
            "feature_set": self.feature_set.value,
            "scale": None if self.scale == "none" else self.scale.value,
            "pairs": pairs,
            "pool": self.pool,
            "amplitude": not self.no_amplitude,
            "path_sources": self.path_sources,
            "rng": self.seed,
        }
