"""Images as the work of a job: cutting a file into parts, and drawing one part."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from tsvista._runtime.arrays import Array
from tsvista._runtime.choices import Missing, Transform
from tsvista.io.cases import Case
from tsvista.jobs.engine.checkpoint import Outcome
from tsvista.jobs.engine.tasks import Work
from tsvista.jobs.images.recipe import Recipe
from tsvista.jobs.images.windows import Cutting, time_texts
from tsvista.series.cleaning import all_finite, cleaned
from tsvista.series.collection import matched
from tsvista.series.series import Series, Spans
from tsvista.series.windows import Cut, is_covered

VALUES_PER_PART = 2**21
_LEAST_VALUES_PER_IMAGE = 2**10


class Piece(NamedTuple):
    """Some windows of one case, or with no windows the case itself."""

    case: int
    cut: Cut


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
            cut = self.cutting.bounds(case.data)
            cost = pixels + max(cut.width, int(np.diff(cut.starts).max(initial=0))) * len(
                self.channels
            )
            while len(cut.starts):
                if room < cost:
                    parts.append([])
                    room = VALUES_PER_PART
                count = min(max(room // cost, 1), len(cut.starts))
                parts[-1].append(Piece(at, Cut(cut.starts[:count], cut.stops[:count])))
                cut, room = Cut(cut.starts[count:], cut.stops[count:]), room - count * cost
        return parts

    def do(self, cases: Sequence[Case], part: list[Piece]) -> Outcome:
        found = [pair for at, cut in part for pair in self._windows(cases[at], cut)]
        kept = [values for entry, values in found if entry.skipped is None]
        files: list[bytes] = []
        if kept:
            images = self.recipe.values(kept)
            files = self.recipe.pngs(images) if self.format == "png" else _rows(images)
        facts: dict[str, Any] = {
            "entries": [entry for entry, _ in found],
            "sizes": list(map(len, files)),
        }
        if self.recipe.data_range is not None and kept:
            values, (low, high) = np.concatenate(kept, axis=1), self.recipe.data_range
            inside = np.count_nonzero((low <= values) & (values <= high), axis=1)
            facts["range"] = [values.shape[1], inside.tolist(), values.min(), values.max()]
        return Outcome(facts, b"".join(files))

    def _windows(self, case: Case, cut: Cut) -> Iterator[tuple[Entry, Any]]:
        """Each window's entry, and its values unless it is skipped."""
        series, windows = matched(case.data, self.channels, case.name), self.cutting.windows
        is_short = (
            windows is not None
            and cut.width == series.length
            and not len(windows.bounds(series).starts)
        )
        cuts, gap = self.cutting.cuts(series), self.cutting.gap_in(series)
        firsts, lasts = (
            time_texts(series, steps.tolist()) for steps in (cut.starts, cut.stops - 1)
        )
        offset = int(cut.starts[0])
        stretch = series.at(slice(offset, int(cut.stops.max())))
        for start, stop, first, last in zip(
            cut.starts.tolist(), cut.stops.tolist(), firsts, lasts, strict=True
        ):
            steps = slice(start, stop)
            side = self.cutting.side(cuts, gap, start, stop) if cuts else case.side
            label, is_mixed = _label(
                case.label if self.cutting.window is None else series.label, steps
            )
            values, reason = None, None
            if is_short:
                reason = "the recording is shorter than the window"
            elif cuts and side is None:
                reason = "it crosses the split" + (" or its gap" if self.cutting.gap else "")
            elif is_mixed:
                reason = "its label changes"
            else:
                values, reason = self._values(
                    stretch, slice(start - offset, stop - offset), case.name
                )
            yield Entry(label, side, case.name, start, steps.stop - 1, first, last, reason), values

    def _values(self, series: Series, steps: slice, case: str) -> tuple[Any, str | None]:
        shortest, (coverage, missing) = (
            self.recipe.min_length,
            (self.cutting.min_coverage, self.missing),
        )
        window = Series(series.values[:, steps], series.channels, series.origins)
        if self.cutting.window is None:
            window = cleaned(series, min_length=shortest, case=case)
        elif (has_gaps := not all_finite(window.values)) or self.transform:
            if has_gaps and missing == "error":
                return None, "a value is missing"
            if has_gaps and not is_covered(window.values, missing, coverage, 1):
                return None, f"under {coverage:.0%} of its rows have values"
            window = series.at(steps) if has_gaps else window
            try:
                window = cleaned(
                    window, missing=self.missing, transform=self.transform, min_length=shortest
                )
            except ValueError as error:
                return None, str(error)
        return window.values if self.recipe.data_range is None else window.levels, None


def _label(label: Any, steps: slice) -> tuple[str | None, bool]:
    """A window's label, and whether it has several."""
    if isinstance(label, Spans):
        (span,) = label.holding(np.array([steps.start]), np.array([steps.stop]))
        if span < 0:
            return None, True
        label = label.labels[span]
    return None if label is None else str(label), False


def _rows(images: Array) -> list[bytes]:
    return [image.tobytes() for image in images.astype("<f4", copy=False)]
