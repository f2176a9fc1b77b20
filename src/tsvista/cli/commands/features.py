"""`tsvista features`: a row of features for each recording or window."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from tsvista._runtime.choices import PICTURES, SURROGATES
from tsvista._runtime.files import refuse_overwriting
from tsvista.cli.feature_options import FeatureChoices, WindowChoices
from tsvista.cli.messages import print_table, say
from tsvista.cli.option_groups import option
from tsvista.cli.reading import FileOptions, Files
from tsvista.cli.running import RunOptions, TableOutput, end_with
from tsvista.features.options import FeatureOptions
from tsvista.io.sources import find_sources

if TYPE_CHECKING:
    import pandas as pd

Format = StrEnum("Format", ["csv", "parquet", "json"])
Surrogates = StrEnum("Surrogates", SURROGATES)  # type: ignore[misc]


def command(
    files: Files,
    features: FeatureChoices,
    windows: WindowChoices,
    reading: FileOptions,
    running: RunOptions,
    output: TableOutput = None,
    format: Annotated[Format | None, option(None, "If the name does not say.")] = None,
    plot: Annotated[
        Path | None,
        option(None, "Also draw the windows, or the pairs: a .png, .svg or .pdf.", metavar="FILE"),
    ] = None,
    plot_features: Annotated[
        str | None, option(None, "The columns or measures to draw.", metavar="A,B")
    ] = None,
    surrogates: Annotated[
        Surrogates | None, option("Features", "Add z-scores and p-values against such copies.")
    ] = None,
    n_surrogates: Annotated[
        int, option("Features", "The number of copies.", metavar="N")
    ] = FeatureOptions.n_surrogates,
) -> None:
    """Write a row of features for each recording, or for each of its windows.

    On a terminal, a single row is shown as a list with meanings. From a pipe, each window's row
    comes as soon as it is complete.

    Examples: tsvista features prices.csv --transform log_return --window 250
    tsvista features night.edf --set irreversibility --window 30s -o night.csv
    """
    from tsvista.io.write.tables import write_tables
    from tsvista.jobs.features.files import write_study
    from tsvista.jobs.features.live import live_tables
    from tsvista.jobs.features.tables import Study

    chosen = features.for_features(
        surrogates=surrogates and surrogates.value, n_surrogates=n_surrogates
    )
    study = Study(reading.for_reading(), chosen, windows.for_windows(overlap=True))
    sources, kind = find_sources(files), format and format.value
    if plot is not None:
        if plot.suffix.lower() not in PICTURES:
            raise ValueError(f"cannot draw {plot}: end it in {', '.join(PICTURES)}")
        refuse_overwriting(plot, files)

    def draw(table: "pd.DataFrame") -> None:
        from tsvista.jobs.features.examples import example
        from tsvista.reports.feature_picture import draw_table

        assert plot is not None
        series = example(sources, study.reading, table["case"].iloc[0]) if study.windows else None
        wanted = plot_features.split(",") if plot_features else []
        say(f"drew {draw_table(table, wanted, series, plot)} in {plot}")

    with running.connected() as job:
        if output is None and plot is None and kind != "parquet":
            found = live_tables(sources, study, job)
            if not isinstance(found, list):
                write_tables(found, None, format=kind, live=True)
                return
            sources = found
        is_watched = output is None and kind is None and sys.stdout.isatty()
        ends = {"then": draw if plot else None, "show_one": _as_list if is_watched else None}
        report = write_study(sources, study, output, kind, job, **ends)
    end_with(report)


def _as_list(table: "pd.DataFrame") -> None:
    from tsvista.features.describing import records_of

    (columns, rate), row = records_of(table), table.iloc[0]
    print_table(
        (name, f"{it:.6g}", columns[name].words(rate)) if name in columns else (name, str(it), "")
        for name, it in row.items()
    )
