"""A column of a feature table as a record. Its name and its words are printed from that."""

from typing import NamedTuple

from tsvista._runtime.wording import counted, in_time
from tsvista.features.meanings import Meaning

POOLED = "pairs"
STATISTICS = {
    "z": "z-score, against surrogates,",
    "p": "p-value, against surrogates,",
    "null_mean": "surrogates' mean",
    "null_low": "lower end of the surrogates' central 95%",
    "null_high": "upper end of the surrogates' central 95%",
}


class Column(NamedTuple):
    channel: str
    """`POOLED` for a mean over pairs."""
    partner: str | None
    set: str
    measure: str
    meaning: Meaning
    band: str | None = None
    carries_set: bool = False
    """Whether its name must tell it from another set's column."""
    statistic: str | None = None

    @property
    def stem(self) -> str:
        """Its name without channels."""
        return "_".join(filter(None, [self.band, self.set * self.carries_set, self.measure]))

    @property
    def ends(self) -> str:
        """Its name's channel or channels."""
        return self.channel if self.partner is None else f"{self.channel}__{self.partner}"

    @property
    def name(self) -> str:
        return f"{self.ends}__{self.stem}" + (
            "" if self.statistic is None else f"__{self.statistic}"
        )

    @property
    def is_pooled(self) -> bool:
        return self.partner is None and self.meaning.swap is not None

    @property
    def subject(self) -> str:
        """The channel or channels, in words."""
        if self.is_pooled:
            return "all pairs"
        return self.channel if self.partner is None else f"{self.channel} with {self.partner}"

    def words(self, rate: float | None = None) -> str:
        """What it means. The time scale is in seconds if the rate is known, and else in steps."""
        text, scale = self.meaning.text, self.meaning.scale
        text = (
            f"size of {text}" if self.is_pooled and is_signed(self.measure, self.meaning) else text
        )
        text += "" if self.band is None else f", in the {self.band} band"
        if scale is not None:
            span = counted(scale, "step") if rate is None else in_time(scale / rate)
            text = text.replace("{scale}", span) if "{scale}" in text else f"{text} (at {span})"
        return (
            text
            if self.statistic is None
            else f"{STATISTICS[self.statistic]} of the {text.removeprefix('the ')}"
        )


def is_signed(measure: str, meaning: Meaning) -> bool:
    """Whether a pair's value only changes its sign with the order of the two channels."""
    return meaning.swap == "negated" and meaning.mirror in (None, measure)
