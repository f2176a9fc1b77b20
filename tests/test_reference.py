"""Every public name shows its options to an editor, and has a NumPy-style docstring."""

import inspect
import re
from functools import cached_property

import pytest
from numpydoc.docscrape import NumpyDocString

from docs.public_names import members_of, modules, names_in

FROM_PAPERS = {
    *("hvg", "nvg", "mhvg", "mnvg", "multiplex", "quantile_graph", "difference_graph"),
    *("recurrence_network", "ordinal_network", "rqa", "cross_rqa", "joint_rqa"),
    *("ordinal_measures", "suggest_embedding", "gaf", "mtf", "recurrence_plot", "surrogates"),
    *("cluster", "box_cover", "fractal_dimension", "sequential_motifs", "irreversibility"),
    *("efficiency", "local_efficiency", "index_complexity", "power_law_exponent", "communities"),
    *("ratio_degree", "edge_overlap", "mutual_information", "retarded_against_advanced"),
}


def public():
    for module in modules():
        for name, it in names_in(module).items():
            path = f"{module.__name__}.{name}"
            yield path, it
            yield from ((f"{path}.{key}", member) for key, member in members_of(it).items())


def faults_of(it):
    doc = NumpyDocString(inspect.getdoc(it) or "")
    if not doc["Summary"]:
        yield "has no summary"
    if isinstance(it, property | cached_property):
        return
    signature = inspect.signature(it)
    parameters = {
        name: parameter
        for name, parameter in signature.parameters.items()
        if name not in ("self", "cls") and name[0] != "_"
    }
    # A class that users are handed, and do not make, lists its fields as attributes.
    entries = doc["Parameters"] or doc["Attributes"]
    described = {name.strip() for entry in entries if entry.desc for name in entry.name.split(",")}
    for name, parameter in parameters.items():
        if parameter.kind == parameter.VAR_KEYWORD:
            yield f"hides its options in **{name}"
        elif name not in described:
            yield f"does not describe {name}"
    if doc["Parameters"] and (gone := described - set(parameters)):
        yield f"describes {', '.join(sorted(gone))}, which it does not take"
    returns = not inspect.isclass(it) and signature.return_annotation not in (None, "None")
    if returns and not (doc["Returns"] or doc["Yields"]):
        yield "has no Returns"
    if not any(line.startswith(">>>") for line in doc["Examples"]):
        yield "has no Examples"
    cites = re.search(r"[A-Z]\w+ \(?(19|20)\d\d\)", inspect.getdoc(it) or "")
    if (cites or it.__name__ in FROM_PAPERS) and not doc["References"]:
        yield "has no References"


PUBLIC = dict(public())


@pytest.mark.parametrize("name", PUBLIC)
def test_a_public_name_is_described_in_full(name):
    faults = list(faults_of(PUBLIC[name]))
    assert not faults, f"{name} {'; '.join(faults)}"


def test_the_walk_reaches_modules_methods_and_properties():
    reached = {"plot.field", "sets.Rqa", "Graph.write", "Graph.degrees", "RecurrencePlot.transform"}
    assert {f"tsvista.{name}" for name in reached} <= set(PUBLIC)
    assert {name.rpartition(".")[2] for name in PUBLIC} >= FROM_PAPERS


def test_each_kind_of_fault_is_found():
    def careless(y, **options) -> float:
        """As in Xie and Zhou (2011).

        Parameters
        ----------
        x
            A series.
        """

    assert list(faults_of(careless)) == [
        "does not describe y",
        "hides its options in **options",
        "describes x, which it does not take",
        "has no Returns",
        "has no Examples",
        "has no References",
    ]
