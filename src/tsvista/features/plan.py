"""What a set of options means for given channels: the work to do, and the columns that it gives.

The work is a row of *units*: each channel, and then each pair of each group of sets that share
their pairs. Measuring them in turn gives the *raw* row, from which the columns are taken.
"""

import json
import warnings
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from tsvista._runtime.arrays import Floats, Ints
from tsvista._runtime.checks import check_choice, check_count, check_rate
from tsvista._runtime.choices import MISSING, SURROGATES, TRANSFORMS
from tsvista._runtime.seeds import as_seed
from tsvista._runtime.wording import counted, in_time
from tsvista.features.columns import POOLED, STATISTICS, Column, is_signed
from tsvista.features.meanings import Meaning
from tsvista.features.options import SET_OPTIONS, FeatureOptions
from tsvista.features.pairs import pairs_for
from tsvista.features.sets.base import FeatureSet
from tsvista.features.sets.choosing import chosen_sets, recipe_of
from tsvista.series.filters import checked_bands

MAX_CELLS = 2**31
MAX_COPIES = 100_000
_MOST_CHANNELS_REMEMBERED = 32
_MANY_PAIRS = 100
_MANY_SECONDS = 30
_SETTLED = {name: getattr(FeatureOptions, name) for name in SET_OPTIONS}


def resolved(options: FeatureOptions) -> FeatureOptions:
    """Check the options, make objects of the sets, and draw the seed that all cases start from."""
    is_plain = type(options.rng) is int and isinstance(options.feature_set, str)
    is_plain = (
        is_plain and isinstance(options.pairs, str | None) and isinstance(options.bands, str | None)
    )
    return (_remembered_options if is_plain else _resolved)(options)


def _resolved(options: FeatureOptions) -> FeatureOptions:
    check_choice("missing", options.missing, MISSING)
    check_choice("transform", options.transform, (None, *TRANSFORMS))
    check_choice("ties", options.ties, ("keep", "break"))
    check_choice("surrogates", options.surrogates, (None, *SURROGATES))
    check_rate(options.rate)
    if check_count("n_surrogates", options.n_surrogates, 2) > MAX_COPIES:
        raise ValueError(f"n_surrogates exceeds the limit of {MAX_COPIES:,}")
    bands = None if options.bands is None else checked_bands(options.bands)
    return replace(
        options, feature_set=chosen_sets(options), bands=bands, rng=as_seed(options.rng), **_SETTLED
    )


_remembered_options = lru_cache(maxsize=16)(_resolved)


def min_length(options: FeatureOptions) -> int:
    """The fewest time steps that a cleaned series may have."""
    return max(feature_set.min_length for feature_set in options.feature_set)


def least_window(options: FeatureOptions) -> int:
    """The fewest rows that a window can be measured on."""
    return min_length(options) + (options.transform is not None)


def plan_for(options: FeatureOptions, channels: tuple[str, ...]) -> "Plan":
    """A plan, perhaps that of an earlier call: on a short series, names cost more than numbers."""
    is_plain = isinstance(options.pairs, str | None) and len(channels) <= _MOST_CHANNELS_REMEMBERED
    return (_remembered_plan if is_plain else Plan)(options, channels)


@lru_cache(maxsize=16)
def _remembered_plan(options: FeatureOptions, channels: tuple[str, ...]) -> "Plan":
    return Plan(options, channels)


class Member(NamedTuple):
    """A set, on the channels as they are or in one band."""

    set: FeatureSet
    band: tuple[str, tuple[float, float]] | None

    def measures(self, size: int) -> dict[str, Meaning]:
        """Those of a unit of one channel, or of two."""
        return self.set.channel_measures() if size == 1 else self.set.pair_measures()


class Segment(NamedTuple):
    """Units of one or two channels, which the same members measure."""

    units: Ints
    members: tuple[Member, ...]
    width: int

    def nanoseconds(self, length: int) -> float:
        """Roughly what one unit of this length costs."""
        size = self.units.shape[1]
        return length * sum(
            it.set.nanoseconds(length)[size - 1] + 30 * bool(it.band) for it in self.members
        )


