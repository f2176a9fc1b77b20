"""On whole numbers, every combination of options gives ts2vg's edges and weights."""

from itertools import product

import numpy as np
import pytest

import tsvista as tv
from tsvista.graphs.options import DIRECTIONS, WEIGHTS

ts2vg = pytest.importorskip("ts2vg")

KINDS = {"hvg": ts2vg.HorizontalVG, "nvg": ts2vg.NaturalVG}
BOUNDS = [(None, None), (0, None), (None, 2), (-1, 5)]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("directed", [None, *DIRECTIONS])
@pytest.mark.parametrize("weight", [None, *WEIGHTS])
def test_every_combination_of_options(kind, directed, weight, rng):
    series = [rng.integers(0, 5, 40), rng.integers(-9, 10, 70).cumsum()]
    options = product(series, [False, True], [0, 1, 3], BOUNDS if weight else BOUNDS[:1])
    for y, irregular, limit, (low, high) in options:
        times = rng.integers(1, 5, len(y)).cumsum() if irregular else None
        shared = {"directed": directed, "min_weight": low, "max_weight": high}
        ours = getattr(tv, kind)(y, times, weight=weight, penetrable=limit, **shared)
        theirs = KINDS[kind](weighted=weight, penetrable_limit=limit, **shared).build(y, times)
        edges = [tuple(edge) for edge in ours.edges.tolist()]
        assert sorted(edges) == sorted(theirs.edges_unweighted)
        assert np.array_equal(ours.in_degrees, theirs.degrees_in)
        assert np.array_equal(ours.out_degrees, theirs.degrees_out)
        if weight:
            expected = {(i, j): value for i, j, value in theirs.edges}
            assert ours.weights == pytest.approx([expected[edge] for edge in edges], rel=1e-15)
