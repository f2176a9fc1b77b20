"""`tsvista graph`: the graphs of series, as files or as pictures."""

import dataclasses
import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from tsvista._runtime.choices import METRICS, PICTURES
from tsvista._runtime.files import refuse_overwriting, written_whole
from tsvista._runtime.wording import in_case, listed
from tsvista.cli.feature_options import Scale
from tsvista.cli.messages import say
from tsvista.cli.option_groups import option
from tsvista.cli.reading import FileOptions, Files, load
from tsvista.graphs.options import (
    DIRECTIONS,
    NODE_MEASURES,
    SUFFIXES,
    TABLE_SUFFIXES,
    WEIGHTS,
    check_node_measures,
)
from tsvista.io.sources import STANDARD_INPUT, find_sources

if TYPE_CHECKING:
    from tsvista.series.series import Series

_OF_ONE_CHANNEL = ("use_times", "directed", "weight", "min_weight", "max_weight", "penetrable")
_OPTIONS_OF_KIND = {
    "mhvg": ("scale",),
    "mnvg": ("scale",),
    "multiplex": (),
    "multiplex-nvg": (),
    "hvg": _OF_ONE_CHANNEL,
    "nvg": _OF_ONE_CHANNEL,
    "difference": ("use_times", "directed", "weight"),
    "quantile": ("bins",),
    "recurrence": ("dimension", "delay", "threshold", "percentage", "metric", "standardize"),
    "ordinal": ("dimension", "delay"),
}
_FUNCTIONS = {
    "difference": "difference_graph",
    "quantile": "quantile_graph",
    "recurrence": "recurrence_network",
    "ordinal": "ordinal_network",
}
"""Those that do not bear their kind's name."""
_KEYWORDS = {"bins": "n_bins", "delay": "time_delay"}
_CASE = "{case}"
_SIGHT, _STATES, _DRAWING = "For hvg and nvg", "For recurrence and ordinal", "Pictures"

Kind = StrEnum("Kind", list(_OPTIONS_OF_KIND))  # type: ignore[misc]
Direction = StrEnum("Direction", DIRECTIONS)  # type: ignore[misc]
Weight = StrEnum("Weight", WEIGHTS)  # type: ignore[misc]
Metric = StrEnum("Metric", METRICS)  # type: ignore[misc]
_DEFAULT_KIND = Kind("mhvg")


@dataclasses.dataclass(frozen=True)
class GraphOptions:
    """The kind of graph, and options that each belong to some kinds."""

    kind: Annotated[
        Kind,
        option(
            None,
            "mhvg, mnvg, multiplex or multiplex-nvg of all channels; hvg, nvg, difference, "
            "quantile, recurrence or ordinal of one.",
        ),
    ] = _DEFAULT_KIND
    scale: Annotated[
        Scale | None,
        option(None, "How mhvg and mnvg compare channels: minmax (the default), rank or none."),
    ] = None
    bins: Annotated[int | None, option(None, "The nodes of a quantile graph. Default: 8.")] = None
    use_times: Annotated[
        bool, option(_SIGHT, "Space the points by the time column, not evenly.", "--use-times")
    ] = False
    directed: Annotated[Direction | None, option(_SIGHT, "The edges' direction.")] = None
    weight: Annotated[Weight | None, option(_SIGHT, "The edges' weight.")] = None
    min_weight: Annotated[float | None, option(_SIGHT, "Keep heavier edges only.")] = None
    max_weight: Annotated[float | None, option(_SIGHT, "Keep lighter edges only.")] = None
    penetrable: Annotated[int | None, option(_SIGHT, "The points that may block an edge.")] = None
    dimension: Annotated[
        int | None, option(_STATES, "The values in a state. Default: 1, or 3 for ordinal.")
    ] = None
    delay: Annotated[int | None, option(_STATES, "The steps between them. Default: 1.")] = None
    threshold: Annotated[
        str | None,
        option(
            _STATES,
            "States recur below this distance; or 'point' (the default) for a percentile of all "
            "distances, or 'distance' for a percentage of the largest.",
            metavar="NUMBER",
        ),
    ] = None
    percentage: Annotated[
        float | None, option(_STATES, "That percentile or percentage. Default: 5.")
    ] = None
    metric: Annotated[
        Metric | None, option(_STATES, "euclidean (the default), chebyshev or manhattan.")
    ] = None
    standardize: Annotated[
        bool, option(_STATES, "Measure distances in standard deviations.", "--standardize")
    ] = False

    def given(self) -> dict[str, Any]:
        """The options that were set, as keywords. One that the kind would ignore is refused."""
        given = {}
        for name, value in dataclasses.asdict(self).items():
            if name == "kind" or value is None or value is False:
                continue
            if name not in _OPTIONS_OF_KIND[self.kind]:
                kinds = " or ".join(k for k, names in _OPTIONS_OF_KIND.items() if name in names)
                raise ValueError(
                    f"--{name.replace('_', '-')} needs --kind {kinds}, not {self.kind}"
                )
            given[_KEYWORDS.get(name, name)] = value.value if isinstance(value, StrEnum) else value
        if self.threshold not in (None, "point", "distance"):
            given["threshold"] = self._distance()
        return given

    def _distance(self) -> float:
        if self.percentage is not None:
            raise ValueError("--percentage needs --threshold point or distance, not a number")
        try:
            return float(str(self.threshold))
        except ValueError:
            raise ValueError(
                f"--threshold is a number, point or distance, not {self.threshold!r}"
            ) from None


