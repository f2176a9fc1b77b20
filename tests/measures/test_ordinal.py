import numpy as np
import ordpy
import pytest
from numpy.testing import assert_allclose

import tsvista as tv
from tests.naive import states as naive
from tests.shapes import PAIRS, pair


def links(g):
    nodes = list(map(tuple, g.patterns.tolist()))
    return {(nodes[u], nodes[v]): it for (u, v), it in zip(g.edges, g.weights, strict=True)}


@pytest.mark.parametrize("shape", PAIRS)
@pytest.mark.parametrize(("dimension", "delay"), [(2, 1), (3, 1), (4, 3), (5, 1), (6, 2)])
def test_measures_and_network_follow_their_definitions(shape, dimension, delay, rng):
    for n_states in (1, 2, 9, 150):
        x = pair(shape, (dimension - 1) * delay + n_states, rng)[0]
        expected = naive.ordinal_measures(x, dimension, delay)
        assert tv.ordinal_measures(x, dimension, delay).to_dict() == pytest.approx(expected)
        g = tv.ordinal_network(x, dimension, delay)
        assert links(g) == naive.ordinal_network(x, dimension, delay)
        assert list(map(tuple, g.patterns[g.visits])) == naive.patterns(x, dimension, delay)


@pytest.mark.parametrize("dimension", [8, 9, 13, 20])
def test_long_patterns_are_told_apart(dimension, rng):
    x = np.tile(rng.normal(size=300), 2) + rng.normal(0, 0.01, 600)
    g, measures = tv.ordinal_network(x, dimension), tv.ordinal_measures(x, dimension)
    assert links(g) == naive.ordinal_network(x, dimension, 1)
    ours = measures[["permutation_entropy", "statistical_complexity"]]
    assert_allclose(ours, ordpy.complexity_entropy(x, dimension))


@pytest.mark.parametrize("shape", ["noise", "ties", "waves"])
@pytest.mark.parametrize(("dimension", "delay", "length"), [(3, 1, 9000), (4, 2, 300), (5, 1, 200)])
def test_values_equal_ordpys(shape, dimension, delay, length, rng):
    x = pair(shape, length, rng)[0]
    network = nodes, edges, weights = ordpy.ordinal_network(x, dimension, taux=delay)
    expected = [
        *ordpy.complexity_entropy(x, dimension, taux=delay),
        ordpy.global_node_entropy(network),
        ordpy.missing_patterns(x, dimension, taux=delay, return_missing=False),
    ]
    assert_allclose(tv.ordinal_measures(x, dimension, delay), expected, atol=1e-12)
    g = tv.ordinal_network(x, dimension, delay)
    names = g.node_table()["pattern"].to_numpy()
    assert (names.tolist(), names[g.edges].tolist()) == (nodes.tolist(), edges.tolist())
    assert_allclose(g.weights, weights)


def test_a_constant_has_the_one_pattern_of_a_rise():
    assert tv.ordinal_measures([98.6] * 50).tolist() == [0, 0, 0, 5 / 6]
    assert links(tv.ordinal_network([98.6] * 50)) == {((0, 1, 2), (0, 1, 2)): 1}


@pytest.mark.parametrize("function", [tv.ordinal_measures, tv.ordinal_network])
@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"dimension": 1}, "dimension must be"),
        ({"dimension": 0.5}, "dimension must be"),
        ({"dimension": 21}, "limit of 20"),
        ({"time_delay": 0}, "time_delay must be"),
        ({"time_delay": 15}, "needs 31 time steps, but a series has 30"),
    ],
)
def test_bad_options_are_named(function, options, message):
    with pytest.raises(ValueError, match=message):
        function(np.arange(30), **options)
