"""A report: one HTML file that needs nothing else to open, with its tables beside it as CSV."""

import base64
import io
import json
import warnings
from collections.abc import Callable, Iterable, Mapping
from importlib.resources import files
from numbers import Integral, Real
from pathlib import Path
from typing import Any

import jinja2
import matplotlib
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

import tsvista
from tsvista._runtime.files import PathLike, written_whole
from tsvista.io.own_outputs import PAGE, report_files
from tsvista.io.write.tables import write_table
from tsvista.plot import style


class Page:
    """Collects text, tables and figures in order. All text is escaped, so none may hold markup.

    >>> report = Page("Pumps", "Three weeks of vibration.")
    >>> report.section("Sizes")
    >>> report.table(pd.DataFrame({"cases": [12, 30]}), "Cases in each cluster.")
    >>> "<td>30</td>" in report.html()
    True
    """

    def __init__(self, title: str, summary: str = "") -> None:
        self._title, self._summary = title, summary
        self._blocks: list[dict[str, Any]] = []
        self._attachments: dict[str, pd.DataFrame] = {}

    def section(self, heading: str) -> None:
        """Start a section, which the list of contents links to."""
        self._blocks.append({"kind": "section", "text": heading})

    def subsection(self, heading: str) -> None:
        self._blocks.append({"kind": "subsection", "text": heading})

    def text(self, paragraph: str) -> None:
        self._blocks.append({"kind": "text", "text": paragraph})

    def caution(self, paragraph: str) -> None:
        """A paragraph that the reader must not miss."""
        self._blocks.append({"kind": "caution", "text": paragraph})

    def bullets(self, points: Iterable[str]) -> None:
        self._blocks.append({"kind": "bullets", "points": list(points)})

    def facts(self, facts: Mapping[str, Any]) -> None:
        """A row of headline figures, each over its name."""
        shown = [(name, _cell(value, 3)) for name, value in facts.items()]
        self._blocks.append({"kind": "facts", "facts": shown})

    def table(
        self,
        table: pd.DataFrame,
        caption: str = "",
        *,
        digits: int = 3,
        csv: str | None = None,
        shading: pd.DataFrame | None = None,
    ) -> None:
        """Show a table, with its index if that has a name. Columns may have two levels.

        `csv` names a file to save it in, unrounded. `shading`, of the same shape, tints each
        cell by a number from 0 to 1.
        """
        if csv is not None:
            self.attach(csv, table)
        index_names = [name for name in table.index.names if name is not None]
        keys = table.index.to_frame().to_numpy(object)[:, : len(index_names)]
        tints = table.map(lambda _: 0.0) if shading is None else shading.fillna(0).clip(0, 1)
        rows = [
            {
                "keys": [_cell(part, None) for part in key],
                "cells": [
                    {"text": _cell(value, digits), "prose": _is_prose(value), "tint": tint}
                    for value, tint in zip(values, row_tints, strict=True)
                ],
            }
            for key, values, row_tints in zip(
                keys, table.astype(object).to_numpy(), tints.to_numpy(), strict=True
            )
        ]
        self._blocks.append(
            {"kind": "table", "caption": caption, "index_names": index_names, "rows": rows}
            | _header(table)
        )

    def attach(self, name: str, table: pd.DataFrame) -> None:
        """Save a table as a CSV file beside the page, without showing it."""
        self._attachments[name] = table.set_axis(
            [" ".join(map(str, c)).strip() if isinstance(c, tuple) else c for c in table.columns],
            axis="columns",
        )

    def figure(self, figure: Figure, caption: str = "") -> None:
        """Show a figure as it is now. Make it with `tsvista.plot.style.figure`."""
        self._blocks.append(
            {
                "kind": "figure",
                "caption": caption,
                "svg": base64.b64encode(_svg(figure)).decode(),
                "width": round(figure.get_figwidth() * 104),
            }
        )

    def plot(
        self,
        draw: Callable[[Axes], Any],
        caption: str = "",
        size: tuple[float, float] = style.USUAL,
    ) -> None:
        """Show what `draw` puts on new axes of `size` inches."""
        figure = style.figure(size)
        draw(figure.add_subplot())
        self.figure(figure, caption)

    def html(self, earlier_files: Iterable[str] = ()) -> str:
        """The page. It lists the files that a later report in its folder may replace."""
        environment = jinja2.Environment(
            autoescape=True, trim_blocks=True, lstrip_blocks=True, undefined=jinja2.StrictUndefined
        )
        source = files(__package__).joinpath("report.html.jinja").read_text("utf-8")
        return environment.from_string(source).render(
            title=self._title,
            summary=self._summary,
            blocks=self._blocks,
            attachments=list(self._attachments),
            own_files=json.dumps(sorted({*self._attachments, *earlier_files})),
            version=tsvista.__version__,
        )

    def write(self, folder: PathLike) -> Path:
        """Write `report.html` and the CSV files into a folder, and return the page's path."""
        check_folder(folder, self._attachments)
        page, text = Path(folder, PAGE), self.html(report_files(folder))
        # The page comes first: it marks the tables as ours, even if the run ends half-way.
        with written_whole(page) as draft:
            draft.write_text(text, "utf-8", errors="replace")
        for name, table in self._attachments.items():
            write_table(table, Path(folder, name))
        return page

    def write_alone(self, path: PathLike) -> None:
        """Write a page that has no tables beside it, under any name."""
        check_page(path)
        with written_whole(path) as draft:
            draft.write_text(self.html(), "utf-8", errors="replace")


