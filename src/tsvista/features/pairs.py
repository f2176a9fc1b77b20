"""Which pairs of channels a set measures."""

from typing import Any

import numpy as np

from tsvista._runtime.arrays import Ints
from tsvista._runtime.checks import check_choice
from tsvista.features.options import FeatureOptions
from tsvista.features.sets.base import FeatureSet
from tsvista.series.series import Series

MAX_PAIRS = 1_000_000


def pairs_for(feature_set: FeatureSet, channels: tuple[str, ...], options: FeatureOptions) -> Ints:
    """(pairs, 2) positions of channels. What is pooled does not depend on the channels' order."""
    chosen = options.pairs
    if chosen is None:
        is_ring = feature_set.default_pairs == "ring"
        chosen = "all" if options.pool and is_ring else feature_set.default_pairs  # type: ignore[assignment]
    pairs = _named(chosen, len(channels)) if isinstance(chosen, str) else _listed(chosen, channels)
    swaps = {meaning.swap for meaning in feature_set.pair_measures().values()}
    mirrors = any(it.mirror not in (None, name) for name, it in feature_set.pair_measures().items())
    is_directed = "neither" in swaps or mirrors
    return np.concatenate([pairs, pairs[:, ::-1]]) if options.pool and is_directed else pairs


def _named(name: str, count: int) -> Ints:
    check_choice("pairs", name, ("all", "ring", "none"))
    if name == "none":
        return np.empty((0, 2), np.int64)
    if name == "ring" and count > 3:
        return np.column_stack([np.arange(count), np.roll(np.arange(count), -1)])
    if count * (count - 1) // 2 > MAX_PAIRS:
        raise ValueError(
            f"{count:,} channels make {count * (count - 1) // 2:,} pairs, over the limit of "
            f"{MAX_PAIRS:,}. Time must be the last axis of an array; if it is, choose pairs="
        )
    return np.argwhere(np.arange(count)[:, np.newaxis] < np.arange(count))


def _listed(chosen: Any, channels: tuple[str, ...]) -> Ints:
    finder = Series(np.empty((len(channels), 0)), channels, ())
    found: dict[frozenset[int], list[int]] = {}
    for pair in chosen:
        is_pair = isinstance(pair, tuple | list | np.ndarray) and len(pair) == 2
        positions = [finder.position(channel) for channel in pair] if is_pair else []
        if len(set(positions)) != 2:
            raise ValueError(f"a pair is two different channels, such as ('a', 'b'), not {pair!r}")
        found.setdefault(frozenset(positions), positions)
    return np.array(list(found.values()), np.int64).reshape(-1, 2)
