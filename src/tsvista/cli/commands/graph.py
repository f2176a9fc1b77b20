"""`tsvista graph`: one series' graph, as a file or as a picture."""

import dataclasses
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from tsvista._runtime.files import refuse_overwriting, written_whole
from tsvista.cli.feature_options import Scale
from tsvista.cli.messages import say
from tsvista.cli.option_groups import option
from tsvista.cli.reading import FileOptions, load
from tsvista.graphs.options import DIRECTIONS, SUFFIXES, WEIGHTS
from tsvista.io.sources import find_sources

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
    "quantile": ("bins",),
}
_PICTURES = (".png", ".svg", ".pdf")
_SIGHT, _DRAWING = "hvg and nvg", "Pictures"

Kind = StrEnum("Kind", list(_OPTIONS_OF_KIND))  # type: ignore[misc]
Direction = StrEnum("Direction", DIRECTIONS)  # type: ignore[misc]
Weight = StrEnum("Weight", WEIGHTS)  # type: ignore[misc]
_DEFAULT_KIND = Kind("mhvg")


@dataclasses.dataclass(frozen=True)
class GraphOptions:
    """The kind of graph, and options that each belong to some kinds."""

    kind: Annotated[
        Kind,
        option(
            None,
            "mhvg, mnvg, multiplex or multiplex-nvg of all channels; hvg, nvg or quantile of one.",
            metavar="NAME",
        ),
    ] = _DEFAULT_KIND
    scale: Annotated[
        Scale | None, option(None, "How mhvg and mnvg compare channels; minmax by default.")
    ] = None
    bins: Annotated[int | None, option(None, "The nodes of a quantile graph; 8 by default.")] = None
    use_times: Annotated[
        bool, option(_SIGHT, "Space the points by the time column, not evenly.", "--use-times")
    ] = False
    directed: Annotated[
        Direction | None, option(_SIGHT, " or ".join(DIRECTIONS) + ".", metavar="NAME")
    ] = None
    weight: Annotated[Weight | None, option(_SIGHT, ", ".join(WEIGHTS) + ".", metavar="NAME")] = (
        None
    )
    min_weight: Annotated[float | None, option(_SIGHT, "Keep heavier edges only.")] = None
    max_weight: Annotated[float | None, option(_SIGHT, "Keep lighter edges only.")] = None
    penetrable: Annotated[int | None, option(_SIGHT, "The points that may block an edge.")] = None

    def given(self) -> dict[str, Any]:
        """The options that were set. One that the kind would ignore is refused."""
        given = {}
        for name, value in dataclasses.asdict(self).items():
            if name == "kind" or value is None or value is False:
                continue
            if name not in _OPTIONS_OF_KIND[self.kind]:
                kinds = " or ".join(k for k, names in _OPTIONS_OF_KIND.items() if name in names)
                raise ValueError(
                    f"--{name.replace('_', '-')} needs --kind {kinds}, not {self.kind}"
                )
            given[name] = value.value if isinstance(value, StrEnum) else value
        return given


def command(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The series; - is standard input.")],
    output: Annotated[
        Path,
        option(
            None,
            "A graph (.graphml), an edge table (.csv, .tsv, .parquet), a SciPy matrix (.npz) "
            "or a picture (.png, .svg, .pdf).",
            "--output",
            "-o",
        ),
    ],
    options: GraphOptions,
    reading: FileOptions,
    nodes: Annotated[
        Path | None, option(None, "Also write the nodes' layer, time and value to this table.")
    ] = None,
    case: Annotated[
        str | None, option(None, "Which series, in a file of several.", metavar="NAME")
    ] = None,
    steps: Annotated[
        tuple[int, int] | None, option(_DRAWING, "Draw these steps only.", metavar="START STOP")
    ] = None,
    matrix: Annotated[bool, option(_DRAWING, "Draw the adjacency matrix.", "--matrix")] = False,
) -> None:
    """Write a series' visibility graph to a file, or draw it."""
    from tsvista.io.write.tables import write_table

    given, drawn = options.given(), output.suffix.lower() in _PICTURES
    _check_outputs(file, output, nodes)
    if (steps or matrix) and not drawn:
        raise ValueError(f"--steps and --matrix are for pictures ({', '.join(_PICTURES)})")
    if steps and (matrix or options.kind == "quantile"):
        raise ValueError("--steps needs time along the picture: not --matrix or --kind quantile")
    # With times, gaps are left to the graph, which fills them along the times.
    series = _series(file, reading, case, clean=not options.use_times or bool(reading.transform))
    graph = _build(series, options.kind.value, given, reading.missing.value)
    if drawn:
        _draw(graph, output, steps, matrix)
        say(f"wrote {output}")
    else:
        graph.write(output)
        say(f"wrote {output}: {graph.whole.n_nodes:,} nodes, {graph.whole.n_edges:,} edges")
    if nodes is not None:
        write_table(graph.node_table(), nodes)
        say(f"wrote {nodes}")


def _check_outputs(file: Path, output: Path, nodes: Path | None) -> None:
    from tsvista.io.write.tables import table_format

    if file.is_dir():
        raise ValueError(f"{file} is a folder; name the file of one series")
    if output.suffix.lower() not in SUFFIXES + _PICTURES:
        raise ValueError(f"cannot write {output}: end it in {', '.join(SUFFIXES + _PICTURES)}")
    refuse_overwriting(output, [file])
    if nodes is not None:
        table_format(nodes)
        refuse_overwriting(nodes, [file])
        if nodes.resolve() == output.resolve():
            raise ValueError(f"--nodes and --output both name {output}")


def _series(file: Path, reading: FileOptions, name: str | None, clean: bool) -> "Series":
    from tsvista._runtime.wording import listed

    cases = {case.name: case.data for case in load(find_sources(file), reading, clean=clean)}
    if name is None and len(cases) == 1:
        return next(iter(cases.values()))
    if name not in cases:
        problem = f"{len(cases):,} series" if name is None else f"no series {name!r}"
        raise ValueError(f"{file} holds {problem}; pick one with --case: {listed(list(cases), 4)}")
    return cases[name]


def _build(series: "Series", kind: str, given: dict[str, Any], missing: Any) -> Any:
    import tsvista as tv
    from tsvista._runtime.wording import listed

    if kind.startswith("multiplex"):
        return tv.multiplex(series, "nvg" if kind.endswith("nvg") else "hvg")
    if kind in ("mhvg", "mnvg"):
        scale = given.get("scale", "minmax")
        return getattr(tv, kind)(series, None if scale == "none" else scale)
    if len(series.channels) > 1:
        raise ValueError(
            f"--kind {kind} takes one channel; pick with --columns from {listed(series.channels)}"
        )
    if kind == "quantile":
        return tv.quantile_graph(series, *given.values())
    if given.pop("use_times", False):
        if series.index is None:
            raise ValueError("--use-times needs a time column; name it with --time")
        given["times"] = series.index
    return getattr(tv, kind)(series, missing=missing, **given)


def _draw(graph: Any, output: Path, steps: tuple[int, int] | None, matrix: bool) -> None:
    import matplotlib

    matplotlib.use("agg")  # a picture for a file needs no display
    import matplotlib.pyplot as plt

    import tsvista as tv

    ax: Any = tv.plot.adjacency(graph) if matrix else tv.plot.graph(graph, steps=steps)
    try:
        with written_whole(output) as draft:
            ax.figure.savefig(draft, format=output.suffix[1:].lower(), dpi=200)
    finally:
        plt.close(ax.figure)
