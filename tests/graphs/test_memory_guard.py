import tsvista as tv
from tsvista.features.sets import mhvg
from tsvista.graphs.storage import adjacency


def test_a_layer_counts_once_for_each_pair_that_it_is_in(rng, monkeypatch):
    asked, built = [], []

    def link_pairs(*arguments):
        graphs = adjacency.link_pairs(*arguments)
        built.append((len(arguments[2]), asked[-1], len(graphs.targets) // 2))
        return graphs

    monkeypatch.setattr(adjacency, "fits_in_memory", lambda size: asked.append(size) is None)
    monkeypatch.setattr(mhvg, "link_pairs", link_pairs)
    tv.feature_vector(rng.normal(size=(4, 50)))
    n_pairs, size, n_edges = built[-1]
    assert (n_pairs, size) == (6, n_edges * adjacency._BYTES_PER_EDGE)
