"""Features as the work of a job: cutting a file into parts, and joining their outcomes."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from tsvista._runtime.arrays import Floats
from tsvista.features.blocks import Running, computed, series_blocks
from tsvista.features.columns import STATISTICS
from tsvista.features.options import FeatureOptions
from tsvista.features.plan import Plan, least_window, min_length, plan_for
from tsvista.features.rolling import checked_cut, window_ends, window_rows
from tsvista.io.cases import Case
from tsvista.jobs.engine.checkpoint import Outcome
from tsvista.jobs.engine.tasks import Work
from tsvista.series.cleaning import cleaned
from tsvista.series.collection import matched
from tsvista.series.devices.device import StoredSeries
from tsvista.series.expectation import Expectation
from tsvista.series.series import Series
from tsvista.series.times import rate_of
from tsvista.series.windows import Cut, Windows

NANOSECONDS_PER_PART = 400_000_000
_MOST_VALUES_PER_PART = 2**21
_NANOSECONDS_AROUND_A_ROW = 50_000


class Part(NamedTuple):
    """Some cases, or some windows of one; and of those, all units or a share of them."""

    cases: range
    cut: Cut | None = None
    share: range | None = None


class FinishedRows(NamedTuple):
    """Rows of features, and for each what identifies it."""

    values: Floats
    keys: dict[str, Any]
    """`case`, `label`, `split`, `subject`, `first_step`, `last_step` and, for windows, `end`."""


@dataclass(frozen=True)
class FeatureWork(Work):
    options: FeatureOptions
    windows: Windows | None
    expected: Expectation | None = None
    """For rows that are to be compared with each other, or with a model's."""
    is_given: bool = False
    """Whether that is a model's, and not merely what most files have."""

    def check_channels(self, case: Case) -> None:
        if not self.is_given:
            super().check_channels(case)

    @cached_property
    def plan(self) -> Plan:
        return plan_for(self.options, self.channels)

    def __getstate__(self) -> dict[str, Any]:
        """The plan has a record for each column, which would travel with every task."""
        return {name: it for name, it in vars(self).items() if name != "plan"}

    def parts(self, cases: Sequence[Case]) -> list[Part]:
        parts, first, load = [], 0, 0.0
        for at, case in enumerate(cases):
            series = self._series(case)
            if (is_mixed := len(_by_rate(series)) > 1) and self.plan.n_pairs:
                raise series.unequal_rates(", or pairs='none' to measure each alone")  # type: ignore[attr-defined]
            if self.windows is not None:
                cut = checked_cut(
                    series,
                    self.windows,
                    self.options,
                    may_be_short=len(cases) > 1 and case.is_segment,
                )
                width = cut.width  # a pass over all windows
                span = max(width, int(np.diff(cut.starts).max(initial=0)))
                for piece in cut.pieces(max(1, int(1 / self._load(width, span)))):
                    part = Part(range(at, at + 1), piece)
                    parts += [part] if is_mixed else self._shared_out(part, width)
                continue
            _ = case.label  # refuses one that changes
            if is_mixed:
                parts += [Part(range(first, at))] * (first < at) + [Part(range(at, at + 1))]
                first, load = at + 1, 0
                continue
            if self.options.missing != "separate":
                cleaned(series, min_length=min_length(self.options), case=case.name)
            load += self._load(series.length, series.length)
            if load >= 1 or at == len(cases) - 1:
                parts += self._shared_out(Part(range(first, at + 1)), series.length)
                first, load = at + 1, 0
        return parts

    def do(self, cases: Sequence[Case], part: Part) -> Outcome:
        chosen, running = [cases[at] for at in part.cases], Running(share=part.share)
        series = list(map(self._series, chosen))
        first, cut = series[0], part.cut
        facts: dict[str, Any] = {
            "rate": None if _by_rate(first)[1:] else rate_of(first, self.options.rate)
        }
        values, constant = self._measured(chosen, series, cut, running)
        if cut is None:
            spans = [0] * len(chosen), [case.data.length - 1 for case in chosen]
            facts |= {
                "n_steps": sum(spans[1]) + len(chosen),
                "n_dropped": sum(it.n_dropped for it in chosen),
            }
        else:
            chosen, spans = (
                chosen * len(cut.starts),
                (cut.starts.tolist(), (cut.stops - 1).tolist()),
            )
            facts |= {"ends": _kept(window_ends(first, cut)), "n_mixed": cut.n_mixed}
        labels = cut.labels if cut and cut.labels is not None else [it.label for it in chosen]
        keys = {
            "case": [case.name for case in chosen],
            "label": [label if label is None else str(label) for label in labels],
            "split": [case.side for case in chosen],
            "subject": [case.data.subject for case in chosen],
            "first_step": spans[0],
            "last_step": spans[1],
        }
        is_last = part.share is None or part.share.stop >= self._n_units
        facts |= {
            "keys": keys,
            "shape": values.shape,
            "constant": constant,
            "is_last_share": is_last,
            "is_raw": part.share is not None,
        }
        return Outcome(facts, values.astype("<f8").tobytes())

    def rows(self, outcomes: Iterable[Outcome]) -> Iterator[FinishedRows]:
        """The rows of one file's outcomes."""
        shares = []
        depth = 1 if self.options.surrogates is None else 1 + len(STATISTICS)
        for facts, payload in outcomes:
            shares.append(np.frombuffer(payload, "<f8").reshape(facts["shape"]))
            if facts["is_last_share"] and facts["shape"][0]:
                values = (
                    self.plan.finished(np.hstack(shares), depth) if facts["is_raw"] else shares[0]
                )
                ends = {"end": _restored(*facts["ends"])} if "ends" in facts else {}
                yield FinishedRows(values, facts["keys"] | ends)
            shares = [] if facts["is_last_share"] else shares

    def _measured(
        self, cases: list[Case], series: list[Series], cut: Cut | None, running: Running
    ) -> tuple[Floats, list[tuple[str, str]]]:
        """The rows, and the case and name of each constant channel."""
        first = series[0]
        if len(groups := _by_rate(first)) > 1:
            columns = pd.concat([self._at_own_rate(it, first, cut) for it in groups], axis=1)
            return columns[self.plan.columns].to_numpy(), []
        if cut is not None:
            values, channels = window_rows(first, cut, self.plan, running)
            return values, [(cases[0].name, channel) for channel in channels]
        blocks = series_blocks(enumerate(series), self.plan)
        values, found = computed(len(cases), blocks, self.plan, running)
        return values, [(cases[place].name, channel) for place, channel in found]

    def _at_own_rate(self, series: Series, fastest: Series, cut: Cut | None) -> pd.DataFrame:
        """The columns of some slower channels, over the same stretches of time."""
        plan = plan_for(self.options, series.channels)
        cut, scale = (
            cut or Cut(np.array([0]), np.array([fastest.length])),
            series.length / fastest.length,
        )
        if (width := round(cut.width * scale)) < least_window(self.options):
            raise ValueError(
                f"the window holds {width} step(s) of {series.channels[0]!r}; pass a longer window="
            )
        starts = np.rint(cut.starts * scale).astype(np.intp).clip(0, series.length - width)
        rows, _ = window_rows(series, Cut(starts, starts + width), plan, Running())
        return pd.DataFrame(rows, columns=plan.columns)

    @cached_property
    def _n_units(self) -> int:
        return sum(len(segment.units) for segment in self.plan.segments)

    def _series(self, case: Case) -> Series:
        if self.expected is not None:
            return self.expected.met_by(case.data, case.name)
        return matched(case.data, self.channels, case.name)

    def _load(self, length: int, span: int) -> float:
        """The share of a part that one row takes up, by its time or by the values that it reads."""
        time = (self.plan.nanoseconds(length) + _NANOSECONDS_AROUND_A_ROW) / NANOSECONDS_PER_PART
        return max(
            time, (span * len(self.channels) + len(self.plan.features)) / _MOST_VALUES_PER_PART
        )

    def _shared_out(self, part: Part, length: int) -> list[Part]:
        """Cut a part by channel and pair, if one row of this length is more than a part's work."""
        size = max(1, int(self._n_units * NANOSECONDS_PER_PART / self.plan.nanoseconds(length)))
        tests_pooled_values = self.options.pool and self.options.surrogates is not None
        if size >= self._n_units or tests_pooled_values:
            return [part]
        return [part._replace(share=range(at, at + size)) for at in range(0, self._n_units, size)]


def _by_rate(series: Series) -> Sequence[Series]:
    return series.by_rate() if isinstance(series, StoredSeries) else [series]


def _kept(times: pd.Index) -> tuple[str, list[Any]]:
    """Times in the types of JSON: the name of their own type, and their values."""
    if times.dtype.kind in "mM":
        return str(times.dtype), times.asi8.tolist()
    is_plain = times.dtype.kind in "iuf"
    return (str(times.dtype), times.tolist()) if is_plain else ("object", list(map(str, times)))


def _restored(kind: str, values: list[Any]) -> pd.Index:
    return pd.Index(values, dtype=kind)
