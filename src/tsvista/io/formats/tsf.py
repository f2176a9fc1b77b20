"""The .tsf files of the Monash forecasting archive: attributes, then values, between colons."""

from collections.abc import Iterator

from tsvista.io.contents import Contents
from tsvista.io.options import ReadOptions
from tsvista.io.text.directives import case_on_line, cases_contents, sections
from tsvista.io.unpacking import File
from tsvista.series.tables.recordings import Recording


def read(file: File, options: ReadOptions) -> Contents:
    header, lines = sections(file.text)
    kinds = [it.split()[-1].lower() for it in header if it.lower().startswith("@attribute")]

    def recordings() -> Iterator[Recording]:
        for number, (line, text) in enumerate(lines):
            *attributes, values = text.split(":")
            if len(attributes) != len(kinds):
                raise ValueError(f"line {line} has {len(attributes)} attributes, not {len(kinds)}")
            name = "/".join(
                it for it, kind in zip(attributes, kinds, strict=True) if kind == "string"
            )
            yield case_on_line(name or str(number), {"ch0": values.split(",")}, line, options)

    return cases_contents(len(lines), recordings(), are_named="string" in kinds)
