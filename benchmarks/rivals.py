"""What users run today to get features."""

import igraph
import numpy as np
import pycatch22
from ts2vg import HorizontalVG

import tsvista as tv


def cross_edges(x):
    """No other package builds these, so the rival is given ours for free."""
    return tv.mhvg(x).inter(0, 1).edges.tolist()


def mhvg_features(x, cross):
    """The four graphs' measures, by ts2vg and igraph. The five relational ones are left out."""
    length = x.shape[1]
    a, b = (HorizontalVG().build(np.array(row)).edges for row in x)
    both = a + [(i + length, j + length) for i, j in b] + cross
    values = []
    for n, edges in ((length, a), (length, b), (2 * length, cross), (2 * length, both)):
        graph = igraph.Graph(n, edges)
        found = graph.community_multilevel()
        values += [2 * len(edges) / n, graph.average_path_length(), len(found), found.modularity]
    return values


def mhvg_table(cases):
    """A function that gives the rival's features of these cases."""
    given = [(x, cross_edges(x)) for x in cases]
    return lambda: [mhvg_features(*case) for case in given]


def catch22(cases, with_mean_and_spread=False):
    def of(channel):
        return pycatch22.catch22_all(channel.tolist(), catch24=with_mean_and_spread)["values"]

    return np.nan_to_num([np.concatenate([of(row) for row in np.atleast_2d(x)]) for x in cases])
