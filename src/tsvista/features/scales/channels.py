"""The measures of one channel, in its own unit."""

from itertools import product

import numpy as np

from tsvista._runtime.arrays import Floats
from tsvista.features.meanings import Meaning
from tsvista.features.profile.views import standardised
from tsvista.features.scales.filters import DIFFERENCES, PATTERNS, filtered
from tsvista.features.scales.pooling import BY_QUARTER, OCTILES, by_quarter, octiles

_LARGEST = np.finfo(float).max
_POOLS = OCTILES | BY_QUARTER
_FAMILIES = {"min": "extremes", "max": "extremes"} | dict.fromkeys(BY_QUARTER, "quarters")


def _meanings() -> dict[str, Meaning]:
    found = {}
    for scale, name, pool in product(DIFFERENCES.scales, DIFFERENCES.taps, _POOLS):
        text = _POOLS[pool].format(f"{name} over {{scale}}")
        family = _FAMILIES.get(pool, "quantiles")
        found[f"{name}{scale}_{pool}"] = Meaning(text, scale, name, family)
    for scale, name, pool in product(PATTERNS.scales, PATTERNS.taps, OCTILES):
        turns = "-".join("up" if letter == "u" else "down" for letter in name)
        text = OCTILES[pool].format(f"strength of the pattern {turns}, with {{scale}} for each")
        family = _FAMILIES.get(pool, "patterns")
        found[f"{name}{scale}_{pool}"] = Meaning(text, scale, "pattern", family)
    return found


MEANINGS = _meanings()


def of_channels(rows: Floats, origins: Floats) -> Floats:
    """The columns of `MEANINGS` for each row. Those of a scale that does not fit are 0."""
    standard = standardised(rows)
    spreads, medians, exponents = standard.units.T[:, :, np.newaxis]
    centred = standard.values * spreads  # in a unit that is a power of two: whole numbers stay so
    table = np.zeros((len(rows), len(MEANINGS)))
    split = len(DIFFERENCES.scales) * len(DIFFERENCES.taps) * len(_POOLS)
    differences = table[:, :split].reshape(len(rows), len(DIFFERENCES.scales), -1, len(_POOLS))
    patterns = table[:, split:].reshape(len(rows), len(PATTERNS.scales), -1, len(OCTILES))
    for at, values in enumerate(filtered(centred, PATTERNS)):
        patterns[:, at] = octiles(values)
    for at, values in enumerate(filtered(centred, DIFFERENCES)):
        differences[:, at, :, len(OCTILES) :] = by_quarter(values)
        differences[:, at, :, : len(OCTILES)] = octiles(values)
    levels = differences[:, : at + 1, 0]
    levels += medians[:, np.newaxis]
    with np.errstate(over="ignore"):  # a difference of two doubles may be too large for one
        table *= np.ldexp(0.5, exponents.astype(int))
        table *= 2
    levels += origins[:, np.newaxis, np.newaxis]
    return table.clip(-_LARGEST, _LARGEST, out=table)
