"""Tables in which time runs along the rows: a case in each, as in the UCR archive, or a channel."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa

from tsvista._runtime.arrays import Ints
from tsvista._runtime.wording import counted, spelled
from tsvista.io.contents import Contents, array_recording
from tsvista.io.options import ReadOptions
from tsvista.io.text.directives import without_padding
from tsvista.series.cells.date_forms import is_date
from tsvista.series.cells.numbers import Numbers, check_numbers, numbers_in
from tsvista.series.cells.table import Table
from tsvista.series.options import TableOptions
from tsvista.series.series import default_names
from tsvista.series.tables.keys import keys_of
from tsvista.series.tables.names import is_named
from tsvista.series.tables.recordings import Recording, Recordings
from tsvista.series.values.numbers import to_floats
from tsvista.series.values.patterns import is_whole

_ARCHIVE_NAME = re.compile(r"_(TRAIN|TEST)(\.|$)")
_SHORTEST_CASE = 10


def rows_are_cases(table: Table, path: str, options: ReadOptions) -> bool:
    """Whether this is a file of the UCR archive: no names, and a class before each case."""
    if any(table.names) or len(table.names) < 3 or options.time or options.id or options.channel:
        return False
    is_named_so = _ARCHIVE_NAME.search(path) is not None
    if not is_named_so and len(table.names) < _SHORTEST_CASE:
        return False
    numbers, _ = numbers_in(table, [0, 1], options)
    if is_named_so:
        return 1 in numbers and (0 not in numbers or is_whole(numbers[0].values))
    if not _has_class_first(numbers) or len(np.unique(numbers[0].values)) > max(
        2, table.length / 2
    ):
        return False
    if len(table.names) > table.length or ".tsv" in path.lower():
        return True
    raise ValueError(
        "its first column could be classes, with a case in each row, or a channel; "
        "pass rows='cases' or rows='time'"
    )


def names_a_time(name: str) -> bool:
    """Whether a column's name is a date or a year."""
    return name[:1].isdecimal() and (
        is_date(name) or re.fullmatch(r"(19|20)\d\d", name) is not None
    )


def numbered_alike(names: list[str], among: list[int]) -> list[int]:
    """The columns whose names differ in their numbers alone, as `t1` and `t2`, if most do."""
    stems = {at: re.sub(r"\d+", "0", names[at]) for at in among}
    stem, count = max(Counter(stems.values()).items(), key=lambda it: it[1], default=("", 0))
    return (
        [at for at in among if stems[at] == stem] if "0" in stem and 2 * count > len(among) else []
    )


def in_time_order(times: list[str], place: str, options: TableOptions) -> tuple[Ints, Any]:
    """The order of these times, and their index."""
    columns = [pa.array([time.strip() for time in times]), pa.array(np.arange(len(times)))]
    told = TableOptions(columns=2, time=1, date_order=options.date_order)
    table = Table(["time", "place"], columns, lambda _: place, settled=frozenset([1]))
    ((_, series, *_),) = Recordings(table, told)
    return series.values[0].astype(np.intp), series.index


