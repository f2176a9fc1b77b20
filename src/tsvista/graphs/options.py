"""The names of options. The command lists them, so this loads no NumPy."""

from collections.abc import Iterable
from typing import Any, Literal, TypeAlias, get_args

from tsvista._runtime.checks import check_choice

Sight: TypeAlias = Literal["hvg", "nvg"]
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

SIGHTS: tuple[str, ...] = get_args(Sight)
DIRECTIONS: tuple[str, ...] = get_args(DirectionName)
WEIGHTS: tuple[str, ...] = get_args(WeightName)
NODE_MEASURES = (
    "degree",
    "in_degree",
    "out_degree",
    "strength",
    "clustering",
    "betweenness",
    "closeness",
    "eigenvector_centrality",
    "pagerank",
    "community",
    "retarded_degree",
    "advanced_degree",
    "retarded_clustering",
    "advanced_clustering",
)
TABLE_SUFFIXES = (".csv", ".tsv", ".parquet")
SUFFIXES = (".graphml", *TABLE_SUFFIXES, ".npz")


def check_node_measures(measures: str | Iterable[str] | None) -> list[str]:
    """One name or several as a list without repeats. Unknown names are refused."""
    is_many = isinstance(measures, Iterable) and not isinstance(measures, str)
    names: list[Any] = [] if measures is None else list(measures) if is_many else [measures]
    for name in names:
        check_choice("a measure of nodes", name, NODE_MEASURES)
    return list(dict.fromkeys(names))
