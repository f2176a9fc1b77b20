"""Cutting cases into epochs, each a case of its own."""

import warnings
from dataclasses import replace

from tsvista.io.cases import Case
from tsvista.io.options import ReadOptions
from tsvista.series.cleaning import cleaned
from tsvista.series.windows import NONE_LABELLED, Windows, is_covered


def epochs_of(cases: list[Case], windows: Windows, options: ReadOptions) -> list[Case]:
    """Each is named by its recording and its first step, and cleaned from its own values alone."""
    epochs, n_mixed, n_gappy = [], 0, 0
    for case in cases:
        cut = windows.cut(case.data, may_be_short=case.is_segment)
        n_mixed += cut.n_mixed
        for at, steps in enumerate(map(slice, cut.starts, cut.stops)):
            series = replace(case.data.at(steps), subject=case.data.subject or case.name)
            series = series if cut.labels is None else replace(series, label=cut.labels[at])
            if options.missing not in ("keep", "separate"):
                if not is_covered(series.values, options.missing, windows.min_coverage, 2):
                    n_gappy += 1
                    continue
                series = cleaned(series, missing=options.missing, transform=options.transform)  # type: ignore[arg-type]
            epochs.append(replace(case, name=f"{case.name}/{steps.start}", data=series))
    skipped = [f"{n_mixed:,} epoch(s) that have no one label throughout"] * bool(n_mixed)
    skipped += [f"{n_gappy:,} epoch(s) that have too many gaps"] * bool(n_gappy)
    note = f"skipped {' and '.join(skipped)}" if skipped else "each stretch is too short"
    if not epochs:
        raise ValueError(
            NONE_LABELLED if n_mixed else f"no epoch is left: {note}; pass a shorter window="
        )
    if skipped:
        warnings.warn(note, stacklevel=4)
    return epochs
