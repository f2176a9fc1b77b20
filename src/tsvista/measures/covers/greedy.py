"""The greedy covers of a batch of graphs, each with its lower bound."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from tsvista._runtime.arrays import Array, Ints
from tsvista.graphs.storage.adjacency import CsrAdjacency
from tsvista.graphs.storage.batches import GraphBatch
from tsvista.measures.covers.admission import admit
from tsvista.measures.covers.minimum_degree import minimum_degree_order
from tsvista.measures.covers.ordering import far_ends_first
from tsvista.measures.covers.packing import pack
from tsvista.measures.graphlets.orientation import Oriented, orient

_GAP_WORTH_CLOSING = 0.02
_ATTEMPTS = 4


class Covers(NamedTuple):
    """One cover for each graph of a batch. Labels are (graphs, nodes)."""

    labels: Ints
    counts: Ints
    bounds: Ints


class Coverer:
    """Holds what the covers of every size have in common."""

    def __init__(self, batch: GraphBatch, neighbours: CsrAdjacency) -> None:
        self.batch, self.neighbours = batch, neighbours
        self.ordering = far_ends_first(neighbours)
        self.n_graphs, self.n_nodes = self.ordering.nodes.shape

    @cached_property
    def oriented(self) -> Oriented:
        return orient(self.batch)

    def cover(self, size: int, chosen: Array | None = None) -> Covers:
        """Cover the `chosen` graphs, or all. The others get a count of 0."""
        chosen = np.ones(self.n_graphs, np.bool_) if chosen is None else chosen
        size, nodes = min(size, self.n_nodes | 1), self.ordering.nodes
        bounds, labels = pack(self.neighbours, nodes, size, chosen)
        unproven = chosen & ~self.ordering.chordal if size % 2 else chosen
        if not unproven.any():
            return Covers(labels, bounds, bounds)
        covers = Covers(labels, np.where(unproven, self.n_nodes + 1, bounds), bounds)
        self._try_order(nodes, size, unproven, covers)
        for attempt in range(_ATTEMPTS):
            loose = covers.counts > 1 + bounds * (1 + _GAP_WORTH_CLOSING)
            if attempt:  # with long cycles, the best cover itself lies well above the bound
                loose &= self.ordering.chordal
            if not loose.any():
                break
            nodes = self._tighten(nodes, size, loose, covers)
        return covers

    def wider_than(self, distance: int, chosen: Array) -> Array:
        """Whether each `chosen` graph has two connected nodes more than `distance` apart."""
        nodes, _, n_parts, depth = self.ordering
        wider = chosen & (depth > distance)
        unsure = chosen & ~wider & (2 * depth > distance)
        if unsure.any():
            wider |= pack(self.neighbours, nodes, distance, unsure)[0] > n_parts
            unsure &= ~wider & ~(self.ordering.chordal & bool(distance % 2))
        if unsure.any():
            counts, _ = admit(
                self.neighbours, self.oriented, nodes, distance, unsure, unhurried=True
            )
            wider |= counts > n_parts
        return wider

    def _tighten(self, nodes: Array, size: int, chosen: Array, best: Covers) -> Array:
        """Try for a higher bound and for fewer boxes, and return the last order that was tried."""
        seeds, order = minimum_degree_order(self.neighbours, nodes, size, chosen)
        np.maximum(best.bounds, seeds, out=best.bounds)
        latest = self._try_order(order, size, seeds > 0, best)
        # Taken box by box, nodes need no more boxes than they had, and often fewer.
        boxes = np.where((seeds > 0)[:, np.newaxis], latest, best.labels)
        order[chosen] = np.argsort(-boxes[chosen], kind="stable")
        self._try_order(order, size, chosen, best)
        return order

    def _try_order(self, nodes: Array, size: int, chosen: Array, best: Covers) -> Ints:
        counts, labels = admit(self.neighbours, self.oriented, nodes, size, chosen)
        better = chosen & (counts < best.counts)
        best.counts[better], best.labels[better] = counts[better], labels[better]
        return labels
