"""Features as the work of a job: cutting a file into parts, and joining their outcomes."""

import io
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from tsvista._runtime.arrays import Floats
from tsvista.features.blocks import Running, fill, series_blocks
from tsvista.features.options import FeatureOptions
from tsvista.features.plan import Plan
from tsvista.features.rolling import checked_starts, window_ends, window_rows
from tsvista.io.reading import Case
from tsvista.jobs.engine.checkpoint import Outcome
from tsvista.jobs.engine.dispatch import Work
from tsvista.series.cleaning import cleaned
from tsvista.series.collection import matched
from tsvista.series.series import Series

STEPS_PER_PART = 200_000
_LEAST_STEPS_PER_UNIT = 32


class Part(NamedTuple):
    """Some cases, or some windows of one; and of those, all features or a share of them."""

    cases: range
    starts: range | None = None
    share: range | None = None


class FinishedRows(NamedTuple):
    """Finished rows, with what identifies each."""

    names: list[str]
    labels: list[str | None]
    ends: pd.DataFrame | None
    values: Floats


@dataclass(frozen=True)
class FeatureWork(Work):
    options: FeatureOptions
    channels: tuple[str, ...]
    window: int | None
    step: int

    @cached_property
    def plan(self) -> Plan:
        return Plan(self.options, self.channels)

    def parts(self, cases: Sequence[Case]) -> list[Part]:
        parts, first, cost = [], 0, 0
        for at, case in enumerate(cases):
            series = self._series(case)
            if self.window is not None:
                starts = checked_starts(series, self.window, self.step, self.options)
                size = max(1, STEPS_PER_PART // self._cost(self.window))
                for start in range(0, len(starts), size):
                    parts += self._shared_out(
                        Part(range(at, at + 1), starts[start : start + size]), self.window
                    )
                continue
            cleaned(series, min_length=self.plan.feature_set.min_length, case=case.name)
            cost += self._cost(series.length)
            if cost >= STEPS_PER_PART or at == len(cases) - 1:
                whole = Part(range(first, at + 1))
                parts += self._shared_out(whole, series.length)
                first, cost = at + 1, 0
        return parts

    def do(self, cases: Sequence[Case], part: Part) -> Outcome:
        plan = self.plan if part.share is None else self.plan.share(part.share)
        chosen = [cases[at] for at in part.cases]
        facts: dict[str, Any] = {
            "names": [case.name for case in chosen],
            "labels": [None if case.label is None else str(case.label) for case in chosen],
            "is_last_share": part.share is None or part.share.stop >= self._n_units,
        }
        if self.window is None or part.starts is None:
            values = np.empty((len(chosen), len(plan.columns)))
            found = fill(
                values, series_blocks(enumerate(map(self._series, chosen)), plan), plan, Running()
            )
            constant, ends = [(chosen[place].name, channel) for place, channel in found], b""
        else:
            series = self._series(chosen[0])
            values, channels = window_rows(series, self.window, part.starts, plan, Running())
            constant = [(chosen[0].name, channel) for channel in channels]
            times = window_ends(series, self.window, part.starts).to_flat_index()
            times = times.map(str) if times.dtype == object else times
            facts["time_type"] = str(times.dtype)
            ends = pd.DataFrame({"end": times}).to_parquet()
        facts |= {"shape": values.shape, "constant": constant}
        return Outcome(facts, values.astype("<f8").tobytes() + ends)

    def rows(self, outcomes: Iterable[Outcome]) -> Iterator[FinishedRows]:
        """The rows of one file's outcomes."""
        shares = []
        for facts, payload in outcomes:
            n_rows, n_columns = facts["shape"]
            shares.append(
                np.frombuffer(payload, "<f8", n_rows * n_columns).reshape(n_rows, n_columns)
            )
            if facts["is_last_share"]:
                rest = payload[shares[-1].nbytes :]
                ends, repeats = (pd.read_parquet(io.BytesIO(rest)), n_rows) if rest else (None, 1)
                yield FinishedRows(
                    facts["names"] * repeats,
                    facts["labels"] * repeats,
                    ends,
                    self.plan.joined(shares),
                )
                shares = []

    @property
    def _n_units(self) -> int:
        return len(self.channels) + len(self.plan.pairs)

    def _series(self, case: Case) -> Series:
        return matched(case.data, self.channels, case.name)

    def _cost(self, length: int) -> int:
        return max(length, _LEAST_STEPS_PER_UNIT) * self._n_units * self.options.n_versions

    def _shared_out(self, part: Part, length: int) -> list[Part]:
        """Cut a part by channel and pair, if one row of this length is more than a part's work."""
        size = max(1, STEPS_PER_PART * self._n_units // self._cost(length))
        tests_pooled_values = self.options.pool and self.options.surrogates is not None
        if size >= self._n_units or tests_pooled_values:
            return [part]
        return [part._replace(share=range(at, at + size)) for at in range(0, self._n_units, size)]
