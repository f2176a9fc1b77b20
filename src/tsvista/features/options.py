"""The options that every way of computing features shares. This module imports nothing heavy."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from tsvista._runtime.choices import Missing, Scale, SurrogateName, Transform

FEATURE_SETS = ("mhvg", "mnvg", "topology", "profile", "scales")


@dataclass(frozen=True)
class FeatureOptions:
    """`tsvista.feature_vector` describes each of these."""

    feature_set: str = "mhvg"
    scale: Scale = "minmax"
    missing: Missing = "error"
    transform: Transform = None
    pairs: Literal["all", "ring", "none"] | Sequence[tuple[str | int, str | int]] | None = None
    pool: bool = False
    amplitude: bool = True
    path_sources: int | None = None
    surrogates: SurrogateName | None = None
    n_surrogates: int = 199
    rng: Any = 0
    min_coverage: float = 0
    """That of windows. A whole series is measured on whatever rows it has."""

    @property
    def n_versions(self) -> int:
        """How often each case is measured: once, and once more for each surrogate."""
        return 1 if self.surrogates is None else 1 + self.n_surrogates
