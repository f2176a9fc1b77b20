"""Frequency bands, and filtering."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any, TypeAlias

from tsvista._runtime.arrays import Floats, frozen

NamedBands: TypeAlias = tuple[tuple[str, tuple[float, float]], ...]

EEG_BANDS = {
    "delta": (0.5, 4),
    "theta": (4, 8),
    "alpha": (8, 13),
    "beta": (13, 30),
    "gamma": (30, 45),
}
_ORDER = 4


def checked_bands(bands: Any) -> NamedBands:
    """Each band's name, and its edges in Hz."""
    given = EEG_BANDS if isinstance(bands, str) and bands == "eeg" else bands
    found = tuple(given.items()) if isinstance(given, Mapping) else given
    try:
        checked = tuple((name, (float(low), float(high))) for name, (low, high) in found)
    except (TypeError, ValueError):
        checked = ()
    if not checked or not all(isinstance(name, str) and 0 <= a < b for name, (a, b) in checked):
        raise ValueError(
            f"bands= is 'eeg', or edges in Hz such as {{'alpha': (8, 13)}}; not {bands!r}"
        )
    if not all(name and "__" not in f"_{name}_" for name, _ in checked):
        raise ValueError("a band's name must not be empty, or begin, end or part with underscores")
    return checked


def band_passed(rows: Floats, band: tuple[float, float], rate: float | None) -> Floats:
    """A Butterworth filter of order 4, run forwards and backwards. It sees these rows alone."""
    from scipy.signal import sosfiltfilt

    if rate is None:
        raise ValueError("bands= needs to know how many samples make a second; pass rate=")
    if band[1] >= rate / 2:
        raise ValueError(
            f"the band up to {band[1]:g} Hz needs a rate above {2 * band[1]:g} Hz, not {rate:g}; "
            "choose lower bands="
        )
    padding = min(rows.shape[1] - 1, int(3 * rate / (band[0] or band[1])))
    # A constant is taken off first, so that a flat channel stays exactly flat.
    # The ends are mirrored: turning them over, as SciPy would, makes slow bands ring.
    return frozen(sosfiltfilt(_sections(band, rate), rows - rows[:, :1], -1, "even", padding))


@lru_cache(maxsize=64)
def _sections(band: tuple[float, float], rate: float) -> Floats:
    from scipy.signal import butter

    edges, kind = (band, "bandpass") if band[0] else (band[1], "lowpass")
    return butter(_ORDER, edges, kind, output="sos", fs=rate)
