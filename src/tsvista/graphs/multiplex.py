"""Multiplex visibility graphs: a layer for each channel, joined step by step."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from tsvista._runtime.arrays import Ints, frozen
from tsvista._runtime.checks import check_choice
from tsvista._runtime.choices import Missing
from tsvista.graphs.multilayer import HORIZONTAL, NATURAL, MultilayerGraph
from tsvista.graphs.scaling import Scaled, scaled
from tsvista.graphs.storage.batches import EdgeLists
from tsvista.series.forms import as_series
from tsvista.series.options import Columns, TableOptions


@dataclass(frozen=True, eq=False, repr=False)
class Multiplex(MultilayerGraph):
    """A multilayer graph whose only cross edges join each step to itself in every other layer.

    >>> import tsvista as tv
    >>> tv.multiplex([[3, 1, 2], [2, 1, 3]]).inter(0, 1).edges.tolist()
    [[0, 3], [1, 4], [2, 5]]
    """

    @property
    def kind(self) -> str:
        return f"multiplex {self.visibility.name}"


def multiplex(
    series: Any,
    kind: Literal["hvg", "nvg"] = "hvg",
    *,
    columns: Columns = None,
    exclude: Columns = None,
    time: Columns = None,
    time_axis: int | None = None,
    missing: Missing = "error",
) -> Multiplex:
    """The multiplex visibility graph: a layer for each channel, joined step by step.

    Channels are never compared in height, so nothing is scaled.

    Parameters
    ----------
    series, columns, exclude, time, time_axis, missing
        As for `mhvg`.
    kind
        Each layer's graph: "hvg" or "nvg".

    Returns
    -------
    MultilayerGraph
        Its only cross edges join a step to itself in each other layer.

    References
    ----------
    Lacasa, Nicosia and Latora (2015).

    Examples
    --------
    >>> import tsvista as tv
    >>> tv.multiplex({"x": [3, 1, 2, 4], "y": [1, 0, 3, 2]}, kind="nvg")
    <MultilayerGraph multiplex nvg: 2 layers of 4 nodes>
    """
    check_choice("kind", kind, _RULES)
    table = TableOptions(columns, exclude, time)
    checked = as_series(series, table=table, time_axis=time_axis, missing=missing).copy()
    return Multiplex(checked, scaled(checked.values, None), _RULES[kind])


def _same_step_edges(rows: Scaled, pairs: Ints) -> EdgeLists:
    length = rows.values.shape[1]
    edges = np.arange(2 * length, dtype=np.int32).reshape(2, length).T.copy()
    starts = np.arange(0, length * len(pairs) + 1, length)
    return EdgeLists(frozen(edges[np.newaxis].repeat(len(pairs), 0).reshape(-1, 2)), frozen(starts))


_RULES = {it.name: it._replace(cross_edges=_same_step_edges) for it in (HORIZONTAL, NATURAL)}
