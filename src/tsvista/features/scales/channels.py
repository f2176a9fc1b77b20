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


def _meanings() -> dict[str, Meaning]:
    found = {}
    for scale, name, pool in product(DIFFERENCES.scales, DIFFERENCES.taps, _POOLS):
        text = _POOLS[pool].format(f"{name} over {{scale}}")
        family = "quantiles" if pool in OCTILES else "quarters"
        found[f"{name}{scale}_{pool}"] = Meaning(text, scale, name, family)
    for scale, name, pool in product(PATTERNS.scales, PATTERNS.taps, OCTILES):
        turns = "-".join("up" if letter == "u" else "down" for letter in name)
        text = OCTILES[pool].format(f"strength of the pattern {turns}, at {{scale}} to each")
        found[f"{name}{scale}_{pool}"] = Meaning(text, scale, "pattern", "patterns")
    return found


MEANINGS = _meanings()


def of_channels(rows: Floats, origins: Floats) -> Floats:
    """The columns of `MEANINGS` for each row. Those of a scale that does not fit are 0."""
    standard = standardised(rows)
    spreads, medians, exponents = standard.units.T[:, :, np.newaxis, np.newaxis]
    centred = standard.values * spreads[:, 0]
    half_units = np.ldexp(0.5, exponents.astype(int))

    def in_units(pooled: Floats) -> Floats:
        with np.errstate(over="ignore"):  # a difference of two doubles may be too large for one
            return np.clip(2 * pooled * half_units, -_LARGEST, _LARGEST)

    table = np.zeros((len(rows), len(MEANINGS)))
    differences, patterns = np.split(table, [DIFFERENCES.size * len(_POOLS)], axis=1)
    differences = differences.reshape(len(rows), len(DIFFERENCES.scales), -1, len(_POOLS))
    patterns = patterns.reshape(len(rows), len(PATTERNS.scales), -1, len(OCTILES))
    for at, scale in enumerate(DIFFERENCES.scales_of(rows.shape[1])):
        values = filtered(centred, DIFFERENCES, scale)
        quarters = by_quarter(values)
        pooled = np.concatenate([octiles(values), quarters], axis=2)
        pooled[:, :1] += medians
        differences[:, at] = in_units(pooled)
        differences[:, at, 0] += origins[:, np.newaxis]
    for at, scale in enumerate(PATTERNS.scales_of(rows.shape[1])):
        patterns[:, at] = in_units(octiles(filtered(centred, PATTERNS, scale)))
    return table
