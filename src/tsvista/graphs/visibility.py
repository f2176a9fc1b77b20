"""The visibility graph of one channel."""

from typing import Any

from tsvista._runtime.arrays import Floats, Ints
from tsvista._runtime.checks import check_count
from tsvista._runtime.choices import Missing
from tsvista.graphs.edges.horizontal import edges_of_one
from tsvista.graphs.edges.natural import earlier_neighbours
from tsvista.graphs.edges.penetrable import penetrable_horizontal_edges, penetrable_natural_edges
from tsvista.graphs.edges.sight import terrain_of
from tsvista.graphs.graph import Graph
from tsvista.graphs.options import Direction, Weight
from tsvista.graphs.times import timed_channel
from tsvista.graphs.weights import PLAIN, check_weighing, weighed
from tsvista.series.forms import as_channel


def hvg(
    y: Any,
    times: Any = None,
    directed: Direction = None,
    weight: Weight = None,
    penetrable: int = 0,
    *,
    min_weight: float | None = None,
    max_weight: float | None = None,
    missing: Missing = "error",
) -> Graph:
    """The horizontal visibility graph: two steps are joined when all between lie below both.

    Parameters
    ----------
    y, directed, weight, penetrable, min_weight, max_weight, missing
        As for `nvg`.
    times
        As there. They change only the weights, which are measured between the two points themselves
        and not along the horizontal line.

    Returns
    -------
    Graph
        With a node for each time step.

    References
    ----------
    Luque, Lacasa, Ballesteros and Luque (2009). Horizontal visibility graphs: exact results for
    random time series.

    Examples
    --------
    >>> import tsvista as tv
    >>> sorted(tv.hvg([3, 1, 1, 3]).edges.tolist())
    [[0, 1], [0, 3], [1, 2], [2, 3]]
    """
    return _graph("hvg", y, times, directed, weight, penetrable, min_weight, max_weight, missing)


def nvg(
    y: Any,
    times: Any = None,
    directed: Direction = None,
    weight: Weight = None,
    penetrable: int = 0,
    *,
    min_weight: float | None = None,
    max_weight: float | None = None,
    missing: Missing = "error",
) -> Graph:
    """The natural visibility graph: two steps are joined when all between lie below their line.

    A point on the line blocks. Numbers count as they were typed, in any unit.

    Parameters
    ----------
    y
        One channel: a list, an array or a column.
    times
        A rising number, date or duration for each value; the last two are measured in seconds.
        Without them time counts steps, whatever index `y` has.
    directed
        "left_to_right", or "top_to_bottom", which goes from earlier to later on equal heights.
    weight
        "distance", "sq_distance" or "num_penetrations"; or "v_distance", "h_distance", "slope" or
        "angle", each also in an absolute form such as "abs_angle".
    penetrable
        How many points may block an edge.
    min_weight, max_weight
        Keep only the edges whose weight lies strictly between them.
    missing
        What to do with a missing or infinite value: raise an "error" that names its position,
        "drop" it, or "interpolate" it.

    Returns
    -------
    Graph
        With a node for each time step.

    References
    ----------
    Lacasa, Luque, Ballesteros, Luque and Nuño (2008). From time series to complex networks: the
    visibility graph.

    Examples
    --------
    >>> import tsvista as tv
    >>> tv.nvg([0.1, 0.2, 0.3, 0.4]).edges.tolist()
    [[0, 1], [1, 2], [2, 3]]
    >>> g = tv.nvg([3, 1, 2], times=[0, 4, 5], weight="slope")
    >>> g.edges.tolist(), g.weights.tolist()
    ([[0, 1], [1, 2], [0, 2]], [-0.5, 1.0, -0.2])
    """
    return _graph("nvg", y, times, directed, weight, penetrable, min_weight, max_weight, missing)


def _graph(
    kind: str,
    y: Any,
    times: Any,
    directed: Direction,
    weight: Weight,
    penetrable: int,
    low: float | None,
    high: float | None,
    missing: Missing,
) -> Graph:
    bounded = low is not None or high is not None
    weighing = PLAIN
    if bounded or directed is not None or weight is not None:
        weighing = check_weighing(directed, weight, low, high)
    limit = check_count("penetrable", penetrable, 0) if penetrable != 0 else 0
    if times is None:
        series = as_channel(y, missing=missing)
    else:
        series, times = timed_channel(y, times, missing)
    edges, weights = edges_in_sight(kind, series.values, times, limit), None
    if limit or weight is not None or directed == "top_to_bottom":
        edges, weights = weighed(edges, series.values[0], times, weighing)
    kind = "bounded " * bounded + "penetrable " * (limit > 0) + kind
    return Graph(series.length, edges, series, kind, weights, directed is not None, times)


def edges_in_sight(kind: str, row: Floats, times: Floats | None, limit: int) -> Ints:
    """The edges of a (1, time) array. With a limit, a third column counts their blockers."""
    if kind == "nvg":
        terrain = terrain_of(row, times)
        return penetrable_natural_edges(terrain, limit) if limit else earlier_neighbours(terrain)[0]
    if limit:
        return penetrable_horizontal_edges(row[0], limit)
    return edges_of_one(row)
