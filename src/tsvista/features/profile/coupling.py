"""Counts on the cross edges of two channels' ranks, and of the ranks of their differences."""

from itertools import product

import numpy as np

from tsvista._runtime.arrays import Floats, Ints, frozen
from tsvista._runtime.kernels.compile import kernel
from tsvista._runtime.kernels.integers import as_index
from tsvista.features.profile.shape import log_spans
from tsvista.features.profile.views import standardised
from tsvista.graphs.edges.horizontal import cross_horizontal_edges
from tsvista.graphs.scaling import Scaled, scaled

_TURNS = {"up_up": (0, 0), "down_down": (1, 1), "up_down": (0, 1), "down_up": (1, 0)}
STATISTICS = (
    "mean_degree", "degree_spread", "degree_2", "degree_correlation",
    "lead", "log_span", "rank_gap", "rank_gap_lead",
)  # fmt: skip
COLUMNS = tuple(
    f"cross{view}_{turn}_{name}"
    for view, turn, name in product(("value", "diff"), _TURNS, STATISTICS)
)
_STEPS_AT_ONCE = 2**20


def coupling_counts(rows: Floats, pairs: Ints) -> Floats:
    """The `COLUMNS` of each pair of rows."""
    standard = standardised(rows)
    differences = np.rint(np.diff(standard.values) / standard.grid[:, np.newaxis])
    return np.hstack([_of_view(rows, pairs), _of_view(differences, pairs)])


def _of_view(view: Floats, pairs: Ints) -> Floats:
    n_rows, length = view.shape
    ranks = scaled(view, "rank").values
    both_ways = Scaled(
        frozen(np.vstack([ranks, length + 1 - ranks])), frozen(np.zeros((2 * n_rows, 2)))
    )
    turned = (pairs[:, np.newaxis] + n_rows * np.array(list(_TURNS.values()))).reshape(-1, 2)
    counts, degrees = np.zeros((len(turned), len(STATISTICS))), np.zeros(2 * length)
    size, logs = max(1, _STEPS_AT_ONCE // length), log_spans(length)
    for at in range(0, len(turned), size):
        some = frozen(turned[at : at + size], np.int64)
        edges = cross_horizontal_edges(both_ways, some)
        _count(*edges, both_ways.values, some, logs, degrees, counts[at : at + size])
    return counts.reshape(len(pairs), -1)


@kernel
def _count(
    edges: Ints,
    starts: Ints,
    ranks: Floats,
    pairs: Ints,
    logs: Floats,
    degrees: Floats,
    counts: Floats,
) -> None:
    n = ranks.shape[1]
    for pair in range(len(pairs)):
        a, b, out = ranks[pairs[pair, 0]], ranks[pairs[pair, 1]], counts[pair]
        n_edges = max(starts[pair + 1] - starts[pair], 1)
        lead, spans, gaps, leading_gaps = 0.0, 0.0, 0.0, 0.0
        for edge in range(starts[pair], starts[pair + 1]):
            i, j = as_index(edges[edge, 0]), as_index(edges[edge, 1] - n)
            degrees[i] += 1
            degrees[as_index(j + n)] += 1
            direction, gap = 2.0 * (j > i) - 1, abs(a[i] - b[j])
            lead += direction
            spans += logs[as_index(max(i, j) - min(i, j))]
            gaps += gap
            leading_gaps += direction * gap
        mean, squares, products, twos = (starts[pair + 1] - starts[pair]) / n, 0.0, 0.0, 0
        for t in range(n):
            in_a, in_b = degrees[t], degrees[t + n]
            squares += ((in_a - mean) * (in_a - mean) + (in_b - mean) * (in_b - mean)) / 2
            products += (in_a - mean) * (in_b - mean)
            twos = twos + (in_a == 2) + (in_b == 2)
            degrees[t] = degrees[t + n] = 0
        out[0], out[1], out[2] = mean, np.sqrt(squares / n), twos / (2 * n)
        out[3] = products / squares if squares > 0 else 0.0
        out[4], out[5] = lead / n, spans / n_edges
        out[6], out[7] = gaps / n / n_edges, leading_gaps / n / n_edges
