"""JSON: a list of records, perhaps inside an object; a record on each line; or lists by name."""

import json
from typing import Any

import pandas as pd

from tsvista._runtime.wording import listed
from tsvista.io.contents import Contents
from tsvista.io.options import ReadOptions
from tsvista.io.tables.layouts import table_contents
from tsvista.io.unpacking import File, lines_of, refusing_damage
from tsvista.series.frames import frame_table


def read(file: File, options: ReadOptions) -> Contents:
    with refusing_damage("JSON"):
        try:
            document = json.loads(file.text)
        except json.JSONDecodeError as error:
            if error.msg != "Extra data":
                raise
            document = [json.loads(line) for line in lines_of(file.text) if line.strip()]
    tables = dict(_tables(document, ""))
    if not tables:
        raise ValueError("it is JSON, but holds neither a list of records nor lists of one length")
    if options.sheet not in (None, *tables) or (options.sheet is None and len(tables) > 1):
        raise ValueError(f"it holds several lists; sheet= can be {listed(list(tables), 20)}")
    rows = tables[str(options.sheet)] if options.sheet is not None else tables.popitem()[1]
    with refusing_damage("a table"):
        is_records = isinstance(rows, list) and isinstance(rows[0], dict)
        table = frame_table(pd.json_normalize(rows) if is_records else pd.DataFrame(rows))
    table.place_in_file = lambda row: f"record {row + 1}"
    return table_contents(table, file, options)


def _tables(value: Any, name: str) -> list[tuple[str, Any]]:
    if isinstance(value, list):
        return [(name, value)] * (len(value) > 1)
    if not isinstance(value, dict):
        return []
    lists = {key: it for key, it in value.items() if isinstance(it, list) and len(it) > 1}
    are_columns = not any(isinstance(it[0], list | dict) for it in lists.values())
    if are_columns and len({len(it) for it in lists.values()}) == 1:
        return [(name, lists)]
    inner = (_tables(it, f"{name}.{key}" if name else key) for key, it in value.items())
    return [table for tables in inner for table in tables]
