"""The report on which features differ between groups."""

from functools import partial

import numpy as np
import pandas as pd

from tsvista._runtime.arrays import Array
from tsvista._runtime.wording import counted
from tsvista.features.columns import Column
from tsvista.features.describing import describe, records_of
from tsvista.features.views import pair_matrix
from tsvista.learn.groups.comparing import compared
from tsvista.learn.groups.units import Units
from tsvista.plot import differences, style
from tsvista.reports.cases import Data
from tsvista.reports.cautions import driven_by_ties, following_length
from tsvista.reports.page import Page

FILES = ("comparison.csv", "subjects.csv")
NO_SUBJECTS = (
    "Each recording was taken to be of a different subject. If some share one, name it with "
    "--subject or --subject-pattern, or the p-values are too small."
)
_RATE = 0.05
_MOST_LEADING = 5
_MOST_MATRICES = 4
_MOST_LOOKED_AT = 3000
_COPY = 0.8
_TESTS = {
    (False, False): "Mann and Whitney's test. The effect is Cliff's delta, from −1 to 1",
    (
        False,
        True,
    ): "Wilcoxon's signed-rank test. The effect is the rank-biserial correlation, from −1 to 1",
    (True, False): "Kruskal and Wallis's test. The effect is epsilon squared, from 0 to 1",
    (True, True): "Friedman's test. The effect is Kendall's W, from 0 to 1",
}


def page(units: Units, data: Data, watches_ties: bool) -> tuple[Page, str]:
    """The report, and its finding in one line. The set `ties` may be there just for a caution."""
    whole = pd.DataFrame(units.values, columns=data.plan.columns)
    whole.attrs = data.plan.attrs(data.expected.rate)
    is_ties = np.array([it.set == "ties" for it in data.plan.features])
    table = whole.loc[:, ~(is_ties & watches_ties)]
    found = compared(units._replace(values=table.to_numpy()), table.columns)
    sure = found[found["q"] <= _RATE]
    leading = _distinct(table, sure.index)
    headline = (
        f"{len(sure):,} of {len(found):,} features differ between the {len(units.names)} groups, "
        f"at a false discovery rate of {_RATE:.0%}"
    )
    sizes = [
        f"{name} ({count:,})"
        for name, count in zip(units.names, np.bincount(units.groups), strict=True)
    ]
    unit = "subject" if "subject" in data.keys else "recording"
    report = Page(
        "What differs between the groups", f"The groups, and their {unit}s: {', '.join(sizes)}."
    )
    report.facts(
        {
            "features that differ": len(sure),
            "features tested": len(found),
            f"{unit}s": int(units.subjects.max()) + 1,
        }
    )
    report.text(_verdict(units, len(sure), len(leading)))
    labels = data.keys["label"].to_numpy()
    cautions = following_length(labels, data.lengths, "labels")
    cautions += driven_by_ties(table, leading, whole.loc[:, is_ties])
    if unit != "subject":
        cautions.append(NO_SUBJECTS)
    for caution in cautions:
        report.caution(caution)
    if leading:
        report.section("The clearest differences")
        report.text(
            "Most features count lines of sight: picture each sample as a pole of its height, from "
            "whose top some other poles can be seen. For valleys, the series is turned over."
        )
    for name in leading:
        _feature(report, units, data, table, found.loc[name])
    _pairs(report, table, found, units.names)
    _method(report, units, unit, found, table)
    meanings = describe(table)["meaning"]
    report.attach("comparison.csv", found.join(meanings))
    keys = pd.DataFrame({unit: units.whose, "label": units.names[units.groups]})
    report.attach("subjects.csv", pd.concat([keys, table], axis=1))
    return report, headline


def _verdict(units: Units, n_sure: int, n_leading: int) -> str:
    if n_sure:
        return (
            f"About {_RATE:.0%} of the features that are said to differ may do so by chance. Many "
            f"are near copies of each other, so below are the clearest {n_leading} that are not."
        )
    fewest = np.bincount(units.groups).min()
    return "No feature differs by more than chance would give among so many tests." + (
        f" With only {fewest} in a group, even a large difference can go unproven: choose fewer "
        "features beforehand, with --set."
    ) * bool(fewest < 12)


def _distinct(table: pd.DataFrame, names: pd.Index) -> list[str]:
    """The first few features whose ranks follow none of those before them."""
    ranks = table[names[:_MOST_LOOKED_AT]].rank()
    ranks = ((ranks - ranks.mean()) / ranks.std(ddof=0)).fillna(0)
    chosen: list[str] = []
    while ranks.shape[1] and len(chosen) < _MOST_LEADING:
        chosen.append(ranks.columns[0])
        likeness = abs(ranks.to_numpy()[:, 0] @ ranks.to_numpy()) / len(ranks)
        ranks = ranks.loc[:, (likeness < _COPY) & (ranks.columns != chosen[-1])]
    return chosen


