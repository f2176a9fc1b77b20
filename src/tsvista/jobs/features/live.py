"""Rows of features from a pipe, each as soon as its window is complete."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import pandas as pd

from tsvista.features.stream import LiveWindows
from tsvista.io.pipes import followed
from tsvista.io.sources import STANDARD_INPUT, Source
from tsvista.jobs.engine.file_job import JobOptions
from tsvista.jobs.features.tables import Study
from tsvista.series.devices.device import seconds_index
from tsvista.series.expectation import Expectation
from tsvista.series.series import Series


def live_tables(
    sources: list[Source], study: Study, running: JobOptions, expected: Expectation | None = None
) -> list[Source] | Iterator[pd.DataFrame]:
    """The rows that each chunk completes; or sources for a job, if this is no live pipe."""
    if study.windows is None or [it.path for it in sources] != [STANDARD_INPUT] or running.client:
        return sources
    study, rate = study.resolved(), study.reading.rate
    assert study.windows is not None
    live = LiveWindows(replace(study.windows, rate=rate), study.features, running.n_jobs)
    met: Callable[[Series], Series] = (lambda it: it) if expected is None else expected.met_by
    chunks = followed(
        sources[0], study.reading, lambda it: live.has_a_window(met(it)), running.tell
    )
    if isinstance(chunks, Source):
        return [chunks]

    def tables() -> Iterator[pd.DataFrame]:
        for at, case in enumerate(chunks):
            if not at:
                running.tell(case.summary + "; and following it")
            if len(rows := live.push(met(case.data))):
                is_counted = rate and not case.data.is_timed
                ends = seconds_index(rows.index.to_numpy(), rate or 1) if is_counted else rows.index
                if not at and ends.dtype.kind == "M" and not case.data.index.is_normalized:
                    ends = ends.map(str) if ends.is_normalized else ends  # midnight is no bare date
                keys = pd.DataFrame({"case": case.name, "end": ends})
                table = pd.concat([keys, rows.reset_index(drop=True)], axis=1)
                table.attrs = rows.attrs
                yield table

    return tables()
