"""A file's table to its contents, whichever way time runs in it."""

from functools import partial

from tsvista._runtime.wording import listed
from tsvista.io.contents import Contents
from tsvista.io.options import ReadOptions
from tsvista.io.own_outputs import FeatureTableError, names_features
from tsvista.io.tables.wide import names_a_time, rows_are_cases, wide_contents
from tsvista.io.unpacking import File
from tsvista.series.cells.table import Table
from tsvista.series.tables.account import explained, summary
from tsvista.series.tables.recordings import Recordings

_FEW_ROWS = 32


def table_contents(table: Table, file: File, options: ReadOptions) -> Contents:
    if file.expected == "one of many" and names_features(table.names):
        raise FeatureTableError("it is a table of features, not a recording; move it elsewhere")
    options = table.narrowed(options)
    if options.rows in ("cases", "channels") or (
        options.rows is None and rows_are_cases(table, file.name, options)
    ):
        return wide_contents(table, options)
    recordings = Recordings(table, options)
    times = list(filter(names_a_time, recordings.names)) if recordings.roles.axis is None else []
    if options.rows is None and len(times) > max(2, len(recordings.names) / 2):
        ways = ["rows='channels'", "rows='cases'"][:: 1 if table.length <= _FEW_ROWS else -1]
        raise ValueError(
            f"its columns are named as times ({listed(times, 3)}); pass {' or '.join(ways)} if "
            "time runs along each row, or else rows='time'"
        )
    is_long = recordings.roles.cases is not None
    return Contents(summary(recordings), recordings, is_long, partial(explained, recordings))