def _feature(report: Page, units: Units, data: Data, table: pd.DataFrame, row: pd.Series) -> None:
    records, values = records_of(table), table[row.name].to_numpy()
    words, column = records.words(row.name), records.columns[row.name]
    report.subsection(words if ": " in words else words[0].upper() + words[1:])
    order = f"Higher in {row['highest']} than in {row['lowest']}"
    if len(units.names) > 2:
        order = f"Highest in {row['highest']} and lowest in {row['lowest']}"
    report.text(
        f"{order}. The effect is {row['effect']:.2f} (95% interval {row['low']:.2f} to "
        f"{row['high']:.2f}), with p = {row['p']:.2g} and q = {row['q']:.2g}."
    )
    size = (4.4, 0.8 + 0.5 * len(units.names))
    report.plot(
        lambda ax: differences.distributions(ax, units, values),
        f"The column {row.name}, with each group's median and quartiles.",
        size,
    )
    if column.is_pooled:
        return
    rows = _typical_rows(units, data, column, values)
    channels = [column.channel, column.partner] if column.partner else [column.channel]
    cases = [data.series(it, channels) for it in rows]
    if any(it is not None for it in cases):
        named = "; ".join(
            f"{name}: {data.title(it)}" for name, it in zip(units.names[:4], rows, strict=False)
        )
        sees_size = column.measure.startswith(("level", "amplitude", "slope", "bend"))
        partner = f" {column.partner} is in grey." * bool(column.partner)
        report.plot(
            lambda ax: differences.typical(ax, cases, units.names, data.expected.rate, sees_size),
            f"A typical series of each group ({named}{'; …' * (len(rows) > 4)})"
            + f"{'' if sees_size else ', each on a scale of its own'}.{partner}",
            size,
        )


def _typical_rows(units: Units, data: Data, column: Column, values: Array) -> list[int]:
    """For each group, the row nearest to its median."""
    own = pd.Series(data.values[:, data.plan.columns.get_loc(column.name)])
    medians = pd.Series(values).groupby(units.names[units.groups]).median()
    distances = (own - data.keys["label"].map(medians)).abs().fillna(np.inf)
    return distances.groupby(data.keys["label"]).idxmin()[units.names].tolist()


def _pairs(report: Page, table: pd.DataFrame, found: pd.DataFrame, groups: Array) -> None:
    """Those pair features that the most pairs differ in, and that cover the most pairs."""
    records, is_signed = records_of(table), len(groups) == 2
    stems = pd.Series(
        {name: it.stem for name, it in records.features.items() if it.partner}, dtype=object
    )
    is_sure = found["q"] <= _RATE
    counts = is_sure[stems.index].groupby(stems).agg(["sum", "size"])
    counts = counts[(counts["size"] > 1) & (counts["sum"] > 0)]
    chosen = counts.sort_values(["size", "sum"], ascending=False).index[:_MOST_MATRICES]
    if len(chosen):
        report.section("Pairs of channels")
        key = f"Red is higher in {groups[1]}, and blue in {groups[0]}. " * is_signed
        report.text(f"{key}Dots mark the pairs that differ. Grey pairs were not measured.")
    effects, marks = found["effect"][table.columns], is_sure[table.columns].astype(float)
    effects.attrs = marks.attrs = table.attrs
    for stem in chosen:
        matrix, is_marked = pair_matrix(effects, stem), pair_matrix(marks, stem).abs() > 0
        words = records.columns[stems.index[stems == stem][0]].words(records.rate)
        shown = matrix if is_signed else matrix.abs()
        report.plot(
            partial(differences.effects, matrix=shown, is_sure=is_marked, is_signed=is_signed),
            f"{words[0].upper()}{words[1:]}.",
            (4.4, 3.9) if len(matrix) <= 16 else style.SQUARE,
        )


def _method(
    report: Page, units: Units, unit: str, found: pd.DataFrame, table: pd.DataFrame
) -> None:
    report.section("How it was tested")
    sign = f", and is positive where {units.names[-1]} is higher" * (len(units.names) == 2)
    design = f"The same {unit}s are in several groups, so the tests are paired. " * units.is_paired
    report.text(
        f"All rows of a {unit} in a group count as one: their median. {design}Each feature had "
        f"{_TESTS[len(units.names) > 2, units.is_paired]}{sign}. The value q is the share of false "
        "findings to expect among all that are at least as clear (Benjamini and Hochberg)."
    )
    if units.n_left_out:
        why = "are in just one group" if units.is_paired else "also count in another group"
        report.text(f"Left out, since they {why}: {counted(units.n_left_out, unit)}.")
    first = found.head(10).drop(columns="lowest").rename(index=records_of(table).words)
    report.table(first, "The ten smallest p-values. comparison.csv has every feature.")
