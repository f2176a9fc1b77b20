"""The rows of labelled files, held on disk, as training and comparing need them."""

import re
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from tsvista._runtime.arrays import Floats, Ints
from tsvista.features.plan import Plan
from tsvista.io.options import ReadOptions
from tsvista.io.sources import Source
from tsvista.jobs.engine.file_job import FileJob, JobOptions
from tsvista.jobs.features.examples import example
from tsvista.jobs.features.tables import Study, feature_job
from tsvista.series.expectation import Expectation
from tsvista.series.series import Series

_KEYS = ("case", "label", "split", "subject", "first_step", "last_step", "end")
_BIDS = r"(?:^|[/_])(sub-[0-9A-Za-z]+)"


@dataclass(frozen=True)
class Labelled:
    keys: pd.DataFrame
    values: Floats
    plan: Plan
    expected: Expectation
    sources: Sequence[Source]
    reading: ReadOptions
    has_windows: bool

    @property
    def lengths(self) -> Ints:
        return (self.keys["last_step"] - self.keys["first_step"] + 1).to_numpy()

    def title(self, row: int) -> str:
        """A row's case, and for a window where it ends."""
        keys = self.keys.iloc[row]
        end = keys.get("end")
        end = f"{end:.8g}" if isinstance(end, float) else end
        return keys["case"] + f", up to {end}" * self.has_windows

    def series(self, row: int, channels: Sequence[str] = ()) -> Series | None:
        keys = self.keys.iloc[row]
        steps = (
            slice(keys["first_step"], keys["last_step"] + 1) if self.has_windows else slice(None)
        )
        return example(self.sources, self.reading, keys["case"], steps, channels)


@contextmanager
def labelled_rows(
    sources: list[Source],
    study: Study,
    output: Path,
    running: JobOptions,
    subject_pattern: str | None,
) -> Iterator[tuple[FileJob, Labelled | None]]:
    """The job, and its rows. There are none if any file failed, since that could bias the rest."""
    pattern = _compiled(subject_pattern)
    with feature_job(sources, study, output, running, "alike") as rows:
        if rows.work is None or rows.job.faults:
            yield rows.job, None
            return
        if "label" not in rows.notes["filled"]:
            raise ValueError(
                "nothing is labelled: put each class in a folder of its own, name a column with "
                "label=, or label windows with annotations="
            )
        plan, kept, n_rows = rows.work.plan, [], 0
        with tempfile.TemporaryFile(dir=output.parent) as file:
            for frame in rows.frames(_KEYS):
                keys, values = frame.iloc[:, : -len(plan.columns)], frame[plan.columns].to_numpy()
                is_kept = (keys["label"] != "").to_numpy() & ~np.isnan(values).all(axis=1)
                kept.append(keys[is_kept])
                n_rows += len(keys)
                file.write(np.ascontiguousarray(values[is_kept]).data)
            file.flush()
            keys = pd.concat(kept, ignore_index=True)
            if pattern or study.reading.subject is None:
                keys = _with_subjects(keys, pattern)
            if len(keys) < n_rows:
                running.tell(f"left out {n_rows - len(keys):,} row(s) without a label or values")
            if len(keys) < 4:
                raise ValueError(f"there are {len(keys)} labelled case(s), which is too few")
            values = np.asarray(np.memmap(file, float, "r", shape=(len(keys), len(plan.columns))))
            assert rows.work.expected is not None
            found = keys, values, plan, rows.work.expected, sources, study.reading
            yield rows.job, Labelled(*found, study.windows is not None)


def _compiled(pattern: str | None) -> re.Pattern[str] | None:
    try:
        return None if pattern is None else re.compile(pattern)
    except re.error as error:
        raise ValueError(f"subject_pattern= is no regular expression: {error}") from None


def _with_subjects(keys: pd.DataFrame, pattern: re.Pattern[str] | None) -> pd.DataFrame:
    """From the cases' names: by the pattern or its first group, or else as BIDS writes them."""
    names = keys["case"].unique()
    found = {name: re.search(pattern or _BIDS, name) for name in names}
    subjects = {name: match[min(match.re.groups, 1)] for name, match in found.items() if match}
    if pattern and (lost := [name for name in names if name not in subjects]):
        raise ValueError(f"subject_pattern= finds no subject in the name {lost[0]!r}")
    if not subjects:
        return keys
    return keys.assign(subject=keys["case"].map(subjects).fillna(keys.get("subject", "")))
