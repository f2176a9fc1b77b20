"""The delay embedding, which turns a series into states."""

from typing import NamedTuple

from tsvista._runtime.checks import check_count, count_or_share


class Embedding(NamedTuple):
    """A state is `dimension` values, `time_delay` steps apart. A float is a share of the length."""

    dimension: int | float
    time_delay: int | float

    def lags(self, length: int) -> range:
        """The steps of a state's values, counted from its first."""
        dimension = count_or_share("dimension", self.dimension, length)
        delay = count_or_share("time_delay", self.time_delay, length)
        if (dimension - 1) * delay >= length:
            raise ValueError(
                f"dimension={dimension} with time_delay={delay} needs "
                f"{(dimension - 1) * delay + 1:,} time steps, but a series has {length:,}"
            )
        return range(0, dimension * delay, delay) if dimension > 1 else range(1)

    def n_states(self, length: int) -> int:
        return length - self.lags(length)[-1]

    def min_length(self) -> int:
        """The steps that one state spans. Shares are refused, since there is no length yet."""
        dimension = check_count("dimension", self.dimension)
        return (dimension - 1) * check_count("time_delay", self.time_delay) + 1
