"""The options that every way of computing features shares. This module imports nothing heavy."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from tsvista._runtime.choices import Missing, Scale, SurrogateName, Transform

Pairs: TypeAlias = Literal["all", "ring", "none"] | Sequence[tuple[str | int, str | int]] | None
Ties: TypeAlias = Literal["keep", "break"]
Bands: TypeAlias = Literal["eeg"] | Mapping[str, tuple[float, float]] | None

FEATURE_SETS = {
    "mhvg": "mhvg",
    "mnvg": "mhvg",
    "topology": "topology",
    "network": "network",
    "irreversibility": "irreversibility",
    "multiplex": "multiplex",
    "motifs": "motifs",
    "hurst": "hurst",
    "rqa": "rqa",
    "ordinal": "ordinal",
    "ties": "ties",
    "profile": "learning",
    "scales": "learning",
}
"""The module of `features.sets` that has each one's class, which bears its name."""
SET_OPTIONS = ("scale", "amplitude", "path_sources", "graph", "weight", "penetrable")
"""Those that are handed on to every set that has them."""


@dataclass(frozen=True)
class FeatureOptions:
    """`tsvista.feature_vector` describes each of these."""

    feature_set: Any = "mhvg"
    """Once resolved, a tuple of sets."""
    missing: Missing = "error"
    transform: Transform = None
    pairs: Pairs = None
    pool: bool = False
    ties: Ties = "keep"
    use_times: bool = False
    bands: Any = None
    rate: float | None = None
    surrogates: SurrogateName | None = None
    n_surrogates: int = 199
    rng: Any = 0
    scale: Scale = "minmax"
    amplitude: bool = True
    path_sources: int | None = None
    graph: Literal["hvg", "nvg"] = "hvg"
    weight: str | None = None
    penetrable: int = 0
    min_coverage: float = 0
    """That of windows. A whole series is measured on whatever rows it has."""

    @property
    def n_versions(self) -> int:
        """How often each case is measured: once, and once more for each surrogate."""
        return 1 if self.surrogates is None else 1 + self.n_surrogates
