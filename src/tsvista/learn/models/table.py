"""The table that the estimators learn from: the sets `profile` and `scales`, side by side."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from tsvista._runtime.arrays import Floats, Ints, frozen
from tsvista.features.meanings import Meaning
from tsvista.features.options import FeatureOptions
from tsvista.features.plan import plan_for
from tsvista.features.profile.views import standardised
from tsvista.features.sets import profile, scales
from tsvista.learn.visibility import VisibilityFeatures
from tsvista.series.series import Series

_SETS = {"profile": profile.meaning, "scales": scales.meaning}


class Columns(NamedTuple):
    """For each column of the table."""

    channels: list[str]
    """A pair's two names are joined as in a column's name."""
    meanings: list[Meaning]


@dataclass(frozen=True)
class FeatureTable:
    """Rows are computed when they are asked for, so many cases never need all their floats."""

    cases: Floats | list[Series]
    channels: tuple[str, ...]
    """Those of the columns. The cases' own are matched to them."""
    amplitude: bool
    pairs: Any
    n_jobs: int | None

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.cases), len(self.columns.meanings)

    @cached_property
    def columns(self) -> Columns:
        found = Columns([], [])
        for name, meaning in _SETS.items():
            options = FeatureOptions(name, pairs=self.pairs, amplitude=self.amplitude)
            plan = plan_for(options, self.channels)
            own = list(map(meaning, plan.feature_set.channel_columns))
            joint = [meaning(it.removeprefix("{a}__{b}__")) for it in plan.feature_set.pair_columns]
            pairs = [(f"{self.channels[a]}__{self.channels[b]}", joint) for a, b in plan.pairs]
            for channel, meanings in [(channel, own) for channel in self.channels] + pairs:
                found.channels.extend([channel] * len(meanings))
                found.meanings.extend(meanings)
        return found

    def __getitem__(self, rows: Ints, /) -> Floats:
        cases = (
            [self.cases[at] for at in rows] if isinstance(self.cases, list) else self.cases[rows]
        )
        levelled = cases if self.amplitude else _without_amplitude(cases)
        return np.hstack([self._of(cases, "profile", self.amplitude), self._of(levelled, "scales")])

    def _of(self, cases: Any, feature_set: str, amplitude: bool = True) -> Floats:
        count = len(self.channels)
        sample = Series(np.zeros((count, 1)), self.channels, (0,) * count)
        features = VisibilityFeatures(
            feature_set, pairs=self.pairs, amplitude=amplitude, n_jobs=self.n_jobs
        )
        return features.set_output(transform="default").fit([sample]).transform(cases)


def _without_amplitude(cases: Floats | list[Series]) -> Floats | list[Series]:
    if not isinstance(cases, list):
        return standardised(cases.reshape(-1, cases.shape[2])).values.reshape(cases.shape)
    return [
        replace(
            case, values=frozen(standardised(case.values).values), origins=(0,) * len(case.origins)
        )
        for case in cases
    ]
