"""What a measure means."""

from typing import Literal, NamedTuple

Swap = Literal["equal", "negated", "neither", "both"]
QUARTERS = {1: "first", 2: "second", 3: "third", 4: "last"}


class Meaning(NamedTuple):
    """A measure is a column's name without its channel or pair."""

    text: str
    """In plain words. "{scale}" stands for the time scale with its unit, such as "4 steps"."""
    scale: int | None = 1
    """In steps."""
    view: str = ""
    """The transform of the series that is measured."""
    family: str = ""
    """The kind of measure. A model has a member for each kind."""
    swap: Swap | None = None
    """For a pair: what becomes of the value when its two channels change places. With "both", each
    order has its own column."""
    mirror: str | None = None
    """The measure that `swap` compares it with, if that is another."""
    variant: str = ""
    """What else decides its value. Two sets' measures are one if all these fields are equal."""


_OF_GRAPHS = {
    "mean_degree": "number of points that a point sees, on average",
    "degree_sd": "variation in how many points each point sees",
    "max_degree": "number of points that the most prominent peak sees",
    "degree_entropy": "diversity in how many points each point sees",
    "power_law_exponent": "rarity of points that see many others, as a power law",
    "tail_rate": "rarity of points that see many others",
    "assortativity": "tendency of prominent points to see each other",
    "transitivity": "share of points seen together that also see each other",
    "mean_strength": "total weight of a point's lines of sight, on average",
    "clustering": "tendency of the points that a point sees to see each other",
    "index_complexity": "complexity of the pattern of lines of sight",
    "path_length": "distance between two points along lines of sight, on average",
    "path_length_error": "standard error of the estimated distance between two points",
    "closeness": "nearness of a point to all others along lines of sight, on average",
    "efficiency": "ease of getting from any point to any other along lines of sight",
    "diameter": "distance between the two most remote points along lines of sight",
    "local_efficiency": "ease of getting between the points that a point sees, without it",
    "n_communities": "number of stretches that the signal falls into",
    "modularity": "separation between the stretches that the signal falls into",
    "fractal_dimension": "fractal dimension of the web of lines of sight",
    "motif_path": "share of groups of four points that see each other in a chain",
    "motif_star": "share of groups of four points in which one alone sees the others",
    "motif_paw": "share of groups of four points that form a triangle with a tail",
    "motif_diamond": "share of groups of four points in which all but two see each other",
    "motif_cycle": "share of groups of four points that see each other in a ring",
    "motif_clique": "share of groups of four points that all see each other",
}


def of_graph(measure: str, graph: str, penetrable: int = 0, weight: str | None = None) -> Meaning:
    """A measure of one channel's visibility graph, which several sets may have."""
    return Meaning(_OF_GRAPHS[measure] + in_graph(graph, penetrable, weight), view=graph)


def in_graph(graph: str, penetrable: int = 0, weight: str | None = None) -> str:
    """Words for a graph other than the plain horizontal one."""
    traits = ["with slanting lines of sight"] * (graph == "nvg")
    traits += [f"seeing through up to {penetrable} point(s)"] * bool(penetrable)
    return "".join(f", {it}" for it in traits + [f"weighted by {weight}"] * bool(weight))
