import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import tsvista as tv
from tests.naive.horizontal import edge_set
from tests.naive.natural import cross_natural_edges, nvg_edges
from tests.shapes import PAIRS, pair
from tsvista.graphs.edges import growing
from tsvista.graphs.edges.density import fewest_edges
from tsvista.graphs.edges.sight import terrain_of
from tsvista.graphs.multilayer import NATURAL
from tsvista.graphs.scaling import scaled

pytestmark = pytest.mark.filterwarnings("ignore:.*constant")

TRIANGLE = {(0, 1), (1, 2), (0, 2)}
CHANGES = {
    "tiny": lambda x: x * 1e-13,
    "tinier": lambda x: x * 1e-300,
    "huge": lambda x: x * 1e290,
    "thirds": lambda x: x / 3,
    "computed tenths": lambda x: x * 0.1 + 273.15,
    "z-scores": lambda x: (x - x.mean()) / x.std(),
    "z-scores of prices": lambda x: ((x / 100 + 50) - (x / 100 + 50).mean()) / x.std(),
    "far cents": lambda x: np.round(x / 100 + 10**12, 2),
    "far integers": lambda x: x + 4 * 10**15,
    "huge integers": lambda x: x + 2**62,
    "huge unsigned": lambda x: (x - x.min()).astype(np.uint64) + np.uint64(2**63 + 1),
    "Python integers": lambda x: [10**30 + int(value) for value in x],
    "float32 prices": lambda x: (x / 100 + 95).astype(np.float32),
    "tiny float32": lambda x: (x * 1e-24).astype(np.float32),
    "float16": lambda x: (x / 10).astype(np.float16),
    "int8": lambda x: x.astype(np.int8),
}


@pytest.mark.parametrize("shape", PAIRS)
@pytest.mark.parametrize("length", [1, 2, 3, 9, 36])
def test_edges_equal_exact_arithmetic(shape, length, rng):
    a, b = pair(shape, length, rng)
    assert edge_set(tv.nvg(a)) == nvg_edges(a)
    for scale in ("minmax", "rank", None):
        m = tv.mnvg({"a": a, "b": b}, scale)
        assert edge_set(m.inter("a", "b")) == cross_natural_edges(a, b, scale)
        assert edge_set(m.intra("b")) == edge_set(tv.nvg(b))


@pytest.mark.parametrize("slant", [0, 7, 2**30 + 1, 2**31, 2**45 + 1])
@pytest.mark.parametrize("shape", ["ties", "bowl"])
def test_near_slopes_that_tie_or_almost_tie_are_told_apart(shape, slant, rng):
    t = np.arange(110)
    y = rng.integers(0, 2, len(t)) if shape == "ties" else (t - 50) ** 2 // 90
    expected = nvg_edges(y)
    assert edge_set(tv.nvg(y + slant * t)) == expected
    assert edge_set(tv.nvg((y + slant % 10 * t) / 3)) == expected


@given(
    st.lists(st.tuples(st.integers(0, 6), st.integers(0, 6)), min_size=2, max_size=16),
    st.sampled_from([0, -3, 1000, 10**6]),
    st.sampled_from([0.1, 0.01, 0.07, 3]),
    st.sampled_from(["minmax", None]),
)
def test_decimals_count_as_typed(rows, offset, unit, scale):
    a, b = np.array(rows).T
    a, b = np.round(a * unit + offset, 2), np.round(b * 0.3, 1)
    assert edge_set(tv.nvg(a)) == nvg_edges(a)
    assert edge_set(tv.mnvg([a, b], scale).inter(0, 1)) == cross_natural_edges(a, b, scale)


@pytest.mark.parametrize("change", CHANGES)
@pytest.mark.parametrize("penetrable", [0, 1])
def test_the_graph_does_not_depend_on_unit_origin_or_type(change, penetrable, rng):
    y = rng.integers(-2, 3, 2000).cumsum()
    assert abs(y).max() < 128
    found = tv.nvg(CHANGES[change](y), penetrable=penetrable)
    assert edge_set(found) == edge_set(tv.nvg(y, penetrable=penetrable))


@pytest.mark.parametrize("change", CHANGES)
def test_cross_edges_do_not_depend_on_unit_origin_or_type(change, rng):
    a, b = rng.integers(0, 11, (2, 300))
    found = tv.mnvg([CHANGES[change](a), b]).inter(0, 1)
    assert edge_set(found) == edge_set(tv.mnvg([a, b]).inter(0, 1))


@pytest.mark.parametrize(
    "y",
    [
        [2e-15, 0, 2e-15],
        [5e-324, 0, 5e-324],
        [1.7e308, -1.7e308, 1.7e308],
        np.array([3, 1, 2], np.uint8),
        np.array([2**53 + 1, 2**53, 2**53 + 1]),
        [2**63 + 1, 2**63, 2**63 + 1],
    ],
)
@pytest.mark.parametrize("build", [tv.hvg, tv.nvg])
def test_a_dip_is_a_triangle_at_any_scale(y, build):
    assert edge_set(build(y)) == TRIANGLE


