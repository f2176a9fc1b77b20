"""Tables in which time runs along the rows: a case in each, as in the UCR archive, or a channel."""

import re
from collections.abc import Iterator

import numpy as np

from tsvista._runtime.wording import counted
from tsvista.io.contents import Contents, Recording, Table
from tsvista.io.formats.archives import without_padding
from tsvista.io.keys import keys_of
from tsvista.io.number_cells import Numbers, numbers_in
from tsvista.io.options import ReadOptions
from tsvista.io.roles import check_numbers, is_case_name, is_label_name
from tsvista.series.forms import with_gaps
from tsvista.series.numbers import to_floats
from tsvista.series.series import default_names
from tsvista.series.time_columns import is_whole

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
        "pass --rows cases or --rows time"
    )


def wide_contents(table: Table, options: ReadOptions) -> Contents:
    """Read each row as a case, or with `rows="channels"` as a channel of one series."""
    is_cases = options.rows != "channels"
    labels = table.find(filter(None, [options.label]), "--label")
    ids = table.find(options.id or filter(None, [options.channel]), "--id")
    taken = {*labels, *ids, *table.find(options.exclude, "--exclude")}
    free = [at for at in range(len(table.names)) if at not in taken]
    numbers, notes = numbers_in(table, free, options)
    if is_cases and not labels:
        labels = [at for at in free if is_label_name(table.names[at])][:1]
        is_first = 0 not in numbers or options.rows is None or _has_class_first(numbers)
        labels = labels or [0] * (not any(table.names) and 0 in free and is_first)
    if not ids:
        ids = [at for at in free[:1] if at not in labels and _names_rows(table, at, numbers)]
    steps = table.find(options.columns, "--columns") or [
        at for at in numbers if at not in labels and at not in ids
    ]
    if not steps:
        raise ValueError("its rows are not rows of numbers")
    among = [] if options.columns else [at for at in free if steps[0] < at < steps[-1]]
    for at in sorted({*steps, *among} - {*labels}):
        if at not in numbers:
            raise ValueError(f"column {table.title(at)} holds no numbers; --exclude it")
        check_numbers(table, at, numbers[at])
    if not numbers.keys() >= set(steps):
        raise ValueError("--columns must not name the labels")
    columns = [numbers[at].values for at in steps]
    if any(column.dtype.itemsize < 8 for column in columns):
        columns = [to_floats(column, "")[0] for column in columns]
    values = np.stack(columns, axis=1, dtype=np.float64)

    keys = [keys_of(table, at) for at in ids]
    names = ["/".join(str(it.names[it.codes[row]]) for it in keys) for row in range(table.length)]
    if ids and len(set(names)) < len(names):
        raise ValueError(f"column {table.title(ids[0])} gives several rows one name; --exclude it")
    classes = _classes(table, labels[0], numbers) if labels else [None] * table.length

    def place(row: int, step: int) -> str:
        return f"column {table.title(steps[step])}, {table.place(row)}"

    def cases() -> Iterator[Recording]:
        for row, case in enumerate(values):
            series = with_gaps(without_padding(case[np.newaxis]), time_axis=-1)
            key = names[row] or str(row)
            yield Recording(key, classes[row], series, lambda _, step, row=row: place(row, step))  # type: ignore[misc]

    size = f"{counted(table.length, 'case' if is_cases else 'channel')} in rows"
    summary = [f"{size}, {counted(len(steps), 'step')}"]
    summary += [f"label from column {table.title(at)}" for at in labels]
    summary += [f"names from column {table.title(at)}" for at in ids] + table.notes + notes
    if is_cases:
        return Contents(summary, cases(), bool(ids))
    channels = dict(zip(names if ids else default_names(len(values)), values, strict=True))
    return Contents(summary, [Recording(None, None, with_gaps(channels), place)])


def _has_class_first(numbers: dict[int, Numbers]) -> bool:
    if 0 not in numbers or 1 not in numbers:
        return False
    return is_whole(numbers[0].values) and not is_whole(numbers[1].values)


def _names_rows(table: Table, position: int, numbers: dict[int, Numbers]) -> bool:
    name = table.names[position]
    return position not in numbers or is_case_name(name) or (not name and any(table.names))


def _classes(table: Table, position: int, numbers: dict[int, Numbers]) -> list[object]:
    if position in numbers and not table.names[position]:  # early files write class 1 as 1.0e+00
        check_numbers(table, position, numbers[position])
        return [f"{value:.15g}" for value in numbers[position].values]
    codes, names = keys_of(table, position)
    return [names[code] for code in codes]
