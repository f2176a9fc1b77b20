"""The measures of a pair of channels, each less its median and over its spread."""

from itertools import product

import numpy as np

from tsvista._runtime.arrays import Floats, Ints
from tsvista.features.meanings import Meaning, Swap
from tsvista.features.profile.views import standardised
from tsvista.features.scales.filters import DIFFERENCES, OCTAVES, filtered
from tsvista.features.scales.pooling import OCTILES, octiles

_BANK = DIFFERENCES._replace(scales=OCTAVES)
_FILTERS = tuple(_BANK.taps)[:-1]  # a sweep needs the next filter too
_JOINTS = {
    "together": "{} of the two channels' sum over {{scale}}",
    "apart": "{} of the first channel less the second over {{scale}}",
    "sweep": "turning of the two channels' {}s round each other over {{scale}}",
}


def _meanings() -> dict[str, Meaning]:
    found = {}
    for scale, joint, name, pool in product(OCTAVES, _JOINTS, _FILTERS, OCTILES):
        text = OCTILES[pool].format(_JOINTS[joint].format(name))
        swap: Swap = "negated" if pool == "median" else "neither"
        found[f"{joint}_{name}{scale}_{pool}"] = Meaning(
            text, scale, joint, "pairs", "equal" if joint == "together" else swap
        )
    return found


MEANINGS = _meanings()


def of_pairs(rows: Floats, pairs: Ints) -> Floats:
    """The columns of `MEANINGS` for each pair of rows. Those of a scale that does not fit are 0."""
    standard = standardised(rows).values
    table = np.zeros((len(pairs), len(OCTAVES), len(_JOINTS), len(_FILTERS), len(OCTILES)))
    for at, filters in enumerate(filtered(standard, _BANK)):
        first, second = filters[pairs.T]
        a, b = first[:, :-1], second[:, :-1]
        for joint, values in enumerate([a + b, a - b, a * second[:, 1:] - b * first[:, 1:]]):
            table[:, at, joint] = octiles(values)
    return table.reshape(len(pairs), -1)
