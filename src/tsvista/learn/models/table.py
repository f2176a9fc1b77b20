"""The table that the estimators learn from: the sets `profile` and `scales`, side by side."""

from dataclasses import dataclass, replace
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


class Column(NamedTuple):
    channel: str
    """A pair's two names are joined as in a column's name."""
    meaning: Meaning


class Features:
    """Both sets, for cases with these channels."""

    def __init__(
        self, channels: tuple[str, ...], amplitude: bool, pairs: Any, n_jobs: int | None
    ) -> None:
        sample = [Series(np.zeros((len(channels), 1)), channels, (0,) * len(channels))]
        shared = {"pairs": pairs, "n_jobs": n_jobs}
        self.profile = VisibilityFeatures("profile", amplitude=amplitude, **shared).fit(sample)
        self.scales = VisibilityFeatures("scales", **shared).fit(sample)
        self.channels, self.amplitude, self.pairs = channels, amplitude, pairs
        self.width = len(self.columns())

    def columns(self) -> list[Column]:
        found = []
        for name, meaning in _SETS.items():
            options = FeatureOptions(name, pairs=self.pairs, amplitude=self.amplitude)
            plan = plan_for(options, self.channels)
            own = list(map(meaning, plan.feature_set.channel_columns))
            joint = [meaning(it.removeprefix("{a}__{b}__")) for it in plan.feature_set.pair_columns]
            pairs = [f"{self.channels[a]}__{self.channels[b]}" for a, b in plan.pairs]
            found += [Column(channel, it) for channel in self.channels for it in own]
            found += [Column(pair, it) for pair in pairs for it in joint]
        return found

    def of(self, cases: Floats | list[Series]) -> Floats:
        levelled = cases if self.amplitude else _without_amplitude(cases)
        return np.hstack([self.profile.transform(cases), self.scales.transform(levelled)])


@dataclass(frozen=True)
class LazyTable:
    """Rows are computed when they are asked for, so many cases never need all their floats."""

    features: Features
    cases: Floats | list[Series]

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.cases), self.features.width

    def __getitem__(self, rows: Ints, /) -> Floats:
        cases = self.cases
        return self.features.of([cases[at] for at in rows] if isinstance(cases, list) else cases[rows])


def _without_amplitude(cases: Floats | list[Series]) -> Floats | list[Series]:
    if not isinstance(cases, list):
        return standardised(cases.reshape(-1, cases.shape[2])).values.reshape(cases.shape)
    return [
        replace(case, values=frozen(standardised(case.values).values), origins=(0,) * len(case.origins))
        for case in cases
    ]
