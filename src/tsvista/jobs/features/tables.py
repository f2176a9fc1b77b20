"""Running a job of features, and gathering its rows into frames."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any, Literal

import numpy as np
import pandas as pd

from tsvista.features.options import FeatureOptions
from tsvista.features.plan import resolved
from tsvista.features.rolling import count_empty, warn_of_empty
from tsvista.graphs.scaling import warn_of_constant
from tsvista.io.options import ReadOptions
from tsvista.io.sources import Source
from tsvista.jobs.engine.file_job import FileJob, JobOptions, file_job
from tsvista.jobs.engine.tasks import Glimpse
from tsvista.jobs.features.work import FeatureWork, FinishedRows
from tsvista.series.cleaning import rows_left
from tsvista.series.expectation import Expectation
from tsvista.series.times import common_rate
from tsvista.series.windows import NONE_LABELLED, Windows

_CELLS_PER_FRAME = 1_000_000


@dataclass(frozen=True)
class Study:
    """All that decides how files become rows of features."""

    reading: ReadOptions
    features: FeatureOptions
    windows: Windows | None = None

    def resolved(self) -> "Study":
        """With each option that two parts share set in both, and the features' checked."""
        shared: dict[str, Any] = {
            name: getattr(self.reading, name) for name in ("missing", "transform")
        }
        coverage = self.windows.min_coverage if self.windows else 0
        rate = self.reading.resample or self.reading.rate
        features = resolved(replace(self.features, min_coverage=coverage, rate=rate, **shared))
        return replace(self, features=features)


@dataclass
class FeatureRows:
    """The rows of a job that has run."""

    job: FileJob
    work: FeatureWork | None
    """None if no file was finished."""

    @cached_property
    def notes(self) -> dict[str, Any]:
        """What the rows of all files have in common, found in one pass that also gives warnings."""
        totals: Counter[str] = Counter()
        constant: dict[str, None] = {}
        filled, time_types = set(), set()
        rates: dict[float | None, None] = {}
        for facts in (it for it in self.job.facts() if it["is_last_share"]):
            filled |= {
                key for key, values in facts["keys"].items() if any(it is not None for it in values)
            }
            time_types |= {facts["ends"][0]} if "ends" in facts else set()
            totals.update({it: facts.get(it, 0) for it in ("n_steps", "n_dropped", "n_mixed")})
            totals.update(n_rows=facts["shape"][0])
            rates[facts["rate"]] = None
            constant |= {f"channel {it!r} of case {case!r}": None for case, it in facts["constant"]}
        warn_of_constant(list(constant))
        if totals["n_dropped"] and totals["n_rows"] > 1:
            self.job.tell(
                f"in all, {rows_left(totals['n_steps'], totals['n_steps'] + totals['n_dropped'])}"
            )
        if not totals["n_rows"]:
            raise ValueError(NONE_LABELLED)
        if totals["n_mixed"]:
            self.job.tell(
                f"skipped {totals['n_mixed']:,} window(s) that have no one label throughout"
            )
        return {
            "filled": filled,
            "n_rows": totals["n_rows"],
            "are_times_alike": len(time_types) == 1,
            "rates": rates,
        }

    def frames(
        self, wanted: Sequence[str] = ("case", "label", "split", "subject", "end")
    ) -> Iterator[pd.DataFrame]:
        """The rows in the files' order, after those of the wanted keys that any row has."""
        assert self.work is not None
        plan, notes, n_empty = self.work.plan, self.notes, 0
        for some in _gathered(chain.from_iterable(map(self.work.rows, self.job.outcomes()))):
            keys: dict[str, Any] = {
                key: ["" if it is None else it for part in some for it in part.keys[key]]
                for key in wanted
                if key in notes["filled"]
            }
            if "end" in some[0].keys:
                ends = [
                    it.keys["end"] if notes["are_times_alike"] else it.keys["end"].astype(str)
                    for it in some
                ]
                keys["end"] = ends[0].append(ends[1:])
            values = np.concatenate([part.values for part in some])
            self.job.n_rows += len(values)
            n_empty += count_empty(values) if self.work.windows else 0
            frame = pd.concat(
                [pd.DataFrame(keys), pd.DataFrame(values, columns=plan.columns)], axis=1
            )
            frame.attrs = plan.attrs(common_rate(notes["rates"]))
            yield frame
        warn_of_empty(n_empty)


@contextmanager
def feature_job(
    sources: list[Source],
    study: Study,
    output: Path | None,
    running: JobOptions,
    expected: Expectation | Literal["alike"] | None = None,
) -> Iterator[FeatureRows]:
    """Compute the features of files, going on from any work that is kept beside `output`.

    Files must have the channels that most have and, if "alike", their rate and units too; or those
    that are `expected`.
    """
    reading, options, windows = study.reading, study.features, study.windows

    def work_for(seen: Glimpse) -> FeatureWork:
        wanted = (
            Expectation(seen.channels, seen.rate, seen.units) if expected == "alike" else expected
        )
        assert not isinstance(wanted, str)
        channels, is_given = (wanted or seen).channels, isinstance(expected, Expectation)
        work = FeatureWork(reading, windows is None, channels, options, windows, wanted, is_given)
        if (plan := work.plan).n_pairs > 1:
            running.tell(f"{plan.n_pairs:,} channel pairs, {len(plan.columns):,} columns")
        n_rows, length = (
            (1, seen.length)
            if windows is None
            else windows.roughly(seen.length, seen.rate or (wanted or seen).rate)
        )
        plan.announce(n_rows * seen.n_cases * len(sources), length, in_memory=False)
        return work

    with file_job(sources, reading, output, repr(study), running) as job:
        yield FeatureRows(job, job.run("Features", reading, windows is None, work_for))


def _gathered(rows: Iterable[FinishedRows]) -> Iterator[list[FinishedRows]]:
    some, cells = [], 0
    for part in rows:
        some.append(part)
        cells += part.values.size + 1000
        if cells >= _CELLS_PER_FRAME:
            yield some
            some, cells = [], 0
    if some:
        yield some