@pytest.mark.parametrize(
    "y", [[0.1, 0.2, 0.3, 0.4], np.linspace(-1, 7, 5000), np.arange(5000) * 0.1, np.zeros(9)]
)
def test_a_line_is_a_path(y):
    assert tv.nvg(y).n_edges == len(y) - 1


def test_whole_numbers_are_exact_where_their_products_are_not(rng):
    times, y = rng.integers(1, 9, 200).cumsum() * 1001, rng.integers(0, 3, 200)
    slanted = y + times * (2**32 + 12345)
    assert edge_set(tv.nvg(slanted, times)) == edge_set(tv.nvg(y, times))
    assert edge_set(tv.nvg([0, 2**40 - 1, 2**40], [0, 2**40, 2**40 + 1])) == TRIANGLE


def test_a_decayed_oscillation_keeps_its_edges():
    t = np.arange(90)
    y = np.exp(-0.7 * t) * np.sin(1.3 * t + 0.4)
    late = {(i, j) for i, j in nvg_edges(y) if i > 45}
    assert {(i, j) for i, j in edge_set(tv.nvg(y)) if i > 45} == late


@pytest.mark.parametrize("kind", ["noise", "random walks"])
def test_long_continuous_series_equal_the_records_of_slopes(kind, rng):
    y = pair(kind, 3000, rng)[0]
    expected = set()
    for i in range(len(y) - 1):
        slopes = (y[i + 1 :] - y[i]) / np.arange(1, len(y) - i)
        records = np.r_[True, slopes[1:] > np.maximum.accumulate(slopes)[:-1]]
        expected |= {(i, i + 1 + at) for at in np.flatnonzero(records).tolist()}
    assert edge_set(tv.nvg(y)) == expected


def test_a_batch_that_pauses_and_grows_equals_its_rows(rng, monkeypatch):
    t = np.arange(150.0)
    rows = np.array([t**2, rng.normal(size=150), np.round(abs(t - 70) / 10, 1)])
    own = [tv.nvg(row).edges for row in rows]
    pairs = np.array([[0, 1], [2, 0], [1, 2]])
    cross = [tv.mnvg(rows).inter(a, b).edges for a, b in pairs]
    for pause in (1, 149, 11_174):
        monkeypatch.setattr(growing, "_EDGES_PER_CALL", pause)
        batches = NATURAL.layer_edges(rows), NATURAL.cross_edges(scaled(rows, "minmax"), pairs)
        for (edges, starts), expected in zip(batches, (own, cross), strict=True):
            assert np.array_equal(edges, np.concatenate(expected))
            assert np.diff(starts).tolist() == list(map(len, expected))


def test_a_convex_series_gives_a_complete_graph():
    assert tv.nvg(np.arange(1000) ** 2).n_edges == 1000 * 999 // 2


@pytest.mark.parametrize(
    "build",
    [tv.nvg, lambda y: tv.nvg(y, penetrable=1), lambda y: tv.mnvg([y, y + 1]).inter(0, 1)],
)
def test_a_convex_series_that_cannot_fit_is_refused_with_reason_and_limit(build):
    with pytest.raises(ValueError, match=r"limit of 500,000,000 edges.*convex"):
        build(np.arange(40_000.0) ** 2)


def test_a_sample_shows_that_a_v_or_a_noisy_bowl_cannot_fit(rng):
    t = np.arange(120_000.0)
    for y in (abs(t - 60_000), t**2 + 3 * rng.normal(size=len(t))):
        assert fewest_edges(terrain_of(y[np.newaxis])) > growing.MAX_EDGES


@pytest.mark.parametrize("period", [50, 1000])
def test_the_bound_stays_below_the_count_despite_hubs(period, rng):
    t = np.arange(40_000)
    for y in (np.sin(2 * np.pi * t / period), np.where(t % period, rng.random(len(t)), t**2)):
        assert fewest_edges(terrain_of(y[np.newaxis])) <= tv.nvg(y).n_edges


def test_a_dense_graph_that_is_not_convex_is_refused_at_the_limit(monkeypatch):
    y = abs(np.arange(400) - 200)
    n_edges = tv.nvg(y).n_edges
    monkeypatch.setattr(growing, "MAX_EDGES", n_edges)
    assert tv.nvg(y).n_edges == n_edges
    monkeypatch.setattr(growing, "MAX_EDGES", n_edges - 1)
    with pytest.raises(ValueError, match=f"limit of {n_edges - 1:,} edges"):
        tv.nvg(y)


def test_too_many_pairs_of_layers_are_refused(rng):
    with pytest.raises(ValueError, match=r"limit.*499,500 pairs"):
        tv.mhvg(rng.random((1000, 1100))).supra_adjacency()
