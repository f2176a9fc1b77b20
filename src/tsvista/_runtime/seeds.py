"""Seeds for kernels, and for results that must not depend on the order of work."""

from typing import TypeAlias

import numpy as np

Rng: TypeAlias = int | np.random.Generator | np.random.RandomState | None


def as_seed(rng: Rng) -> int:
    """A whole number stays itself; a generator, or None, gives a fresh one."""
    if isinstance(rng, int | np.integer) and 0 <= rng < 2**64:
        return int(rng)
    if isinstance(rng, np.random.RandomState):
        return int(rng.randint(2**31))
    if rng is None or isinstance(rng, np.random.Generator):
        return int(np.random.default_rng(rng).integers(2**63))
    raise ValueError(f"a seed is a whole number from 0, a NumPy generator or None, not {rng!r}")
