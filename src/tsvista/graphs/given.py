"""Checks of the edges and matrices that come from elsewhere."""

from typing import Any

import numpy as np

from tsvista._runtime.arrays import Array, Floats, Ints, frozen
from tsvista._runtime.checks import check_count
from tsvista.graphs.edges.growing import check_edge_count
from tsvista.graphs.storage.adjacency import MAX_LINKED

_ROUNDING = 1e-9
"""The relative difference at which two weights of one edge count as the same."""


def checked_edges(
    edges: Any, n_nodes: Any, weights: Any, directed: bool, drop_loops: bool
) -> tuple[int, Ints, Floats | None]:
    """The count of nodes, and copies of the edges and weights, with each edge once."""
    if not isinstance(directed, bool | np.bool_):
        raise ValueError(f"directed must be True or False, not {directed!r}")
    n_nodes = check_count("n_nodes", n_nodes)
    if n_nodes > MAX_LINKED:
        raise ValueError(f"{n_nodes:,} nodes exceed the limit of {MAX_LINKED:,}")
    ends = _as_ends(edges, n_nodes)
    weights = None if weights is None else _as_weights(weights, len(ends))
    kept, group = distinct_edges(ends if directed else ascending(ends), n_nodes)
    is_loop = ends[:, 0] == ends[:, 1]
    if is_loop.any() and not (directed or drop_loops):
        raise ValueError(
            f"node {ends[is_loop.argmax(), 0]} is joined to itself, which only a directed graph "
            "can be; pass drop_loops=True to leave such edges out"
        )
    if weights is not None and len(kept) < len(ends):
        _check_repeats(ends, weights, weights[kept][group], directed)
    if drop_loops:
        kept = kept[~is_loop[kept]]
    ends = ends[kept] if directed else ascending(ends[kept])
    return n_nodes, frozen(ends), None if weights is None else frozen(weights[kept])


def matrix_edges(matrix: Any, directed: bool) -> tuple[Ints, int, Floats | None]:
    """The edges, the count of nodes and the weights of a dense or sparse adjacency matrix."""
    from scipy.sparse import coo_array, issparse

    given = matrix if issparse(matrix) else _as_numbers(matrix, "the matrix")
    if given.ndim != 2 or given.shape[0] != given.shape[1] or not given.shape[0]:
        raise ValueError(f"an adjacency matrix is square, but this one has shape {given.shape}")
    cells = coo_array(given if issparse(matrix) else given.astype(float), copy=True).tocsr().tocoo()
    entries = _as_weights(cells.data, cells.nnz)
    is_edge = (entries != 0) | ((cells.row != cells.col) & (cells.dtype != bool))
    ends, entries = np.column_stack([cells.row, cells.col])[is_edge], entries[is_edge]
    if not directed:
        _, group = distinct_edges(ascending(ends), given.shape[0])
        one_way = (np.bincount(group)[group] == 1) & (ends[:, 0] != ends[:, 1])
        if one_way.any():
            i, j = ends[one_way.argmax()]
            raise ValueError(
                f"the matrix is not symmetric: it joins {i} to {j}, but not {j} to {i}; "
                "pass directed=True"
            )
    return ends, given.shape[0], None if (entries == 1).all() else entries


def ascending(edges: Ints) -> Ints:
    """Each edge with its lower node first."""
    return np.column_stack([np.minimum(*edges.T), np.maximum(*edges.T)])


def distinct_edges(edges: Ints, n_nodes: int) -> tuple[Ints, Ints]:
    """The rows where an edge first occurs, in order, and which of those each row repeats."""
    keys = edges[:, 0].astype(np.int64) * n_nodes + edges[:, 1]
    ordered = np.sort(keys)  # ten times as fast as finding the order
    if (ordered[1:] != ordered[:-1]).all():
        return np.arange(len(keys)), np.arange(len(keys))
    _, firsts, group = np.unique(keys, return_index=True, return_inverse=True)
    is_first = np.zeros(len(keys), bool)
    is_first[firsts] = True
    return np.flatnonzero(is_first), (is_first.cumsum() - 1)[firsts][group]


def _as_ends(edges: Any, n_nodes: int) -> Ints:
    is_lazy = hasattr(edges, "__iter__") and not hasattr(edges, "__array__")
    ends = _as_numbers(list(edges) if is_lazy else edges, "edges")
    ends = ends.reshape(0, 2) if ends.shape == (0,) else ends
    if ends.ndim != 2 or ends.shape[1] != 2:
        advice = "; pass its transpose" * (ends.ndim == 2 and len(ends) == 2)
        raise ValueError(f"edges must be rows of two nodes, not of shape {ends.shape}{advice}")
    check_edge_count(len(ends), "so many were given")
    is_node = (ends >= 0) & (ends < n_nodes)
    if ends.dtype.kind == "f":
        is_node &= ends == ends.round()
    if not is_node.all():
        raise ValueError(
            f"an edge names node {ends[~is_node][0]}, but with n_nodes={n_nodes} the nodes are "
            f"the whole numbers from 0 to {n_nodes - 1}"
        )
    return ends.astype(np.int32)


def _as_weights(weights: Any, n_edges: int) -> Floats:
    values = _as_numbers(weights, "weights").astype(float)
    if values.shape != (n_edges,):
        raise ValueError(f"expected {n_edges:,} weights, but their shape is {values.shape}")
    if not np.isfinite(values).all():
        raise ValueError(f"weights must be finite, but one is {values[~np.isfinite(values)][0]}")
    return values


def _as_numbers(given: Any, name: str) -> Array:
    array = np.asarray(given)
    if array.dtype.kind not in "biuf":
        raise ValueError(f"{name} must hold real numbers, not {given!r:.60}")
    return array


def _check_repeats(ends: Ints, weights: Floats, firsts: Floats, directed: bool) -> None:
    differs = ~np.isclose(weights, firsts, _ROUNDING, 0)
    if differs.any():
        at = differs.argmax()
        advice = "" if directed else ", or pass directed=True if these are its two directions"
        raise ValueError(
            f"the edge {tuple(ends[at].tolist())} has two weights, {firsts[at]} and {weights[at]}; "
            f"give it once{advice}"
        )
