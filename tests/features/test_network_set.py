import numpy as np
import pytest

import tsvista as tv
from tests.shapes import PAIRS, pair
from tsvista import measures
from tsvista.features.sets.network import Network, network_features
from tsvista.graphs.many.rows import row_graphs

MEANINGS = Network().channel_measures()
OPTIONS = [
    ("hvg", {}),
    ("nvg", {}),
    ("hvg", {"penetrable": 1, "weight": "num_penetrations"}),
    ("nvg", {"weight": "abs_angle"}),
]


def by_measures(graph, seed):
    labels, plain = measures.communities(graph, seed), graph.plain()
    return {
        "mean_degree": measures.mean_degree(graph),
        "degree_sd": graph.degrees.std(),
        "max_degree": graph.degrees.max(),
        "degree_entropy": measures.degree_entropy(graph),
        "power_law_exponent": measures.power_law_exponent(graph),
        "assortativity": measures.assortativity(plain),
        "transitivity": measures.transitivity(plain),
        "mean_strength": measures.strength(graph).mean(),
        "clustering": measures.clustering(graph),
        "index_complexity": measures.index_complexity(plain),
        "path_length": measures.mean_path_length(graph),
        "closeness": measures.closeness(graph).mean(),
        "efficiency": measures.efficiency(graph),
        "diameter": measures.diameter(graph),
        "local_efficiency": measures.local_efficiency(graph),
        "n_communities": labels.max() + 1,
        "modularity": measures.modularity(graph, labels),
    }


@pytest.mark.parametrize("length", [1, 2, 3, 90])
@pytest.mark.parametrize(("kind", "options"), OPTIONS)
def test_each_column_is_its_measure_or_0_whatever_the_other_rows(kind, options, length, rng):
    rows = np.array([pair(shape, length, rng)[0] for shape in PAIRS])
    table = network_features(row_graphs(rows, kind, **options), 5)
    for y, found in zip(rows, table, strict=True):
        expected = by_measures(getattr(tv, kind)(y, **options), 5)
        assert list(expected) == list(MEANINGS)
        finite = np.nan_to_num(list(expected.values()), posinf=0)
        assert found == pytest.approx(finite, rel=1e-13, abs=0)
        assert np.array_equal(network_features(row_graphs(y[None], kind, **options), 5)[0], found)


@pytest.mark.parametrize("length", [2, 40, 700, 9000])
def test_columns_of_other_sets_are_the_same_bit_for_bit(length, rng):
    rows = np.array([pair(shape, length, rng)[0] for shape in ("noise", "ties", "random walks")])
    columns = dict(zip(MEANINGS, network_features(row_graphs(rows), 3).T, strict=True))
    assert np.array_equal(
        network_features(row_graphs(rows[2:]), 3)[0], [it[2] for it in columns.values()]
    )
    for name, n_shared in (("mhvg", 4), ("topology", 5)):
        other = tv.feature_table(rows, name, rng=3)
        shared = [column for column in columns if f"ch0__{column}" in other]
        assert len(shared) == n_shared
        for column in shared:
            assert np.array_equal(columns[column], other[f"ch0__{column}"])


def test_the_zeros_of_a_quantised_signal_leave_every_measure_defined(rng):
    graphs = row_graphs(
        np.round(rng.normal(size=(1, 400)).cumsum(axis=1)), "nvg", weight="abs_slope"
    )
    assert (graphs.weights == 0).any()
    assert network_features(graphs, 0).all()


def test_signed_weights_are_refused():
    with pytest.raises(ValueError, match='weight="abs_angle"'):
        tv.feature_vector([3.0, 1, 2], "network", weight="angle")
