"""What the images of a data set show, and the fixed map from their values to pixels."""

import io
import zlib
from dataclasses import dataclass
from math import isfinite, sqrt
from typing import Any

import numpy as np
from PIL import Image

from tsvista._runtime.arrays import Array
from tsvista._runtime.checks import check_choice, check_count
from tsvista.images.batch import Batch, as_batch
from tsvista.images.gramian import gaf
from tsvista.images.markov import mtf
from tsvista.images.recurrence import recurrence_plot
from tsvista.series.values.bins import bin_edges, check_bins

PLANES = {
    "gasf": ("gasf",),
    "gadf": ("gadf",),
    "mtf": ("mtf",),
    "rp": ("rp",),
    "rgb": ("gasf", "gadf", "mtf"),
}
BLACK = {"gasf": -1, "gadf": -1, "mtf": 0, "rp": 0}
"""The value of pixel 0. Pixel 255 is always 1."""
LARGEST_DEFAULT_SIZE = 224
MAX_VALUES_PER_IMAGE = 2**26


@dataclass(frozen=True)
class Recipe:
    """How one recording or window becomes one image."""

    kind: str = "gasf"
    size: int | None = None
    n_bins: int = 8
    data_range: tuple[float, float] | None = None
    dimension: int = 1
    time_delay: int = 1
    percentage: float | None = None

    def __post_init__(self) -> None:
        check_choice("the kind", self.kind, PLANES)
        check_bins(self.n_bins)
        check_count("the size", 1 if self.size is None else self.size)
        check_count("the dimension", self.dimension)
        check_count("the delay", self.time_delay)
        if self.kind != "rp" and (self.dimension, self.time_delay, self.percentage) != (1, 1, None):
            raise ValueError("a dimension, a delay and a percentage are for kind='rp'")
        if self.percentage is not None and not 0 <= self.percentage <= 100:
            raise ValueError(f"the percentage must be from 0 to 100, not {self.percentage}")
        if self.data_range is not None:
            low, high = self.data_range
            if not (low < high and isfinite(high - low)):
                raise ValueError(f"the range must rise, and not run from {low} to {high}")

    @property
    def planes(self) -> tuple[str, ...]:
        return PLANES[self.kind]

    @property
    def min_length(self) -> int:
        return (self.dimension - 1) * self.time_delay + 1

    def values(self, series: Any) -> Array:
        """The images of several series, as float32 (cases, channels, planes, size, size)."""
        batch = as_batch(series, absolute=self.data_range is not None)
        planes = [self._plane(batch, plane)[:, :, np.newaxis] for plane in self.planes]
        return np.concatenate(planes, axis=2) if len(planes) > 1 else planes[0]

    def pngs(self, values: Array) -> list[bytes]:
        """Each case's values as a file, with its channels side by side."""
        black = np.array([BLACK[plane] for plane in self.planes], np.float32).reshape(-1, 1, 1)
        scale = 255 / (1 - black)
        levels = values * scale
        levels += 0.5 - black * scale
        n_cases, _, n_planes, size, _ = values.shape
        pixels = levels.astype(np.uint8).transpose(0, 2, 3, 1, 4)
        return [_png(planes) for planes in pixels.reshape(n_cases, n_planes, size, -1)]

    def _plane(self, batch: Batch, plane: str) -> Array:
        if plane == "rp":
            return self._recurrence(batch)
        if plane == "mtf":
            fixed = (
                self.data_range
                and bin_edges(np.array([self.data_range]), self.n_bins, "uniform")[0]
            )
            return mtf(batch, self.size, n_bins=self.n_bins, bin_edges=fixed, dtype=np.float32)
        method: Any = "summation" if plane == "gasf" else "difference"
        return gaf(batch, self.size, method=method, data_range=self.data_range, dtype=np.float32)

    def _recurrence(self, batch: Batch) -> Array:
        options: dict[str, Any] = {"dimension": self.dimension, "time_delay": self.time_delay}
        if self.percentage is not None:
            options |= {"threshold": "point", "percentage": self.percentage}
            return recurrence_plot(batch, self.size, dtype=np.float32, **options)
        distances = recurrence_plot(batch, self.size, **options)
        if self.data_range is None:
            largest = distances.max(axis=(-2, -1), keepdims=True)
            distances /= np.where(largest > 0, largest, 1)
        else:
            distances /= (self.data_range[1] - self.data_range[0]) * sqrt(self.dimension)
        return np.minimum(distances, 1).astype(np.float32)


def _png(planes: Array) -> bytes:
    bands = [Image.fromarray(plane) for plane in planes]
    picture, file = Image.merge("RGB", bands) if len(bands) > 1 else bands[0], io.BytesIO()
    # A search for repeats beyond plain runs takes far longer, and finds few in these images.
    picture.save(file, "PNG", compress_type=zlib.Z_RLE)
    return file.getvalue()