class _Source(NamedTuple):
    """A column, and the places in the raw row that it is the mean of."""

    column: Column
    places: int | Ints


@dataclass(frozen=True, eq=False)
class Plan:
    """Resolved options, applied to these channels."""

    options: FeatureOptions
    channels: tuple[str, ...]

    @cached_property
    def members(self) -> list[Member]:
        bands = self.options.bands or [None]
        return [Member(it, band) for it in self.options.feature_set for band in bands]

    @cached_property
    def segments(self) -> list[Segment]:
        own: Ints = np.arange(len(self.channels))[:, np.newaxis]
        groups = {b"": (own, [it for it in self.members if it.measures(1)])}
        paired = [it for it in self.members if it.measures(2)]
        if not paired and not isinstance(self.options.pairs, str | None):
            raise ValueError(f"the feature set {self.members[0].set.name!r} has no pair features")
        for member in paired:
            if len(pairs := pairs_for(member.set, self.channels, self.options)):
                groups.setdefault(pairs.tobytes(), (pairs, []))[1].append(member)
        if not any(members for _, members in groups.values()):
            raise ValueError(f"the feature set {paired[0].set.name!r} needs a pair of channels")
        return [
            Segment(
                units, tuple(members), sum(_width(it.measures(units.shape[1])) for it in members)
            )
            for units, members in groups.values()
            if members
        ]

    @cached_property
    def n_pairs(self) -> int:
        return max((len(it.units) for it in self.segments if it.units.shape[1] == 2), default=0)

    @cached_property
    def features(self) -> list[Column]:
        """The columns, without those of tests."""
        return [source.column for source in self._sources]

    @cached_property
    def columns(self) -> pd.Index:
        """The features' names, each followed by those of its test where there are surrogates."""
        statistics = [None] if self.options.surrogates is None else [None, *STATISTICS]
        names = [it._replace(statistic=each).name for it in self.features for each in statistics]
        if len(set(names)) < len(names):
            twice = Counter(names).most_common(1)[0][0]
            raise ValueError(f"two columns would be named {twice!r}; rename a channel")
        return pd.Index(names)

    def new_columns(self) -> pd.Index:
        """A copy for one result: plans are remembered, and users can write into an index."""
        return self.columns.copy(deep=True)

    def attrs(self, rate: float | None) -> dict[str, str]:
        """What a table must carry for `describe` to make its records again. Text copies freely."""
        return {"tsvista": f'{{"rate": {json.dumps(rate)}, {self._recipe[1:]}'}

    def finished(self, raw: Floats, depth: int = 1) -> Floats:
        """The features of raw rows, in which each value may be followed by its statistics."""
        places, pooled = self._places
        if places is None:
            return raw
        rows = raw.reshape(len(raw), -1, depth)[:, places]
        for at, (column, among) in pooled.items():
            values = (
                abs(raw[:, among]) if is_signed(column.measure, column.meaning) else raw[:, among]
            )
            with np.errstate(invalid="ignore"):  # sorted, so that the channels' order plays no part
                rows[:, at, 0] = np.nancumsum(np.sort(values), axis=1)[:, -1] / (
                    values == values
                ).sum(axis=1)
        return rows.reshape(len(raw), -1)

    def nanoseconds(self, length: int) -> float:
        """Roughly what one row of this length costs."""
        each = sum(len(it.units) * it.nanoseconds(length) for it in self.segments)
        return each * self.options.n_versions

    def announce(self, n_rows: int, length: int, *, in_memory: bool = True) -> None:
        """Say what would make a long job shorter, or refuse a table that cannot be held."""
        if in_memory and n_rows * len(self.columns) > MAX_CELLS:
            raise ValueError(
                f"{n_rows:,} rows of {len(self.columns):,} columns exceed the limit of "
                f"{MAX_CELLS:,} values in memory; choose or pool the pairs"
            )
        if (
            self.n_pairs >= _MANY_PAIRS
            and (seconds := n_rows * self.nanoseconds(length) / 1e9) >= _MANY_SECONDS
        ):
            warnings.warn(
                f"a large job: {counted(n_rows, 'row')} of {len(self.columns):,} columns, each "
                f"from {self.n_pairs:,} pairs of channels, will take roughly "
                f"{in_time(seconds, 1)} on one core. Far cheaper are pairs='ring', pairs='none', "
                "fewer columns=, or feature_set='multiplex' for all pairs",
                stacklevel=4,
            )

    @cached_property
    def _recipe(self) -> str:
        sets, bands = self.options.feature_set, self.options.bands or ()
        return json.dumps(
            {
                "channels": self.channels,
                "sets": list(map(recipe_of, sets)),
                "bands": [name for name, _ in bands],
            },
            default=lambda number: number.item(),
        )

    @cached_property
    def _sources(self) -> list[_Source]:
        """Set by set. A column that an earlier set has is left out, and a clash is named apart."""
        sources: list[_Source] = []
        seen: dict[tuple[Any, ...], Meaning] = {}
        taken: Counter[str] = Counter()
        for feature_set in self.options.feature_set:
            own = [
                it
                for member in self.members
                if member.set is feature_set
                for it in self._of(member)
            ]
            if len(self.options.feature_set) > 1:
                own = [it for it in own if seen.get(_key(it.column)) != it.column.meaning]
                if any(_key(it.column) in seen for it in own):
                    taken[feature_set.name] += 1
                    name = feature_set.name + str(taken[feature_set.name]) * (
                        taken[feature_set.name] > 1
                    )
                    own = [
                        it._replace(column=it.column._replace(set=name, carries_set=True))
                        for it in own
                    ]
                seen |= {_key(it.column): it.column.meaning for it in own}
            sources += own
        return sources

    def _of(self, member: Member) -> Iterator[_Source]:
        start, band = 0, member.band and member.band[0]
        for units, members, width in self.segments:
            if member in members:
                size = units.shape[1]
                first = start + sum(
                    _width(it.measures(size)) for it in members[: members.index(member)]
                )
                slots = _slots(member.measures(size), first)
                if size == 2 and self.options.pool:
                    rows = width * np.arange(len(units))[:, np.newaxis]
                    for name, meaning, places in slots:
                        column = Column(POOLED, None, member.set.name, name, meaning, band)
                        yield _Source(column, (rows + places).ravel())
                else:
                    for at, unit in enumerate(units.tolist()):
                        ends: list[Any] = [*(self.channels[it] for it in unit), None]
                        for name, meaning, places in slots:
                            for place, (a, b) in zip(places, [ends[:2], ends[1::-1]], strict=False):
                                column = Column(a, b, member.set.name, name, meaning, band)
                                yield _Source(column, place + at * width)
            start += len(units) * width

    @cached_property
    def _places(self) -> tuple[Ints | None, dict[int, _Source]]:
        """Each feature's place in the raw row (None if they are in order), and the pooled ones."""
        pooled = {at: it for at, it in enumerate(self._sources) if not isinstance(it.places, int)}
        places = np.array([0 if at in pooled else it.places for at, it in enumerate(self._sources)])
        is_raw = np.array_equal(
            places, np.arange(sum(len(it.units) * it.width for it in self.segments))
        )
        return None if is_raw and not pooled else places, pooled


def _key(column: Column) -> tuple[Any, ...]:
    return column.channel, column.partner, column.stem


def _width(measures: dict[str, Meaning]) -> int:
    return len(measures) + sum(meaning.swap == "both" for meaning in measures.values())


def _slots(measures: dict[str, Meaning], first: int) -> list[tuple[str, Meaning, range]]:
    """Each measure's places within a unit."""
    slots = []
    for name, meaning in measures.items():
        slots.append((name, meaning, range(first, first := first + 1 + (meaning.swap == "both"))))
    return slots
