"""Refusing images that cannot be held."""

import os
from functools import cache
from pathlib import Path

from tsvista._runtime.wording import in_units

_USABLE_SHARE = 0.9
_CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")


@cache
def memory_limit() -> float:
    """The bytes that one call may use. Windows does not say, but refuses an allocation itself."""
    if not hasattr(os, "sysconf"):
        return float("inf")
    limit = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    if _CONTAINER_LIMIT.is_file() and (text := _CONTAINER_LIMIT.read_text().strip()).isdigit():
        limit = min(limit, int(text))
    return _USABLE_SHARE * limit


def too_large(count: int, size: int, n_bytes: int) -> ValueError:
    """The error for images that do not fit."""
    return ValueError(
        f"{count:,} image(s) of {size:,} x {size:,} pixels need {in_units(n_bytes)}, which is more "
        "memory than there is; pass a smaller image_size"
        + (", or fewer series at a time" if count > 1 else "")
    )
