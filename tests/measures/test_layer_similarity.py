from itertools import combinations

import numpy as np
import pytest

import tsvista as tv
from tests.naive import family as naive
from tests.naive.horizontal import edge_set
from tests.shapes import PAIRS, pair
from tsvista.measures.layers.similarity import edge_overlap_matrix, mutual_information_matrix


@pytest.mark.parametrize("shape", PAIRS)
@pytest.mark.parametrize("kind", ["hvg", "nvg"])
def test_numbers_and_matrices_equal_the_definitions(shape, kind, rng):
    m = tv.multiplex(dict(zip("xyz", [*pair(shape, 50, rng), rng.random(50)], strict=True)), kind)
    layers = [edge_set(m.intra(name)) for name in m.layers]
    overlaps = [[naive.edge_overlap([a, b]) for b in layers] for a in layers]
    informations = np.array([[naive.mutual_information(a, b, 50) for b in layers] for a in layers])
    assert tv.measures.edge_overlap(m) == pytest.approx(naive.edge_overlap(layers))
    assert edge_overlap_matrix(m).to_numpy() == pytest.approx(np.array(overlaps))
    assert mutual_information_matrix(m).to_numpy() == pytest.approx(informations)
    mean = np.mean([informations[a, b] for a, b in combinations(range(3), 2)])
    assert tv.measures.mutual_information(m) == pytest.approx(mean)
    assert list(edge_overlap_matrix(m)) == list(mutual_information_matrix(m).index) == list("xyz")


def test_independent_layers_have_the_known_overlap_and_no_information(rng):
    m = tv.mhvg(rng.random((2, 200_000)))
    assert tv.measures.edge_overlap(m) == pytest.approx(0.70409, abs=0.001)
    assert tv.measures.mutual_information(m) < 0.002


@pytest.mark.parametrize("name", ["edge_overlap", "mutual_information"])
def test_graphs_without_two_layers_are_refused(name):
    with pytest.raises(ValueError, match=r"tsvista\.multiplex"):
        getattr(tv.measures, name)(tv.hvg([1, 2, 3], weight="slope"))
    with pytest.raises(ValueError, match="two layers"):
        getattr(tv.measures, name)(tv.multiplex([1, 2, 3]))
