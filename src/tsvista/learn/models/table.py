"""The table that the estimators learn from."""

from dataclasses import dataclass

import numpy as np

from tsvista._runtime.arrays import Floats, Ints
from tsvista.features.blocks import Running
from tsvista.features.plan import Plan
from tsvista.features.table import rows_of
from tsvista.series.collection import Collection


@dataclass(frozen=True)
class FeatureTable:
    """Rows are computed when they are asked for, so many cases never need all their floats."""

    collection: Collection
    plan: Plan
    n_jobs: int | None

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.collection.cases), len(self.plan.features)

    @property
    def lengths(self) -> Ints:
        cases = self.collection.cases
        if isinstance(cases, list):
            return np.array([case.length for case in cases])
        return np.full(len(cases), cases.shape[2])

    def __getitem__(self, rows: Ints, /) -> Floats:
        cases = self.collection.cases
        some = [cases[at] for at in rows] if isinstance(cases, list) else cases[rows]
        return rows_of(
            Collection(rows.tolist(), self.plan.channels, some), self.plan, Running(self.n_jobs)
        )