def wide_contents(table: Table, options: ReadOptions) -> Contents:
    """Read each row as a case, or with `rows="channels"` as a channel of one series."""
    is_cases = options.rows != "channels"
    labels = table.find(map(str, filter(None, [options.label])), "label")
    ids = table.find(options.id or map(str, filter(None, [options.channel])), "id")
    subject = table.find_one(options.subject, "subject")
    taken = {*labels, *ids, subject, *table.find(options.exclude, "exclude")}
    free = [at for at in range(len(table.names)) if at not in taken]
    while (
        len(free) > 1
        and not table.names[free[-1]]
        and table.columns[free[-1]].null_count == table.length > 0
    ):
        free.pop()  # a separator at the end of each line
    numbers, notes = numbers_in(table, free, options)
    if is_cases and not labels:
        labels = [at for at in free if is_named(table.names[at], "label")][:1]
        is_first = 0 not in numbers or options.rows is None or _has_class_first(numbers)
        labels = labels or [0] * (not any(table.names) and 0 in free and is_first)
    if not ids:
        ids = [at for at in free[:1] if at not in labels and _names_rows(table, at, numbers)]
    steps = [at for at in numbers if at not in labels and at not in ids]
    steps = table.find(options.columns, "columns") or numbered_alike(table.names, steps) or steps
    if not steps:
        raise ValueError("its rows are not rows of numbers")
    among = [] if options.columns else [at for at in free if steps[0] < at < steps[-1]]
    for at in sorted({*steps, *among} - {*labels}):
        if at not in numbers:
            raise ValueError(
                f"column {table.title(at)} holds no numbers; pass {spelled(exclude=table.key(at))}"
            )
        check_numbers(table, at, numbers[at])
    if not numbers.keys() >= set(steps):
        raise ValueError("columns= must not name the labels")
    index = None
    if not options.keeps_order and all(names_a_time(table.names[at]) for at in steps):
        order, index = in_time_order([table.names[at] for at in steps], "the names", options)
        steps = [steps[at] for at in order]
    columns = [numbers[at].values for at in steps]
    if any(column.dtype.itemsize < 8 for column in columns):
        columns = [to_floats(column, "")[0] for column in columns]
    values = np.stack(columns, axis=1, dtype=np.float64)

    keys = [keys_of(table, at) for at in ids]
    names = ["/".join(str(it.names[it.codes[row]]) for it in keys) for row in range(table.length)]
    if ids and len(set(names)) < len(names):
        way_on = spelled(exclude=[*options.exclude, table.key(ids[0])])
        raise ValueError(f"column {table.title(ids[0])} gives several rows one name; pass {way_on}")
    classes = _classes(table, labels[0], numbers) if labels else [None] * table.length

    def place(row: int, step: int) -> str:
        return f"column {table.title(steps[step])}, {table.place(row)}"

    def recording(key: str | None, rows: Any, where: Any, **known: Any) -> Recording:
        times = None if index is None else index[: rows.shape[1]]
        return array_recording(
            key, rows, options, where, index=times, is_timed=index is not None, **known
        )

    def cases() -> Iterator[Recording]:
        for row, case in enumerate(values[:, np.newaxis]):
            where = partial(lambda row, _, step: place(row, step), row)
            whose = None if subject is None else table.cell(subject, row)
            yield recording(
                names[row] or str(row),
                without_padding(case),
                where,
                label=classes[row],
                subject=whose,
            )

    size = f"{counted(table.length, 'case' if is_cases else 'channel')} in rows"
    summary = [f"{size}, {counted(len(steps), 'step')}"]
    summary += [f"label from column {table.title(at)}" for at in labels]
    summary += [f"names from column {table.title(at)}" for at in ids] + table.notes + notes
    if is_cases:
        return Contents(summary, cases(), bool(ids))
    channels = tuple(names) if ids else default_names(len(values))
    return Contents(summary, [recording(None, values, place, channels=channels)])


def _has_class_first(numbers: dict[int, Numbers]) -> bool:
    if 0 not in numbers or 1 not in numbers:
        return False
    return is_whole(numbers[0].values) and not is_whole(numbers[1].values)


def _names_rows(table: Table, position: int, numbers: dict[int, Numbers]) -> bool:
    name = table.names[position]
    return position not in numbers or is_named(name, "case key") or (not name and any(table.names))


def _classes(table: Table, position: int, numbers: dict[int, Numbers]) -> list[object]:
    if position in numbers and not table.names[position]:  # early files write class 1 as 1.0e+00
        check_numbers(table, position, numbers[position])
        return [f"{value:.15g}" for value in numbers[position].values]
    codes, names = keys_of(table, position)
    return [names[code] for code in codes]
