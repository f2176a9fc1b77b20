"""The options that every way of computing features shares. This module imports nothing heavy."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

FEATURE_SETS = ("mhvg", "mnvg", "topology", "profile")


@dataclass(frozen=True)
class FeatureOptions:
    """`tsvista.feature_vector` describes each of these."""

    feature_set: str = "mhvg"
    scale: Literal["minmax", "rank"] | None = "minmax"
    missing: Literal["error", "drop", "interpolate"] = "error"
    transform: Literal["diff", "log_return"] | None = None
    pairs: Literal["all", "ring", "none"] | Sequence[tuple[str | int, str | int]] | None = None
    pool: bool = False
    amplitude: bool = True
    path_sources: int | None = None
    surrogates: Literal["shuffle", "phase", "shift"] | None = None
    n_surrogates: int = 199
    rng: Any = 0
