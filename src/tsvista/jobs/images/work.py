"""Images as the work of a job: cutting a file into parts, and drawing one part."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from tsvista._runtime.arrays import Array
from tsvista._runtime.choices import Missing, Transform
from tsvista.io.reading import Case
from tsvista.jobs.engine.checkpoint import Outcome
from tsvista.jobs.engine.dispatch import Work
from tsvista.jobs.images.recipe import Recipe
from tsvista.jobs.images.windows import Cutting, time_texts
from tsvista.series.cleaning import all_finite, cleaned
from tsvista.series.collection import matched
from tsvista.series.series import Series

VALUES_PER_PART = 2**21
_LEAST_VALUES_PER_IMAGE = 2**10


class Piece(NamedTuple):
    """Some windows of one case, or with no windows the case itself."""

    case: int
    starts: range


class Entry(NamedTuple):
    """What the manifest says of one image, or of a window that has none."""

    label: str | None
    split: str | None
    case: str
    first_step: int
    last_step: int
    start: str
    end: str
    skipped: str | None


@dataclass(frozen=True)
class ImageWork(Work):
    """An outcome's facts are its entries and the bytes of each image; its payload is the images."""

    recipe: Recipe
    cutting: Cutting
    channels: tuple[str, ...]
    format: str
    missing: Missing
    transform: Transform
    """These two apply within each window, so that nothing reaches one from outside it."""

    @property
    def image_shape(self) -> tuple[int, int, int]:
        assert self.recipe.size is not None
        return len(self.channels) * len(self.recipe.planes), self.recipe.size, self.recipe.size

    def parts(self, cases: Sequence[Case]) -> list[list[Piece]]:
        parts: list[list[Piece]] = []
        room, pixels = 0, max(int(np.prod(self.image_shape)), _LEAST_VALUES_PER_IMAGE)
        for at, case in enumerate(cases):
            starts = self.cutting.starts(case.data.length)
            cost = pixels + (self.cutting.window or case.data.length) * len(self.channels)
            while starts:
                if room < cost:
                    parts.append([])
                    room = VALUES_PER_PART
                count = min(max(room // cost, 1), len(starts))
                parts[-1].append(Piece(at, starts[:count]))
                starts, room = starts[count:], room - count * cost
        return parts

    def do(self, cases: Sequence[Case], part: list[Piece]) -> Outcome:
        found = [pair for at, starts in part for pair in self._windows(cases[at], starts)]
        kept = [values for entry, values in found if entry.skipped is None]
        files: list[bytes] = []
        if kept:
            images = self.recipe.values(kept)
            files = self.recipe.pngs(images) if self.format == "png" else _rows(images)
        facts = {"entries": [entry for entry, _ in found], "sizes": list(map(len, files))}
        return Outcome(facts, b"".join(files))

    def _windows(self, case: Case, starts: range) -> Iterator[tuple[Entry, Any]]:
        """Each window's entry, and its values unless it is skipped."""
        series = matched(case.data, self.channels, case.name)
        width = min(self.cutting.window or series.length, series.length)
        cuts = self.cutting.cuts(series)
        firsts, lasts = (
            time_texts(series, [at + shift for at in starts]) for shift in (0, width - 1)
        )
        for start, first, last in zip(starts, firsts, lasts, strict=True):
            steps = slice(start, start + width)
            side = self.cutting.side(cuts, start, steps.stop) if cuts else None
            label, is_mixed = _label(case.label, steps)
            values, reason = None, None
            if width < (self.cutting.window or 0):
                reason = "the recording is shorter than the window"
            elif cuts and side is None:
                reason = "it crosses the split" + (" or its gap" if self.cutting.gap else "")
            elif is_mixed:
                reason = "its label changes"
            else:
                values, reason = self._values(series, steps, case.name)
            yield Entry(label, side, case.name, start, steps.stop - 1, first, last, reason), values

    def _values(self, series: Series, steps: slice, case: str) -> tuple[Any, str | None]:
        window = Series(series.values[:, steps], series.channels, series.origins)
        shortest = self.recipe.min_length
        if self.cutting.window is None:
            window = cleaned(series, min_length=shortest, case=case)
        elif (has_gaps := not all_finite(window.values)) or self.transform:
            if has_gaps and self.missing == "error":
                return None, "a value is missing"
            try:
                window = cleaned(
                    window, missing=self.missing, transform=self.transform, min_length=shortest
                )
            except ValueError as error:
                return None, str(error)
        return window.values if self.recipe.data_range is None else window.levels, None


def _label(label: Any, steps: slice) -> tuple[str | None, bool]:
    """A window's label, and whether it has several. A case may have one for each step."""
    if isinstance(label, np.ndarray):
        if (label[steps] != label[steps.start]).any():
            return None, True
        label = label[steps.start]
    return None if label is None else str(label), False


def _rows(images: Array) -> list[bytes]:
    return [image.tobytes() for image in images.astype("<f4", copy=False)]
