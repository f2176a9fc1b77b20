"""Reading a table's columns back into records: the one place where a name is taken apart."""

import json
import os
import re
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple

import pandas as pd

from tsvista.features.columns import POOLED, STATISTICS, Column
from tsvista.features.meanings import Meaning
from tsvista.features.options import FEATURE_SETS
from tsvista.features.sets.choosing import measures_in

_SEPARATOR = "__"


class Records(NamedTuple):
    """The feature columns of a table by name, and its rate if that is known."""

    columns: dict[Any, Column]
    rate: float | None

    @property
    def features(self) -> dict[Any, Column]:
        """Those that are no statistics of a test."""
        return {name: it for name, it in self.columns.items() if it.statistic is None}

    def words(self, name: Any) -> str:
        """A column's channels and meaning, or just its name if it is no feature of ours."""
        column = self.columns.get(name)
        if column is None or not column.set:
            return str(name)
        is_alone = column.channel == "ch0" and all(
            it.channel == "ch0" for it in self.columns.values()
        )
        return f"{column.subject}: " * (not is_alone) + column.words(self.rate)


def describe(table: Any) -> pd.DataFrame:
    """What each column of a feature table means.

    Parameters
    ----------
    table
        A table or a row of features, or the path of a saved table. Tables in memory and in Parquet
        carry their records. From CSV or JSON only the names are left, which tell no rate, and not
        which graph or options a set was given.

    Returns
    -------
    pandas.DataFrame
        A row for each column that is a feature, with its `channel` and any `partner`, its `set` and
        `measure`, whether a pair's order is all the same (`symmetric`), its `meaning` in plain
        words, its time scale in `steps` and in `seconds`, and any `band` and `statistic`.

    Examples
    --------
    >>> import tsvista as tv
    >>> features = tv.feature_vector({"Fz": [3, 1, 2, 4] * 9}, "irreversibility", rate=250)
    >>> print(tv.describe(features).loc["Fz__irreversibility_4", "meaning"])
    difference between the series and itself run backwards, in means over 16 ms
    """
    columns, rate = records_of(_saved(table) if isinstance(table, str | os.PathLike) else table)
    rows = [
        (
            it.channel,
            it.partner,
            it.set,
            it.measure,
            it.is_pooled or it.meaning.swap is None or _is_symmetric(it),
            it.words(rate),
            it.meaning.scale,
            it.meaning.scale / rate if it.meaning.scale and rate else None,
            it.band,
            it.statistic,
        )
        for it in columns.values()
    ]
    fields = "channel partner set measure symmetric meaning steps seconds band statistic".split()  # noqa: SIM905
    frame = pd.DataFrame(rows, pd.Index(list(columns), name="column"), fields)
    return frame.astype({"steps": "Int64", "seconds": float, "symmetric": bool})


def records_of(table: Any) -> Records:
    """The records of a table, of a row of features, or of mere names."""
    names = table.index if isinstance(table, pd.Series) else getattr(table, "columns", table)
    return _records(tuple(names), getattr(table, "attrs", {}).get("tsvista"))


@lru_cache(maxsize=4)
def _records(names: tuple[Any, ...], recipe: str | None) -> Records:
    known = json.loads(recipe) if recipe else {}
    texts = [name for name in names if isinstance(name, str) and _SEPARATOR in name.strip("_")]
    split = {name: _split(name, known.get("channels", ())) for name in texts}
    stems = {stem for _, stem, _ in split.values()}
    sets = [measures_in(it) for it in known["sets"]] if known else _likely_sets(stems)
    found = {stem: _column_of(stem, sets, known.get("bands")) for stem in stems}
    columns = {}
    for name, (ends, stem, statistic) in split.items():
        column = found[stem]
        if len(ends) > 1 and column.set and column.meaning.swap is None:  # one channel, oddly named
            ends = [_SEPARATOR.join(ends)]
        partner = _SEPARATOR.join(ends[1:]) if ends[1:] else None
        columns[name] = column._replace(channel=ends[0], partner=partner, statistic=statistic)
    return Records(columns, known.get("rate"))


def _split(name: str, channels: Sequence[str]) -> tuple[list[str], str, str | None]:
    """A name's channels, its stem, and any statistic."""
    rest, _, stem = name.rpartition(_SEPARATOR)
    statistic = None
    if stem in STATISTICS and _SEPARATOR in rest and rest not in channels:
        statistic, (rest, _, stem) = stem, rest.rpartition(_SEPARATOR)
    if rest in channels or rest == POOLED:
        return [rest], stem, statistic
    cuts = (at.start() for at in re.finditer(f"(?={_SEPARATOR})", rest))
    pairs = ([rest[:at], rest[at + 2 :]] for at in cuts)
    return (
        next((it for it in pairs if all(end in channels for end in it)), rest.split(_SEPARATOR)),
        stem,
        statistic,
    )


def _column_of(
    stem: str, sets: list[tuple[str, dict[str, Meaning]]], bands: list[str] | None
) -> Column:
    """The column that a stem stands for. Without a list of bands, any first word may be one."""
    band_of = {stem: None} | {
        stem.removeprefix(f"{band}_"): band
        for band in ([stem.partition("_")[0]] if bands is None else bands)
        if stem.startswith(f"{band}_") and band not in FEATURE_SETS
    }
    for rest, band in band_of.items():
        for name, measures in sets:
            if rest in measures and (band is not None or not bands):
                return Column("", None, name, rest, measures[rest], band)
        for name in {name for name, _ in sets if rest.startswith(name)}:
            number, _, measure = rest.removeprefix(name).partition("_")
            alike = [it[measure] for other, it in sets if other == name and measure in it]
            if alike and (number.isdecimal() or not number):
                meaning = alike[min(int(number or 1), len(alike) - 1)]
                return Column("", None, name + number, measure, meaning, band, carries_set=True)
    return Column("", None, "", stem, Meaning(stem.replace("_", " "), None))


def _likely_sets(stems: Iterable[str]) -> list[tuple[str, dict[str, Meaning]]]:
    """All sets, those first that have the most of these measures."""
    return sorted(_default_sets(), key=lambda it: -len(it[1].keys() & set(stems)))


@cache
def _default_sets() -> list[tuple[str, dict[str, Meaning]]]:
    others = [
        ("mhvg", {"path_sources": 2}),
        ("topology", {"graph": "nvg"}),
        ("motifs", {"graph": "nvg"}),
    ]
    others += [("motifs", {"size": size, "graph": "nvg"}) for size in (3, 5, 6)]
    others += [("irreversibility", {"scales": range(2, 257)})]
    found = {name: measures_in({"name": name, "options": {}})[1] for name in FEATURE_SETS}
    for name, options in others:  # the measures that only other options give
        found[name] = measures_in({"name": name, "options": options})[1] | found[name]
    return list(found.items())


def _is_symmetric(column: Column) -> bool:
    return column.meaning.swap == "equal" and column.meaning.mirror in (None, column.measure)


def _saved(path: Any) -> pd.DataFrame:
    from tsvista.io.write.tables import table_format

    kind = table_format(path)
    if kind == "parquet":
        from pyarrow.parquet import read_schema

        schema = read_schema(path)
        frame = pd.DataFrame(columns=schema.names)
        frame.attrs = json.loads((schema.metadata or {}).get(b"PANDAS_ATTRS", b"{}"))
        return frame
    return (
        pd.read_json(path)
        if kind == "json"
        else pd.read_csv(path, sep="\t" if kind == "tsv" else ",", nrows=0)
    )
