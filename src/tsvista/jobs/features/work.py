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
from tsvista.features.rolling import checked_cut, window_ends, window_rows
from tsvista.io.cases import Case
from tsvista.jobs.engine.checkpoint import Outcome
from tsvista.jobs.engine.tasks import Work
from tsvista.series.cleaning import cleaned
from tsvista.series.collection import matched
from tsvista.series.series import Series
from tsvista.series.windows import Cut, Windows

STEPS_PER_PART = 200_000
_LEAST_STEPS_PER_UNIT = 32


class Part(NamedTuple):
    """Some cases, or some windows of one; and of those, all features or a share of them."""

    cases: range
    cut: Cut | None = None
    share: range | None = None


class FinishedRows(NamedTuple):
    """Finished rows, with what identifies each."""

    names: list[str]
    labels: list[str | None]
    sides: list[str | None]
    ends: pd.DataFrame | None
    values: Floats


@dataclass(frozen=True)
class FeatureWork(Work):
    options: FeatureOptions
    windows: Windows | None

    @cached_property
    def plan(self) -> Plan:
        return Plan(self.options, self.channels)

    def parts(self, cases: Sequence[Case]) -> list[Part]:
        parts, first, cost = [], 0, 0
        for at, case in enumerate(cases):
            series = self._series(case)
            if self.windows is not None:
                cut = checked_cut(series, self.windows, self.options)
                for piece in cut.pieces(max(1, STEPS_PER_PART // self._cost(cut.width))):
                    parts += self._shared_out(Part(range(at, at + 1), piece), cut.width)
                continue
            _ = case.label  # refuses one that changes
            if self.options.missing != "separate":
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
        cut = part.cut
        repeats = 1 if cut is None else len(cut.starts)
        labels = (
            cut.labels if cut and cut.labels is not None else [it.label for it in chosen] * repeats
        )
        facts: dict[str, Any] = {
            "names": [case.name for case in chosen],
            "labels": [None if label is None else str(label) for label in labels],
            "sides": [case.side for case in chosen],
            "is_last_share": part.share is None or part.share.stop >= self._n_units,
            "n_steps": sum(case.data.length for case in chosen),
            "n_dropped": sum(case.n_dropped for case in chosen),
            "n_mixed": cut.n_mixed if cut else 0,
        }
        if cut is None:
            values = np.empty((len(chosen), len(plan.columns)))
            found = fill(
                values, series_blocks(enumerate(map(self._series, chosen)), plan), plan, Running()
            )
            constant, ends = [(chosen[place].name, channel) for place, channel in found], b""
        else:
            series = self._series(chosen[0])
            values, channels = window_rows(series, cut, plan, Running())
            constant = [(chosen[0].name, channel) for channel in channels]
            times = window_ends(series, cut).to_flat_index()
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
                    facts["labels"],
                    facts["sides"] * repeats,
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