def check_page(path: PathLike) -> None:
    """Refuse a path that holds anything but an earlier report."""
    if Path(path).exists() and not report_files(Path(path).parent, Path(path).name):
        raise ValueError(f"{path} is not an earlier report, and would be overwritten; move it")


def check_folder(folder: PathLike, names: Iterable[str] = ()) -> None:
    """Refuse a folder where the page, or a file of these names, is not from an earlier report."""
    if Path(folder).exists() and not Path(folder).is_dir():
        raise ValueError(f"{folder} is a file; name a folder for the report")
    ours = report_files(folder)
    for name in (PAGE, *names):
        if name not in ours and Path(folder, name).exists():
            raise ValueError(
                f"{Path(folder, name)} is not from an earlier report, and would be overwritten; "
                "move it, or name another folder"
            )


def _svg(figure: Figure) -> bytes:
    """Text stays text, so that the browser's fonts can show names in any script."""
    drawing = io.BytesIO()
    settings = {"svg.fonttype": "none", "svg.hashsalt": "tsvista", "svg.image_inline": True}
    with matplotlib.rc_context(settings), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        figure.savefig(drawing, format="svg", dpi=160, metadata={"Date": None, "Creator": None})
    return drawing.getvalue()


def _header(table: pd.DataFrame) -> dict[str, Any]:
    groups: list[list[Any]] = []
    if table.columns.nlevels > 1:
        for name in table.columns.get_level_values(0):
            if groups and groups[-1][0] == name:
                groups[-1][1] += 1
            else:
                groups.append([name, 1])
    columns = [
        {"text": name, "prose": any(map(_is_prose, table.iloc[:, at]))}
        for at, name in enumerate(table.columns.get_level_values(-1))
    ]
    return {"groups": groups, "columns": columns}


def _is_prose(value: Any) -> bool:
    """Whether a cell is words, which align left and wrap, and not a number written as text."""
    return isinstance(value, str) and any(map(str.isalpha, value))


def _cell(value: Any, digits: int | None) -> str:
    if isinstance(value, bool) or not isinstance(value, Real):
        return "" if value is None or value is pd.NA else str(value)
    if digits is None:
        return str(value)
    if isinstance(value, Integral):
        return f"{value:,}"
    number = float(value)
    if number != number:
        return ""
    hidden = number != 0 and not 10.0**-digits / 2 <= abs(number) < 1e9
    return f"{number:.1e}" if hidden else f"{number:,.{digits}f}"
