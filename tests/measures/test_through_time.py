"""Irreversibility and sequential motifs."""

from math import log

import numpy as np
import pytest

import tsvista as tv
from tests.naive import family as naive
from tests.naive.horizontal import edge_set
from tests.shapes import PAIRS, pair

Y = [3, 1, 2, 5, 1, 4]


@pytest.mark.parametrize("shape", PAIRS)
@pytest.mark.parametrize("build", [tv.hvg, tv.nvg])
def test_both_equal_their_definitions(shape, build, rng):
    y = pair(shape, 60, rng)[0]
    for graph in (build(y), build(y, penetrable=1)):
        edges = edge_set(graph)
        assert tv.measures.irreversibility(graph) == pytest.approx(naive.irreversibility(edges, 60))
        for size in (3, 4, 5, 6):
            profile = tv.measures.sequential_motifs(graph, size)
            found = {name: share for name, share in profile.items() if share}
            assert found == pytest.approx(naive.sequential_motifs(edges, 60, size))


def test_a_degree_that_never_occurs_backwards_counts_half():
    # Forward degrees are 3, 1, 1, 0 and backward degrees 0, 1, 2, 2.
    expected = (log(4.5 / 2) + 2 * log(4.5 / 2) + log(4.5 / 4)) / 4
    assert tv.measures.irreversibility(tv.hvg([4, 1, 2, 3])) == pytest.approx(expected)


def test_noise_is_reversible_and_the_logistic_map_is_not(rng):
    chaos = [0.3]
    for _ in range(20_000):
        chaos.append(4 * chaos[-1] * (1 - chaos[-1]))
    assert tv.measures.irreversibility(tv.hvg(rng.random(20_000))) < 0.002
    assert tv.measures.irreversibility(tv.hvg(chaos)) > 0.3


def test_time_may_be_the_direction():
    directed = tv.nvg(Y, directed="left_to_right")
    assert tv.measures.irreversibility(directed) == tv.measures.irreversibility(tv.nvg(Y))


def test_noise_has_the_known_profile(rng):
    profile = tv.measures.sequential_motifs(tv.hvg(rng.random(200_000)))
    known = {"path": 8, "0-2": 6, "1-3": 6, "0-2 0-3": 2, "0-3 1-3": 2}
    assert len(profile) == 8
    assert profile == pytest.approx({name: known.get(name, 0) / 24 for name in profile}, abs=0.004)


@pytest.mark.parametrize("name", ["irreversibility", "sequential_motifs"])
@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: tv.hvg(Y, weight="slope"), "has weights"),
        (lambda: tv.hvg(Y, directed="top_to_bottom"), "is directed"),
        (lambda: tv.mhvg([Y, Y]), "one channel"),
        (lambda: tv.mhvg([Y, Y]).inter(0, 1), "one channel"),
        (lambda: tv.quantile_graph(Y).plain(), "one channel"),
        (lambda: np.array(Y), "expected a graph"),
    ],
)
def test_graphs_that_would_mislead_are_refused(name, build, message):
    with pytest.raises(ValueError, match=message):
        getattr(tv.measures, name)(build())


def test_motifs_need_every_step_of_a_window():
    with pytest.raises(ValueError, match="bounds"):
        tv.measures.sequential_motifs(tv.hvg(Y, weight="slope", min_weight=0).plain())
    with pytest.raises(ValueError, match="not 3"):
        tv.measures.sequential_motifs(tv.hvg(Y[:3]))
    with pytest.raises(ValueError, match="3, 4, 5, 6"):
        tv.measures.sequential_motifs(tv.hvg(Y), size=7)
