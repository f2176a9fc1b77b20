"""What a set of options means for given channels: the pairs, and the columns in their order."""

import warnings
from collections import Counter
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache

import numpy as np
import pandas as pd

from tsvista._runtime.arrays import Floats, Ints
from tsvista._runtime.checks import check_choice, check_count
from tsvista._runtime.choices import MISSING, SCALES, SURROGATES, TRANSFORMS
from tsvista._runtime.seeds import as_seed
from tsvista.features import sets, surrogates
from tsvista.features.options import FEATURE_SETS, FeatureOptions
from tsvista.series.series import Series

MAX_PAIRS = 1_000_000
MAX_CELLS = 2**31
_MOST_CHANNELS_REMEMBERED = 32
_MANY_PAIRS = 100
_MANY_PAIR_STEPS = 10_000_000


def resolved(options: FeatureOptions) -> FeatureOptions:
    """Check the options, and draw the one seed that every case will start from."""
    check_choice("feature_set", options.feature_set, FEATURE_SETS)
    check_choice("scale", options.scale, (*SCALES, None))
    check_choice("missing", options.missing, MISSING)
    check_choice("transform", options.transform, (None, *TRANSFORMS))
    check_choice("surrogates", options.surrogates, (None, *SURROGATES))
    if check_count("n_surrogates", options.n_surrogates, 2) > surrogates.MAX_COPIES:
        raise ValueError(f"n_surrogates exceeds the limit of {surrogates.MAX_COPIES:,}")
    seed = as_seed(options.rng)
    checked = options if seed is options.rng else replace(options, rng=seed)
    if options.scale != "minmax" and not sets.load(checked).scales_pairs:
        raise ValueError(f"the feature set {options.feature_set!r} has no choice of scale")
    if not options.amplitude and options.feature_set != "profile":
        raise ValueError("only the feature set 'profile' sees amplitude, or can leave it out")
    if options.path_sources is not None:
        check_count("path_sources", options.path_sources, 2)
        if options.feature_set not in ("mhvg", "mnvg"):
            raise ValueError("path_sources is for the feature sets 'mhvg' and 'mnvg'")
    return checked


def min_length(options: FeatureOptions) -> int:
    """The fewest time steps that a cleaned series may have."""
    return _min_length(options.feature_set)


def plan_for(options: FeatureOptions, channels: tuple[str, ...]) -> "Plan":
    """A plan, perhaps that of an earlier call: on a short series, names cost more than numbers."""
    is_plain = isinstance(options.pairs, str | None) and len(channels) <= _MOST_CHANNELS_REMEMBERED
    return (_remembered if is_plain else Plan)(options, channels)


@cache
def _min_length(feature_set: str) -> int:
    return sets.load(FeatureOptions(feature_set)).min_length


@lru_cache(maxsize=16)
def _remembered(options: FeatureOptions, channels: tuple[str, ...]) -> "Plan":
    return Plan(options, channels)


