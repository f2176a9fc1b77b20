"""Conversions for kernels, typed so that mypy takes their results for plain integers."""

from collections.abc import Callable
from typing import Any, cast

import numpy as np

signed = cast(Callable[[Any], int], np.int64)
"""Differences of unsigned values wrap round, and Numba mixes them with signed ones as floats."""
as_index = cast(Callable[[Any], int], np.uint32)
"""An unsigned index needs no test for being negative."""
