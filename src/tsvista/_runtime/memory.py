"""How much memory there is, so that what cannot be held is refused before it is built."""

import os
from contextlib import suppress
from functools import cache
from pathlib import Path

_USABLE_SHARE = 0.9
_SURELY_FITS = 2**26


@cache
def memory_limit() -> float:
    """The bytes that this process may use. Windows does not say, but refuses too many itself."""
    if not hasattr(os, "sysconf"):
        return float("inf")
    import resource

    limits = [os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"), *_group_limits()]
    limits += [resource.getrlimit(it)[0] for it in (resource.RLIMIT_AS, resource.RLIMIT_DATA)]
    return _USABLE_SHARE * min(limit for limit in limits if limit > 0)


def fits_in_memory(n_bytes: float) -> bool:
    """Whether so many bytes can be had, beyond those that this process holds."""
    if n_bytes <= _SURELY_FITS:
        return True
    with suppress(OSError):
        n_bytes += int(Path("/proc/self/statm").read_bytes().split()[1]) * os.sysconf(
            "SC_PAGE_SIZE"
        )
    return n_bytes <= memory_limit()


def _group_limits() -> list[int]:
    """Those of a container or of a cluster's job, which may be set on any group above ours."""
    limits = []
    with suppress(OSError):
        for line in Path("/proc/self/cgroup").read_text("utf-8").splitlines():
            _, controller, group = line.split(":", 2)
            name = "memory.limit_in_bytes" if controller else "memory.max"
            for folder in (Path(group), *Path(group).parents):
                with suppress(OSError, ValueError):
                    limits.append(
                        int(Path(f"/sys/fs/cgroup/{controller}{folder}", name).read_bytes())
                    )
    return limits