@dataclass(frozen=True, eq=False)
class Plan:
    """Resolved options, applied to these channels."""

    options: FeatureOptions
    channels: tuple[str, ...]
    measured: slice | None = None
    """The channels whose own features are wanted, where that is not all of them."""

    @cached_property
    def feature_set(self) -> sets.FeatureSet:
        return sets.load(self.options)

    @cached_property
    def pairs(self) -> Ints:
        """(pairs, 2) positions of channels."""
        chosen = (
            self.feature_set.default_pairs if self.options.pairs is None else self.options.pairs
        )
        count = len(self.channels)
        if not isinstance(chosen, str):
            return self._listed_pairs(chosen)
        check_choice("pairs", chosen, ("all", "ring", "none"))
        if chosen == "none" or not self.feature_set.pair_columns:
            return np.empty((0, 2), np.int64)
        if chosen == "ring" and count > 3:
            return np.column_stack([np.arange(count), np.roll(np.arange(count), -1)])
        if count * (count - 1) // 2 > MAX_PAIRS:
            raise ValueError(
                f"{count:,} channels make {count * (count - 1) // 2:,} pairs, over the limit of "
                f"{MAX_PAIRS:,}. Time must be the last axis of an array; if it is, choose pairs"
            )
        return np.argwhere(np.arange(count)[:, np.newaxis] < np.arange(count))

    @cached_property
    def features(self) -> list[str]:
        """The name of each feature."""
        own = self.channels[self.measured or slice(None)]
        names = [
            f"{channel}__{name}" for channel in own for name in self.feature_set.channel_columns
        ]
        if self.options.pool:
            names += [f"pairs__{name}" for name in self._pooled_columns]
        else:
            for a, b in self.pairs.tolist():
                pair = {"a": self.channels[a], "b": self.channels[b]}
                names += [template.format_map(pair) for template in self.feature_set.pair_columns]
        if len(set(names)) < len(names):
            twice = Counter(names).most_common(1)[0][0]
            raise ValueError(f"two columns would be named {twice!r}; rename a channel")
        return names

    @cached_property
    def columns(self) -> pd.Index:
        """The features, each followed by its test where there are surrogates."""
        if self.options.surrogates is None:
            return pd.Index(self.features)
        suffixes = ["", *(f"__{name}" for name in surrogates.STATISTICS)]
        return pd.Index([name + suffix for name in self.features for suffix in suffixes])

    def new_columns(self) -> pd.Index:
        """A copy for one result: plans are remembered, and users can write into an index."""
        return self.columns.copy(deep=True)

    def assemble(self, of_channels: Floats, of_pairs: Floats) -> Floats:
        """Rows of features, from (cases, channels, columns) and (cases, pairs, columns)."""
        n_cases = len(of_channels)
        if self.options.pool and len(self.pairs):
            with np.errstate(invalid="ignore"):
                means = np.nancumsum(of_pairs, axis=1)[:, -1] / (~np.isnan(of_pairs)).sum(axis=1)
            of_pairs = np.column_stack(
                [means[:, at].mean(axis=1) for at in self._pooled_columns.values()]
            )
        return np.concatenate([of_channels.reshape(n_cases, -1), of_pairs.reshape(n_cases, -1)], 1)

    def share(self, units: range) -> "Plan":
        """The plan of some of the channels and pairs, counted in that order and not pooled."""
        count = len(self.channels)
        pairs = self.pairs[max(units.start - count, 0) : max(units.stop - count, 0)].tolist()
        options = replace(self.options, pairs=pairs or "none", pool=False)
        return Plan(options, self.channels, slice(units.start, units.stop))

    def joined(self, shares: list[Floats]) -> Floats:
        """Whole rows, from the rows of every share in turn."""
        rows = np.hstack(shares)
        if not self.options.pool or len(shares) == 1 or not len(self.pairs):
            return rows
        own = len(self.channels) * len(self.feature_set.channel_columns)
        return self.assemble(rows[:, :own], rows[:, own:].reshape(len(rows), len(self.pairs), -1))

    def announce(self, n_cases: int, n_steps: int, *, in_memory: bool = True) -> None:
        """Say how large a very large job is, or refuse a table that cannot be held."""
        if in_memory and n_cases * len(self.columns) > MAX_CELLS:
            raise ValueError(
                f"{n_cases:,} rows of {len(self.columns):,} columns exceed the limit of "
                f"{MAX_CELLS:,} values in memory; choose or pool the pairs"
            )
        if (
            len(self.pairs) >= _MANY_PAIRS
            and len(self.pairs) * n_steps * self.options.n_versions >= _MANY_PAIR_STEPS
        ):
            warnings.warn(
                f"a large job: {n_cases:,} row(s) of {len(self.columns):,} columns, each from "
                f"{len(self.pairs):,} pairs of channels; choosing fewer pairs makes it faster",
                stacklevel=3,
            )

    @cached_property
    def _pooled_columns(self) -> dict[str, list[int]]:
        """Columns by feature; one that has a column for each direction pools both."""
        columns: dict[str, list[int]] = {}
        for at, template in enumerate(self.feature_set.pair_columns if len(self.pairs) else ()):
            columns.setdefault(template.split("__", 2)[2], []).append(at)
        return columns

    def _listed_pairs(self, chosen: object) -> Ints:
        if not self.feature_set.pair_columns:
            raise ValueError(f"the feature set {self.options.feature_set!r} has no pair features")
        finder = Series(np.empty((len(self.channels), 0)), self.channels, ())
        found: dict[frozenset[int], list[int]] = {}
        for pair in chosen:  # type: ignore[attr-defined]
            is_pair = isinstance(pair, tuple | list | np.ndarray) and len(pair) == 2
            positions = [finder.position(channel) for channel in pair] if is_pair else []
            if len(set(positions)) != 2:
                raise ValueError(
                    f"a pair is two different channels, such as ('a', 'b'), not {pair!r}"
                )
            found.setdefault(frozenset(positions), positions)
        return np.array(list(found.values()), np.int64).reshape(-1, 2)
