"""The choices that the library, the readers and the command share. This loads no NumPy."""

from typing import Literal, TypeAlias, get_args

Missing: TypeAlias = Literal["error", "drop", "interpolate", "separate"]
TransformName: TypeAlias = Literal["diff", "log_return"]
ScaleName: TypeAlias = Literal["minmax", "rank"]
SurrogateName: TypeAlias = Literal["shuffle", "phase", "shift"]
Transform: TypeAlias = TransformName | None
Scale: TypeAlias = ScaleName | None

MISSING: tuple[str, ...] = get_args(Missing)
TRANSFORMS: tuple[str, ...] = get_args(TransformName)
SCALES: tuple[str, ...] = get_args(ScaleName)
SURROGATES: tuple[str, ...] = get_args(SurrogateName)
MIN_COVERAGE = 0.8
"""The share of a window's rows that must have values."""
Metric: TypeAlias = Literal["euclidean", "chebyshev", "manhattan"]
METRICS: tuple[str, ...] = get_args(Metric)
PICTURES = (".png", ".svg", ".pdf")
