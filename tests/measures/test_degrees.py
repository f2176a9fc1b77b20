import numpy as np
import pytest
from scipy.spatial.distance import jensenshannon

import tsvista as tv


def test_noise_follows_the_exponential_law(rng):
    graph = tv.hvg(rng.random(200_000))
    k = np.arange(2, 9)
    law = (2 / 3) ** (k - 2) / 3
    assert tv.measures.degree_distribution(graph)[k] == pytest.approx(law, abs=0.003)
    forward = tv.measures.degree_distribution(graph.out_degrees)
    assert forward[k] == pytest.approx(0.5**k, abs=0.003)


def test_a_period_sets_the_mean_degree():
    assert tv.measures.mean_degree(tv.hvg([3, 1, 4, 2, 0] * 2000)) == pytest.approx(3.6, abs=0.001)


def test_the_divergence_is_scipys_distance_squared(rng):
    p, q = rng.random(9), rng.random(6)
    expected = jensenshannon(p, np.pad(q, (0, 3)), base=2) ** 2
    assert tv.measures.jensen_shannon(p, q) == pytest.approx(expected)


def test_what_is_not_a_distribution_or_a_graph_is_refused():
    with pytest.raises(ValueError, match="none negative"):
        tv.measures.jensen_shannon([1, -1], [1])
    with pytest.raises(ValueError, match="whole degree"):
        tv.measures.degree_distribution([0.5, 1.5])
    with pytest.raises(ValueError, match="mhvg or mnvg"):
        tv.measures.ratio_degree(tv.hvg([1, 2]), 0, 1)
