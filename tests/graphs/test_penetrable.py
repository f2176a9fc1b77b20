import numpy as np
import pytest

import tsvista as tv
from tests.naive.natural import horizontal_blockers, natural_blockers
from tests.shapes import PAIRS, pair
from tsvista.graphs.edges import growing


def weights_by_edge(graph):
    found = dict(zip(map(tuple, graph.edges.tolist()), graph.weights.tolist(), strict=True))
    assert len(found) == graph.n_edges
    return found


@pytest.mark.parametrize("shape", PAIRS)
@pytest.mark.parametrize("length", [1, 2, 5, 45])
def test_edges_and_their_blockers_equal_the_definition(shape, length, rng):
    y = pair(shape, length, rng)[0]
    times = np.round(rng.integers(1, 4, length).cumsum() / 10, 1)
    cases = [
        (tv.hvg, None, horizontal_blockers(y)),
        (tv.nvg, None, natural_blockers(y)),
        (tv.nvg, times, natural_blockers(y, times)),
    ]
    for build, at, blockers in cases:
        for limit in (0, 1, 2, 7, 10**30):
            graph = build(y, at, weight="num_penetrations", penetrable=limit)
            assert weights_by_edge(graph) == {e: n for e, n in blockers.items() if n <= limit}


@pytest.mark.parametrize("build", [tv.hvg, tv.nvg])
def test_pausing_changes_nothing(build, rng, monkeypatch):
    y = (np.arange(300) - 100) ** 2 + rng.integers(0, 200, 300)
    expected = build(y, penetrable=1).edges
    monkeypatch.setattr(growing, "_EDGES_PER_CALL", 50)
    assert np.array_equal(build(y, penetrable=1).edges, expected)


@pytest.mark.parametrize("limit", [1, 2])
def test_noise_follows_the_law_of_degrees(limit, rng):
    shares = np.bincount(tv.hvg(rng.random(200_000), penetrable=limit).degrees) / 200_000
    beyond_least = np.arange(8)
    law = ((2 * limit + 2) / (2 * limit + 3)) ** beyond_least / (2 * limit + 3)
    assert shares[2 * limit + 2 + beyond_least] == pytest.approx(law, abs=0.003)


@pytest.mark.parametrize("build", [tv.hvg, tv.nvg])
def test_a_limit_that_joins_too_many_points_is_refused(build):
    with pytest.raises(ValueError, match=r"limit of 500,000,000 edges.*penetrable"):
        build(np.zeros(100_000), penetrable=50_000)
