"""What a reader should know before believing a finding."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from tsvista._runtime.arrays import Array
from tsvista.features.describing import Records, records_of

_CLOSELY = 0.8
_FEW_TIES = 0.01


def driven_by_ties(table: pd.DataFrame, names: Iterable[str], ties: pd.DataFrame) -> list[str]:
    """A sentence on those features that follow their channel's column of the set `ties`."""
    records = records_of(table)
    driven: dict[str, float] = {}
    shares = {it.channel: ties[name] for name, it in records_of(ties).columns.items()}
    for name in dict.fromkeys(names):
        column = records.columns.get(name)
        for channel in () if column is None else (column.channel, column.partner):
            share = shares.get(str(channel))
            if share is not None and share.max() > _FEW_TIES and share.nunique() > 2:
                rho = np.corrcoef(table[name].rank(), share.rank())[0, 1]
                driven |= {name: rho} if abs(rho) > _CLOSELY else {}
    return [_on_ties(records, driven)] if driven else []


def following_length(groups: Array, lengths: Array, what: str) -> list[str]:
    """A sentence, if the groups explain most of how the series' lengths vary."""
    logs = pd.Series(np.log(lengths))
    if (
        max(lengths) <= 1.2 * min(lengths)
        or logs.groupby(groups).transform("mean").var() < 0.4 * logs.var()
    ):
        return []
    return [
        f"The {what} follow the series' lengths ({min(lengths):,} to {max(lengths):,} steps), and "
        "many features change with the length. Cut the series to one length to rule that out."
    ]


def _on_ties(records: Records, driven: dict[str, float]) -> str:
    name, rho = next(iter(driven.items()))
    others = f", and so do {len(driven) - 1} more of those named here" * (len(driven) > 1)
    return (
        f"Ties drive the feature “{records.words(name)}”: it follows the share of equal "
        f"neighbouring samples (ρ = {rho:.2f}){others}. That may measure the recorder and not the "
        "signal; run again with --ties break to see."
    )
