"""Delimited and aligned text."""

import re

from tsvista.io.contents import Contents
from tsvista.io.options import ReadOptions
from tsvista.io.tables.layouts import table_contents
from tsvista.io.text.delimited import text_table
from tsvista.io.unpacking import File


def read(file: File, options: ReadOptions) -> Contents:
    if options.lines is None and re.match(rb"\s*<[?!a-z][^>]*>\s*<", file.text):
        raise ValueError("it is XML or HTML, which is not read; save the data as CSV or Parquet")
    with text_table(file.text, options) as table:
        return table_contents(table, file, options)
