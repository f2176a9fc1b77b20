import io

import numpy as np
import pandas as pd
import pytest

import tsvista as tv
from tests.naive.network import deterministic_features
from tests.shapes import PAIRS, pair

pytestmark = pytest.mark.filterwarnings("ignore:.*constant")


@pytest.mark.parametrize("shape", PAIRS)
@pytest.mark.parametrize(
    ("length", "scale"), [(2, "minmax"), (7, None), (40, "rank"), (70, "minmax")]
)
def test_features_equal_the_definitions(shape, length, scale, rng):
    a, b = pair(shape, length, rng)
    expected = deterministic_features(a, b, scale)
    found = tv.feature_vector({"a": a, "b": b}, scale=scale)
    assert found[list(expected)].to_dict() == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("kind", ["mhvg", "mnvg"])
def test_measures_give_exactly_the_values_of_the_table(kind, rng):
    x = rng.normal(size=(3, 500))
    m, measures, expected = getattr(tv, kind)(x), tv.measures, []

    def of(graph):
        labels = measures.communities(graph, rng=5)
        quality = measures.modularity(graph, labels)
        return [
            measures.mean_degree(graph),
            measures.mean_path_length(graph),
            len(set(labels)),
            quality,
        ]

    for a in range(3):
        expected += of(m.intra(a))
    for a, b in [(0, 1), (0, 2), (1, 2)]:
        expected += of(m.inter(a, b)) + of(m.all_layer(a, b))
        expected += [measures.mean_ratio_degree(m, a, b), measures.mean_ratio_degree(m, b, a)]
        expected += [measures.degree_divergence(m, a, b, of) for of in ("intra", "inter", "all")]
    assert tv.feature_vector(x, kind, rng=5).tolist() == expected


@pytest.mark.parametrize("shape", ["noise", "random walks"])
def test_threads_share_one_long_pair_and_give_the_same_bytes(shape, rng):
    x = pair(shape, 5000, rng)
    graphs = tv.mhvg(x)
    alone, shared = (tv.feature_vector(x, n_jobs=n_jobs) for n_jobs in (1, 3))
    assert alone.to_numpy().tobytes() == shared.to_numpy().tobytes()
    for name, graph in (("inter", graphs.inter(0, 1)), ("all", graphs.all_layer(0, 1))):
        assert shared[f"ch0__ch1__{name}_path_length"] == tv.measures.mean_path_length(graph)
        assert shared[f"ch0__ch1__{name}_n_communities"] == tv.measures.communities(graph).max() + 1


def test_sampled_path_lengths_come_with_their_errors_and_change_nothing_else(rng):
    x = rng.normal(size=(2, 800))
    exact, sampled = tv.feature_vector(x), tv.feature_vector(x, path_sources=50)
    estimate = tv.measures.estimate_path_length(tv.mhvg(x).inter(0, 1), 50)
    assert tuple(sampled.filter(like="inter_path_length")) == estimate
    for name, value in exact.items():
        assert abs(sampled[name] - value) <= 4 * sampled.get(f"{name}_error", 0)


def test_the_command_gives_the_authors_values(data, tsvista):
    theirs = pd.read_csv(data / "mhvg2mts/features.csv").query("instance == 1")
    result = tsvista("features", *(data / f"mhvg2mts/sim_{name}.csv" for name in theirs.process))
    ours = pd.read_csv(io.StringIO(result.out))
    assert list(ours.columns[1:]) == list(theirs.columns[2:])
    for name in ours.columns[1:]:
        allowed = 12 if "communities" in name else 0.0015 if "modularity" in name else 1e-6
        assert np.abs(ours[name].to_numpy() - theirs[name].to_numpy()).max() <= allowed, name
