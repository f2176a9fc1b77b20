import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import tsvista as tv
from tests.naive.horizontal import cross_edges, edge_set, hvg_edges
from tests.shapes import PAIRS, pair
from tsvista.graphs.edges.horizontal import horizontal_edges

pytestmark = pytest.mark.filterwarnings("ignore:.*constant")


@pytest.mark.parametrize("shape", PAIRS)
@pytest.mark.parametrize("length", [2, 3, 4, 9, 60])
def test_edges_equal_the_definition(shape, length, rng):
    a, b = pair(shape, length, rng)
    assert edge_set(tv.hvg(a)) == hvg_edges(a)
    for scale in ("minmax", "rank", None):
        assert edge_set(tv.mhvg([a, b], scale).inter(0, 1)) == cross_edges(a, b, scale)


@given(
    st.lists(st.tuples(st.integers(0, 6), st.integers(0, 6)), min_size=2, max_size=25),
    st.sampled_from([0, -3, 1000, 10**6]),
    st.sampled_from([0.1, 0.01, 0.07, 3]),
)
def test_scaling_keeps_the_ties_of_decimals(rows, offset, unit):
    a, b = np.array(rows).T
    a, b = np.round(a * unit + offset, 2), np.round(b * 0.3, 1)
    assert edge_set(tv.mhvg([a, b]).inter(0, 1)) == cross_edges(a, b)


@pytest.mark.parametrize(
    "change",
    [
        lambda x: x + 10**15,
        lambda x: x + 2**60,
        lambda x: (x - 5) * 2.0**1021,
        lambda x: x * 1e-300,
        lambda x: (x / 10 + 20).astype(np.float32),
        lambda x: x.astype(np.uint8),
    ],
)
def test_cross_edges_do_not_depend_on_unit_origin_or_type(change, rng):
    a, b = rng.integers(0, 11, (2, 80))
    assert edge_set(tv.mhvg([change(a), b]).inter(0, 1)) == cross_edges(a, b)


def test_huge_integers_are_compared_exactly_without_scaling(rng):
    a, b = rng.integers(0, 9, (2, 40)) + np.array([[2**60], [2**60 + 2]])
    assert edge_set(tv.mhvg([a, b], None).inter(0, 1)) == cross_edges(a, b, None)


def test_the_whole_graph_holds_every_layer_and_pair(rng):
    x = rng.normal(size=(3, 20))
    m = tv.mhvg(x)
    blocks = m.supra_adjacency().toarray().reshape(3, 20, 3, 20)
    for a in range(3):
        assert (blocks[a, :, a] == tv.hvg(x[a]).adjacency().toarray()).all()
        for b in set(range(3)) - {a}:
            found = {(i, 20 + j) for i, j in np.argwhere(blocks[a, :, b])}
            assert found == cross_edges(x[a], x[b]) == edge_set(m.inter(a, b))
            assert (m.degrees(a, b, "inter") == blocks[a, :, b].sum(axis=1)).all()
            assert (m.degrees(a, b) == m.all_layer(a, b).degrees[:20]).all()
        assert (m.degrees(a, kind="all") == blocks[a].sum(axis=(1, 2))).all()


def test_a_constant_channel_is_named_in_a_warning():
    with pytest.warns(UserWarning, match="'dead'.*constant"):
        tv.mhvg({"live": [1, 3, 2], "dead": [4, 4, 4]})


def test_layers_are_found_by_name_or_position():
    m = tv.mhvg({"x": [1, 3, 2], "y": [3, 1, 2]})
    assert edge_set(m.intra("y")) == edge_set(m.intra(-1)) == {(0, 1), (0, 2), (1, 2)}
    with pytest.raises(ValueError, match=r"no channel 'z'.*'x', 'y'"):
        m.intra("z")
    with pytest.raises(ValueError, match="two layers"):
        m.inter("x", 0)


@pytest.mark.parametrize("shape", PAIRS)
def test_strands_give_the_plain_pass_in_the_same_order(shape, rng):
    a, b = pair(shape, 9001, rng)
    signed_zeros = np.round(rng.normal(size=9001))
    for y in (a, np.r_[a[:4500], b[4500:]] + np.arange(9001) % 2, signed_zeros):
        plain, starts = horizontal_edges(np.array([y, y]))
        assert np.array_equal(tv.hvg(y).edges, plain[: starts[1]])


def test_long_rows_of_a_batch_equal_their_own_graphs(rng):
    rows = rng.integers(0, 50, (3, 70_000)).astype(float)
    edges, starts = horizontal_edges(rows)
    for row, own in zip(rows, np.split(edges, starts[1:-1]), strict=True):
        assert np.array_equal(own, tv.hvg(row).edges)
