"""The options of every command that computes features."""

import dataclasses
import re
from enum import StrEnum
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any

from tsvista._runtime.choices import MIN_COVERAGE, SCALES
from tsvista.cli.option_groups import option
from tsvista.features.options import FEATURE_SETS, FeatureOptions
from tsvista.graphs.options import SIGHTS

if TYPE_CHECKING:
    from tsvista.series.windows import Windows

Scale = StrEnum("Scale", [*SCALES, "none"])  # type: ignore[misc]
Ties = StrEnum("Ties", ["keep", "break"])
Sight = StrEnum("Sight", SIGHTS)  # type: ignore[misc]
_SCALE, _TIES, _GRAPH = (
    Scale(str(FeatureOptions.scale)),
    Ties(FeatureOptions.ties),
    Sight(FeatureOptions.graph),
)

_option, _of_windows = partial(option, "Features"), partial(option, "Windows")
SubjectPattern = Annotated[
    str | None,
    option(None, "Find each case's subject in its name, as 'S\\d+' does.", metavar="REGEX"),
]


@dataclasses.dataclass(frozen=True)
class FeatureChoices:
    """Give a command a parameter of this type, and it takes all of these options."""

    feature_set: Annotated[
        list[str] | None,
        _option(
            f"One or more of {', '.join(FEATURE_SETS)}. A set's own options follow a colon, as in "
            "rqa:dimension=3.",
            "--set",
            metavar="A,B",
        ),
    ] = None
    pairs: Annotated[
        str | None, _option("all, ring, none, or a list such as a:b,a:c.", metavar="PAIRS")
    ] = None
    pool: Annotated[bool, _option("Average each pair feature over the pairs.", "--pool")] = False
    bands: Annotated[
        str | None,
        _option(
            "Measure band-passed copies: eeg, or such as alpha=8-13,beta=13-30.", metavar="BANDS"
        ),
    ] = None
    ties: Annotated[Ties, _option("Let equal values block the sight, or order them at random.")] = (
        _TIES
    )
    use_times: Annotated[
        bool, _option("Space a natural graph's points by their times.", "--use-times")
    ] = False
    scale: Annotated[Scale, _option("How mhvg and mnvg compare channels.")] = _SCALE
    graph: Annotated[Sight, _option("For sets that take either graph.")] = _GRAPH
    weight: Annotated[
        str | None, _option("For network: such as abs_angle or distance.", metavar="NAME")
    ] = None
    penetrable: Annotated[
        int, _option("The points that may block a line of sight.", metavar="N")
    ] = FeatureOptions.penetrable
    no_amplitude: Annotated[
        bool, _option("Make profile and scales blind to level and unit.", "--no-amplitude")
    ] = False
    path_sources: Annotated[
        int | None, _option("Estimate path lengths from so many nodes, with errors.", metavar="N")
    ] = None
    seed: Annotated[int, _option("The seed of everything random.", metavar="N")] = (
        FeatureOptions.rng
    )

    @property
    def are_the_papers(self) -> bool:
        """Whether an option is given that only the paper's sets have."""
        return self.scale != _SCALE or self.path_sources is not None

    def for_features(
        self, default_set: str = FeatureOptions.feature_set, **more: Any
    ) -> FeatureOptions:
        """The same options as the library takes them."""
        return FeatureOptions(
            ",".join(self.feature_set or [default_set]),
            pairs=pairs_in(self.pairs),
            pool=self.pool,
            ties=self.ties.value,  # type: ignore[arg-type]
            use_times=self.use_times,
            bands=_bands(self.bands),
            scale=None if self.scale == "none" else self.scale.value,  # type: ignore[arg-type]
            amplitude=not self.no_amplitude,
            path_sources=self.path_sources,
            graph=self.graph.value,  # type: ignore[arg-type]
            weight=self.weight,
            penetrable=self.penetrable,
            rng=self.seed,
            **more,
        )


@dataclasses.dataclass(frozen=True)
class WindowChoices:
    """Give a command a parameter of this type, and it takes all of these options."""

    window: Annotated[
        str | None,
        _of_windows(
            "Cut recordings into windows: so many rows, or such as 30s or 90d.", metavar="LENGTH"
        ),
    ] = None
    step: Annotated[
        str | None,
        _of_windows(
            "From one window to the next. By default its length, but 1 for features by rows.",
            metavar="LENGTH",
        ),
    ] = None
    min_coverage: Annotated[
        float, _of_windows("The share of a window's rows that must have values.", metavar="SHARE")
    ] = MIN_COVERAGE
    max_gap: Annotated[
        str | None,
        _of_windows("No window spans a longer hole in time, such as 2h.", metavar="LENGTH"),
    ] = None

    def spans(self) -> dict[str, Any]:
        """The same options as the library takes them."""
        lengths = {
            name: number_or_duration(getattr(self, name)) for name in ("window", "step", "max_gap")
        }
        return lengths | {"min_coverage": self.min_coverage}

    def for_windows(self, *, overlap: bool) -> "Windows | None":
        """Without `overlap`, windows of so many rows too step by their own length."""
        from tsvista.series.windows import windows_of

        spans = self.spans()
        return windows_of(**spans | ({} if overlap or self.step else {"step": spans["window"]}))


def number_or_duration(text: str | None) -> Any:
    """A number of steps as a number, and a duration such as 30s as it is."""
    if text is None or not re.fullmatch(r"-?\d+(\.\d*)?", text):
        return text
    return float(text) if "." in text else int(text)


def pairs_in(text: str | None) -> Any:
    """The value of --pairs as the library takes it."""
    if text is None or text in ("all", "ring", "none"):
        return text
    pairs = tuple(tuple(map(str.strip, pair.split(":"))) for pair in text.split(","))
    if any(len(pair) != 2 for pair in pairs):
        raise ValueError(f"--pairs is all, ring, none, or such as a:b,a:c; not {text!r}")
    return pairs


def _bands(text: str | None) -> Any:
    from tsvista.series.filters import EEG_BANDS

    if text is None or text == "eeg":
        return text
    bands = {}
    for band in map(str.strip, text.split(",")):
        if match := re.fullmatch(r"(\w+)[=:](\d*\.?\d+)[-:](\d*\.?\d+)", band):
            bands[match[1]] = (float(match[2]), float(match[3]))
        elif band in EEG_BANDS:
            bands[band] = EEG_BANDS[band]
        else:
            raise ValueError(f"--bands is eeg, or such as alpha=8-13,beta=13-30; not {band!r}")
    return bands
