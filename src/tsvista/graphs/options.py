"""The names of directions, weights and files. The command lists them, so this loads no NumPy."""

from typing import Literal, TypeAlias, get_args

DirectionName: TypeAlias = Literal["left_to_right", "top_to_bottom"]
WeightName: TypeAlias = Literal[
    "distance",
    "sq_distance",
    "v_distance",
    "abs_v_distance",
    "h_distance",
    "abs_h_distance",
    "slope",
    "abs_slope",
    "angle",
    "abs_angle",
    "num_penetrations",
]
Direction: TypeAlias = DirectionName | None
Weight: TypeAlias = WeightName | None

DIRECTIONS: tuple[str, ...] = get_args(DirectionName)
WEIGHTS: tuple[str, ...] = get_args(WeightName)
SUFFIXES = (".graphml", ".csv", ".tsv", ".parquet", ".npz")
