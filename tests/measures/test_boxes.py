import math
import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse.csgraph import shortest_path
from scipy.stats import linregress

import tsvista as tv
from tests.graph_samples import any_graphs, graph_of, graphs_of_shape
from tests.naive import topology as naive
from tests.shapes import PAIRS
from tsvista.measures import box_cover, fractal_dimension
from tsvista.measures.covers import admission
from tsvista.measures.covers.annealing import MAX_ANNEALED_NODES
from tsvista.measures.covers.fractality import SIZES
from tsvista.measures.covers.ordering import far_ends_first


def assert_valid(cover, distances):
    assert set(cover.labels.tolist()) == set(range(cover.n_boxes))
    assert distances[cover.labels[:, np.newaxis] == cover.labels].max() <= cover.size
    assert 1 <= cover.lower_bound <= cover.n_boxes


def tie_free(length, rng):
    yield tv.hvg(rng.random(length))
    for hurst in (0.1, 0.5, 0.9):
        yield tv.hvg(tv.simulate.fbm(length, hurst, rng))


@pytest.mark.parametrize("method", ["greedy", "annealing"])
@given(graph=any_graphs(), size=st.integers(0, 4))
def test_the_true_minimum_lies_between_the_bound_and_the_cover(method, graph, size):
    cover = box_cover(graph, size, method)
    assert_valid(cover, naive.distances(graph))
    assert cover.lower_bound <= naive.fewest_boxes(graph, size) <= cover.n_boxes


@given(any_graphs(9))
def test_the_search_knows_a_chordal_graph(graph):
    networkx = pytest.importorskip("networkx")
    peer = networkx.from_numpy_array(naive.matrix(graph))
    ordering = far_ends_first(graph.csr())
    assert ordering.chordal[0] == networkx.is_chordal(peer)
    assert ordering.n_parts[0] == networkx.number_connected_components(peer)


@pytest.mark.parametrize("allowance", ["usual", "none"])
@pytest.mark.parametrize("shape", PAIRS)
def test_every_cover_is_valid(shape, allowance, rng, monkeypatch):
    if allowance == "none":
        monkeypatch.setattr(admission, "_FIRST_ALLOWANCE", -(10**9))
    for graph in graphs_of_shape(shape, 200, rng):
        distances = shortest_path(graph.adjacency())
        for size in (1, 2, 3, 4, 7, 12, 25, 10**30):
            assert_valid(box_cover(graph, size), distances)


@pytest.mark.parametrize("length", [30, 100, 300, 3000, 20_000])
def test_without_ties_odd_sizes_meet_the_bound_and_even_ones_come_close(length, rng):
    for graph in tie_free(length, rng):
        for size in range(1, 17):
            cover = box_cover(graph, size)
            most = cover.lower_bound if size % 2 else 1.04 * cover.lower_bound + 1
            assert cover.n_boxes <= most


def test_annealing_comes_near_the_minimum_and_follows_its_seed(rng):
    graph = tv.hvg(tv.simulate.fbm(600, 0.5, rng))
    for size in (1, 3, 7):
        annealed = box_cover(graph, size, "annealing")
        assert_valid(annealed, shortest_path(graph.adjacency()))
        assert 1 <= annealed.n_boxes / box_cover(graph, size).n_boxes < 1.1
    assert (box_cover(graph, 7, "annealing").labels == annealed.labels).all()
    assert (box_cover(graph, 7, "annealing", rng=1).labels != annealed.labels).any()


@pytest.mark.parametrize("length", [500, 1000, 3000, 100_000])
def test_a_chain_has_dimension_one(length):
    fit = fractal_dimension(tv.hvg(np.arange(length)))
    assert fit.n_boxes.tolist() == [math.ceil(length / (size + 1)) for size in SIZES]
    assert fit.dimension == pytest.approx(1, abs=0.03)


@pytest.mark.parametrize("shape", PAIRS)
@pytest.mark.parametrize("length", [25, 60, 150])
def test_the_default_sizes_end_at_half_the_diameter(shape, length, rng):
    for graph in graphs_of_shape(shape, length, rng):
        distances = shortest_path(graph.adjacency())
        sizes = [size for size in SIZES if size <= distances[np.isfinite(distances)].max() / 2]
        if len(sizes) > 1:
            assert fractal_dimension(graph).sizes.tolist() == sizes
        else:
            with pytest.raises(ValueError, match="too few box sizes"):
                fractal_dimension(graph)


@pytest.mark.parametrize("method", ["greedy", "annealing"])
def test_the_dimension_is_the_least_squares_line_through_its_points(method, rng):
    graph = tv.hvg(rng.integers(0, 9, 300))
    fit = fractal_dimension(graph, [6, 1, 2, 3, 2], method)
    line = linregress(np.log([2, 3, 4, 7]), np.log(fit.n_boxes))
    assert fit.sizes.tolist() == [1, 2, 3, 6]
    assert (-fit.dimension, fit.standard_error, fit.intercept) == pytest.approx(
        (line.slope, line.stderr, line.intercept)
    )
    assert fit.lower_bounds.tolist() == [box_cover(graph, size).lower_bound for size in fit.sizes]


def test_the_dimension_needs_memory_in_proportion_to_the_nodes(rng):
    graph = tv.hvg(tv.simulate.fbm(100_000, 0.3, rng).round())
    fractal_dimension(tv.hvg(graph.series.values[0, :1000]))  # compiles
    tracemalloc.start()
    fractal_dimension(graph)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 400 * graph.n_nodes


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda graph: box_cover(graph, -1), "size must be"),
        (lambda graph: box_cover(graph, 2.5), "size must be"),
        (lambda graph: box_cover(graph, 3, "best"), "method must be"),
        (lambda graph: fractal_dimension(graph, [3, 3]), "at least two"),
        (lambda graph: fractal_dimension(graph, 3), "at least two"),
        (lambda graph: fractal_dimension(graph, [1, 2.5]), "each size"),
    ],
)
def test_bad_options_are_refused(call, message):
    with pytest.raises(ValueError, match=message):
        call(tv.hvg(range(30)))


def test_annealing_refuses_a_graph_past_its_limit():
    with pytest.raises(ValueError, match="limit of 50,000"):
        box_cover(graph_of(MAX_ANNEALED_NODES + 1, []), 3, "annealing")
