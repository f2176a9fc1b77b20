"""The largest eigenvalue of the adjacency matrix, and its eigenvector.

Most graphs need a few dozen products with the matrix: by Lanczos's method if undirected, and by
the power method if not. Where the largest eigenvalues crowd together, the graph is long and thin,
like that of a ramp or a wave. Such a graph's matrix is cheap to factorise, so Noda's inverse
iteration takes over. All three start from equal values, which settles what a tie leaves open.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from tsvista._runtime.arrays import Array, Floats, frozen
from tsvista._runtime.kernels.compile import kernel, step
from tsvista._runtime.kernels.integers import as_index
from tsvista._runtime.threads import run_stoppable
from tsvista.graphs.graph import Graph
from tsvista.graphs.multilayer import MultilayerGraph
from tsvista.graphs.storage.arcs import Arcs
from tsvista.measures.accepted import nonnegative_graph, plain_graph

_FOR_VECTOR, _FOR_VALUE = 1e-13, 1e-9
"""Residuals, as shares of the eigenvalue. Its own error is about the square."""
_MOST_PRODUCTS = 600
_BASIS_VALUES = 1 << 25
_MOST_FACTORISATIONS = 200


class _Eigenpair(NamedTuple):
    value: float
    vector: Floats


def eigenvector_centrality(graph: Graph | MultilayerGraph) -> Floats:
    """Each node's entry in the adjacency matrix's leading eigenvector, with the largest set to 1.

    Parameters
    ----------
    graph
        A weight is a tie's strength. In a directed graph a node draws on those that point to it,
        so there must be a cycle.

    Returns
    -------
    (nodes,) array
        Of several components, only those with the largest eigenvalue are above 0. Without edges
        all are 1, as in igraph.

    Examples
    --------
    >>> import tsvista as tv
    >>> tv.measures.eigenvector_centrality(tv.hvg([1, 2, 3])).round(3).tolist()
    [0.707, 1.0, 0.707]
    """
    single = nonnegative_graph(graph, "eigenvector_centrality")
    vector = np.abs(_leading_eigenpair(single, _FOR_VECTOR).vector)
    return frozen(vector / vector.max())


def index_complexity(graph: Graph | MultilayerGraph) -> float:
    """The graph index complexity 4c(1 - c), which is 0 for a path and for a complete graph.

    c places the adjacency matrix's largest eigenvalue between that of a path on as many nodes,
    2 cos(π / (n + 1)), and that of a complete graph, n - 1.

    Parameters
    ----------
    graph
        Weights and direction are refused.

    Returns
    -------
    float
        From 0 to 1. It is 0 under three nodes, and for a graph in parts whose eigenvalue is below
        a path's.

    References
    ----------
    Kim and Wilhelm (2008).

    Examples
    --------
    >>> import tsvista as tv
    >>> round(tv.measures.index_complexity(tv.hvg([3, 1, 2, 0])), 3)
    0.96
    """
    single = plain_graph(graph, "index_complexity")
    if (n := single.n_nodes) < 3:
        return 0.0
    of_path = 2 * math.cos(math.pi / (n + 1))
    place = (_leading_eigenpair(single, _FOR_VALUE).value - of_path) / (n - 1 - of_path)
    return max(0.0, 4 * place * (1 - place))


def _leading_eigenpair(graph: Graph, tolerance: float) -> _Eigenpair:
    """With weights, the value is in units of the heaviest."""
    arcs, vector = graph.arcs("in"), np.ones(graph.n_nodes)
    if graph.weights is not None and graph.weights.any():
        arcs = arcs._replace(weights=frozen(arcs.weights / graph.weights.max()))
    elif graph.weights is not None or not graph.n_edges:
        return _Eigenpair(0.0, vector)
    brief = len(arcs.targets) + len(vector) < 2**19
    if graph.directed:
        _refuse_acyclic(arcs)
        value = run_stoppable(_power_method, arcs, tolerance, vector, brief=brief)
    else:
        n_rows = min(max(_BASIS_VALUES // len(vector), 24), _MOST_PRODUCTS)
        basis = np.empty((n_rows + 1, len(vector)))  # only the rows in use take memory
        value = run_stoppable(_lanczos, arcs, tolerance, basis, vector, brief=brief)
    if value > 0:
        return _Eigenpair(value, vector)
    return run_stoppable(_noda, _as_matrix(arcs), tolerance, brief=len(arcs.targets) < 2**16)


def _as_matrix(arcs: Arcs) -> Any:
    from scipy.sparse import csr_array

    shape = (len(arcs.starts) - 1,) * 2
    matrix = csr_array((arcs.weights, arcs.targets, arcs.starts), shape, copy=True)
    matrix.eliminate_zeros()
    return matrix


def _refuse_acyclic(arcs: Arcs) -> None:
    from scipy.sparse.csgraph import connected_components

    matrix = _as_matrix(arcs)
    if not matrix.diagonal().any() and (
        connected_components(matrix, connection="strong", return_labels=False) == matrix.shape[0]
    ):
        raise ValueError(
            "eigenvector_centrality needs a cycle in a directed graph, but this one has none; "
            "pass graph.undirected(), or use pagerank"
        )


@step
def sum_over_arcs(arcs: Arcs, v: int, x: Floats) -> float:
    """One row of the matrix, times x. Long rows are summed in four strands at once."""
    _, targets, weights = arcs
    arc, end = np.uint64(arcs.starts[as_index(v)]), np.uint64(arcs.starts[as_index(v + 1)])
    one, two, three, four = np.uint64(1), np.uint64(2), np.uint64(3), np.uint64(4)
    a = b = c = d = 0.0
    while arc + four + four <= end:
        a += weights[arc] * x[targets[arc]]
        b += weights[arc + one] * x[targets[arc + one]]
        c += weights[arc + two] * x[targets[arc + two]]
        d += weights[arc + three] * x[targets[arc + three]]
        arc += four
    while arc < end:
        a += weights[arc] * x[targets[arc]]
        arc += one
    return a + b + (c + d)


@kernel
def _lanczos(arcs: Arcs, tolerance: float, basis: Floats, vector: Floats, stop: Array) -> float:
    """The eigenvalue, or 0 if it is not found. A full basis starts again from its best vector."""
    n, n_rows = len(vector), len(basis) - 1
    diagonal, beside, mix = np.empty(n_rows), np.empty(n_rows), np.empty(n_rows)
    for _ in range(_MOST_PRODUCTS // n_rows):
        squares, value, next_check = 0.0, 0.0, 0
        for v in range(n):
            squares += vector[v] * vector[v]
        for v in range(n):
            basis[0, v] = vector[v] / math.sqrt(squares)
        for k in range(n_rows):
            if stop[0]:
                return 0.0
            before = beside[k - 1] if k else 0.0
            diagonal[k], beside[k] = _extend(
                arcs, basis[max(k - 1, 0)], before, basis[k], basis[k + 1]
            )
            if k >= next_check or k == n_rows - 1 or beside[k] < 1e-6 * diagonal[0]:
                value = _top_of_tridiagonal(diagonal[: k + 1], beside, value, mix)
                is_found, next_check = beside[k] * mix[k] <= tolerance * value, k + 2 + k // 10
                if is_found:
                    break
        for v in range(n):
            vector[v] = 0.0
        for row in range(k + 1):
            share, own = mix[row], basis[row]
            for v in range(n):
                vector[v] += share * own[v]
        if is_found:
            return value
    return 0.0


@step
def _extend(arcs: Arcs, last: Floats, before: float, x: Floats, new: Floats) -> tuple[float, float]:
    """Make the basis' next vector. Returns the two new entries of the tridiagonal matrix."""
    along = squares = 0.0
    for v in range(len(x)):
        new[v] = sum_over_arcs(arcs, v, x) - before * last[v]
        along += new[v] * x[v]
    for v in range(len(x)):
        new[v] -= along * x[v]
        squares += new[v] * new[v]
    inverse = 1 / math.sqrt(squares)
    for v in range(len(x)):
        new[v] *= inverse
    return along, math.sqrt(squares)


