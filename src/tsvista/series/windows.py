"""Sliding windows over time."""

from tsvista._runtime.checks import check_count


def window_starts(length: int, window: int, step: int = 1) -> range:
    """The first time step of each whole window."""
    window, step = check_count("window", window), check_count("step", step)
    if window > length:
        raise ValueError(f"the window of {window:,} steps is longer than the series of {length:,}")
    return range(0, length - window + 1, step)