def command(
    files: Files,
    output: Annotated[
        Path,
        option(
            None,
            "A graph (.graphml), an edge table (.csv, .tsv, .parquet), a SciPy matrix (.npz) "
            "or a picture (.png, .svg, .pdf). Several series share one table, or with {case} in "
            "the name get a file each.",
            "--output",
            "-o",
        ),
    ],
    options: GraphOptions,
    reading: FileOptions,
    nodes: Annotated[Path | None, option(None, "Also write a table of the nodes.")] = None,
    measures: Annotated[
        list[str] | None,
        option(None, f"For --nodes and .graphml: {', '.join(NODE_MEASURES)}.", metavar="A,B"),
    ] = None,
    case: Annotated[
        str | None, option(None, "Only this series, out of several.", metavar="NAME")
    ] = None,
    steps: Annotated[
        tuple[int, int] | None, option(_DRAWING, "Draw these steps only.", metavar="START STOP")
    ] = None,
    matrix: Annotated[bool, option(_DRAWING, "Draw the adjacency matrix.", "--matrix")] = False,
    color: Annotated[
        str | None, option(_DRAWING, "Colour the nodes by one of the measures.", metavar="NAME")
    ] = None,
) -> None:
    """Write each series' graph to a file, or draw it.

    Examples:
    tsvista graph sensors.csv -o sensors.graphml
    tsvista graph sensors.csv -o start.png --steps 0 60 --color betweenness
    tsvista graph ecg.csv -o edges.csv --kind recurrence --dimension 3 --delay 8
    """
    given, suffix = options.given(), output.suffix.lower()
    names = check_node_measures(name.strip() for part in measures or () for name in part.split(","))
    check_node_measures(color)
    _check_suffixes(output, nodes)
    if (steps or matrix or color) and suffix not in PICTURES:
        raise ValueError(f"--steps, --matrix and --color are for pictures ({', '.join(PICTURES)})")
    if steps and (matrix or options.kind in ("quantile", "ordinal")):
        other = "--matrix" if matrix else f"--kind {options.kind}"
        raise ValueError(f"--steps needs time along the picture, which {other} does not have")
    if color and matrix:
        raise ValueError("--color is for nodes, which --matrix does not draw")
    if names and nodes is None and suffix != ".graphml":
        raise ValueError("--measures needs --nodes FILE, or an output that ends in .graphml")
    # With times, gaps are left to the graph, which fills them along the times.
    sources, clean = find_sources(files), not options.use_times or bool(reading.transform)
    cases = _chosen({it.name: it.data for it in load(sources, reading, clean=clean)}, case)
    graph_files, node_files = _files_for(output, cases), _files_for(nodes, cases)
    if len(graph_files) < len(cases) and suffix not in TABLE_SUFFIXES:
        raise ValueError(
            f"{output} can hold one of these {len(cases):,} series; pick one with --case: "
            f"{listed(list(cases), 4)}, or write a file for each with -o "
            f"'{output.with_stem(f'{output.stem}-{_CASE}')}'"
        )
    _check_paths([*graph_files, *node_files], [source.path for source in sources])

    def made(name: str, make: Callable[[Any], Any]) -> Any:
        try:
            return make(_build(cases[name], options.kind.value, dict(given), reading.missing.value))
        except ValueError as error:
            raise ValueError(f"{in_case(name if len(cases) > 1 else None)}{error}") from None

    def save(path: Path, graph: Any) -> None:
        if suffix in PICTURES:
            _draw(graph, path, steps, matrix, color)
            say(f"wrote {path}")
        else:
            graph.write(path, names if suffix == ".graphml" else ())
            say(f"wrote {path}: {graph.whole.n_nodes:,} nodes, {graph.whole.n_edges:,} edges")

    for path, own in node_files.items():
        _write_table(
            path, own, (made(it, lambda g: g.node_table(names).reset_index()) for it in own)
        )
    for path, own in graph_files.items():
        if len(own) > 1:
            _write_table(path, own, (made(it, lambda g: g.edge_table()) for it in own))
        else:
            made(own[0], partial(save, path))