@step
def _top_of_tridiagonal(diagonal: Floats, beside: Floats, low: float, vector: Floats) -> float:
    """The largest eigenvalue, by bisection from `low` up, and its unit vector.

    A number is above all eigenvalues when every pivot of that number less the matrix is positive.
    """
    high, size = 0.0, len(diagonal)
    for k in range(size):
        high = max(high, diagonal[k] + beside[k] + (beside[k - 1] if k else 0.0))
    low, high = low * (1 - 1e-15), high * (1 + 1e-15)
    while high - low > 3e-16 * high:
        middle = (low + high) / 2
        low, high = (low, middle) if _pivots(diagonal, beside, middle, vector) else (middle, high)
    _pivots(diagonal, beside, high, vector)
    vector[0] = squares = 1.0
    for k in range(1, size):
        vector[k] = vector[k - 1] * beside[k - 1] / vector[k]
        squares += vector[k] * vector[k]
    for k in range(size):
        vector[k] /= math.sqrt(squares)
    return high


@step
def _pivots(diagonal: Floats, beside: Floats, shift: float, pivots: Floats) -> bool:
    """From the last row up. Returns whether all are positive."""
    pivot = np.inf
    for k in range(len(diagonal) - 1, -1, -1):
        pivot = pivots[k] = shift - diagonal[k] - beside[k] * beside[k] / pivot
        if pivot <= 0:
            return False
    return True


@kernel
def _power_method(arcs: Arcs, tolerance: float, vector: Floats, stop: Array) -> float:
    """The eigenvalue, or 0. A part of the last vector is kept, so that a cycle cannot oscillate."""
    product, total = np.empty(len(vector)), float(len(vector))
    for _ in range(_MOST_PRODUCTS):
        value = error = 0.0
        for v in range(len(vector)):
            product[v] = sum_over_arcs(arcs, v, vector)
            value += product[v]
        value /= total
        for v in range(len(vector)):
            error += abs(product[v] - value * vector[v])
            vector[v] = 0.75 * product[v] / value + 0.25 * vector[v]
        if error <= tolerance * value * total or stop[0]:
            return value
    return 0.0


def _noda(matrix: Any, tolerance: float, stop: Array) -> _Eigenpair:
    """For a positive x, the largest of Ax / x is above the eigenvalue, and so is a safe shift."""
    from scipy.sparse import eye_array
    from scipy.sparse.linalg import splu

    x, identity = np.ones(matrix.shape[0]), eye_array(matrix.shape[0])
    shift = float((matrix @ x).max()) * (1 + 1e-9)
    for _ in range(_MOST_FACTORISATIONS):
        shifted = (shift * identity - matrix).tocsc()
        y = splu(shifted, "COLAMD", 0.0, options={"SymmetricMode": True}).solve(x)
        shift = (shift - (x / y).min()) * (1 + tolerance / 4)
        x = np.maximum(y / y.max(), 1e-200)
        product = matrix @ x
        value = float((product * x).sum() / (x * x).sum())
        if stop[0] or np.abs(product - value * x).max() <= tolerance * value:
            return _Eigenpair(value, x)
    raise ValueError("the leading eigenvector of this graph does not settle; use pagerank")