def _check_suffixes(output: Path, nodes: Path | None) -> None:
    from tsvista.io.write.tables import table_format

    if output.suffix.lower() not in SUFFIXES + PICTURES:
        raise ValueError(f"cannot write {output}: end it in {', '.join(SUFFIXES + PICTURES)}")
    if nodes is not None:
        table_format(nodes)


def _chosen(cases: "dict[str, Series]", name: str | None) -> "dict[str, Series]":
    if name is not None and name not in cases:
        raise ValueError(
            f"there is no series {name!r}; pick one with --case: {listed(list(cases), 4)}"
        )
    return cases if name is None else {name: cases[name]}


def _files_for(pattern: Path | None, cases: Iterable[str]) -> dict[Path, list[str]]:
    """The cases that each file gets. A name that is no plain part of a path is made one."""
    if pattern is None or _CASE not in str(pattern):
        return {} if pattern is None else {pattern: list(cases)}
    files: dict[Path, list[str]] = {}
    for name in cases:
        path = Path(str(pattern).replace(_CASE, re.sub(r"[^\w.-]|^\.|^$", "_", name)))
        if files.setdefault(path, [name]) != [name]:
            raise ValueError(f"{files[path][0]!r} and {name!r} would share {path}; rename one")
    return files


def _check_paths(outputs: list[Path], inputs: list[str]) -> None:
    by_inode: dict[int | None, list[str]] = defaultdict(list)  # thousands of each would be slow
    for source in inputs:
        by_inode[None if source == STANDARD_INPUT else Path(source).stat().st_ino].append(source)
    taken = set()
    for path in outputs:
        if path.exists():
            refuse_overwriting(path, by_inode[None] + by_inode[path.stat().st_ino])
        if (key := str(path.resolve()).casefold()) in taken:  # as some file systems compare
            raise ValueError(f"two outputs both name {path}")
        taken.add(key)


def _write_table(path: Path, cases: list[str], tables: Iterable[Any]) -> None:
    """Of several cases, a first column says whose each row is."""
    from tsvista.io.write.tables import write_tables

    def labelled(name: str, table: Any) -> Any:
        table.insert(0, "case", name)
        return table

    write_tables(map(labelled, cases, tables) if len(cases) > 1 else tables, path)
    say(f"wrote {path}" + f": {len(cases):,} series" * (len(cases) > 1))


def _build(series: "Series", kind: str, given: dict[str, Any], missing: Any) -> Any:
    import tsvista as tv

    if kind.startswith("multiplex"):
        return tv.multiplex(series, "nvg" if kind.endswith("nvg") else "hvg")
    if kind in ("mhvg", "mnvg"):
        scale = given.get("scale", "minmax")
        return getattr(tv, kind)(series, None if scale == "none" else scale)
    if len(series.channels) > 1:
        raise ValueError(
            f"--kind {kind} takes one channel; pick with --columns from {listed(series.channels)}"
        )
    if given.pop("use_times", False):
        if series.index is None:
            raise ValueError("--use-times needs a time column; name it with --time")
        given["times"] = series.index
    return getattr(tv, _FUNCTIONS.get(kind, kind))(series, missing=missing, **given)


def _draw(
    graph: Any, output: Path, steps: tuple[int, int] | None, matrix: bool, color: str | None
) -> None:
    import matplotlib

    matplotlib.use("agg")  # a picture for a file needs no display
    import matplotlib.pyplot as plt

    import tsvista as tv

    ax: Any = tv.plot.adjacency(graph) if matrix else tv.plot.graph(graph, color=color, steps=steps)
    try:
        with written_whole(output) as draft:
            ax.figure.savefig(draft, format=output.suffix[1:].lower(), dpi=200)
    finally:
        plt.close(ax.figure)
