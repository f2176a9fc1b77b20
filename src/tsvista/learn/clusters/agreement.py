"""How well two partitions agree. Importing scikit-learn for this would outlast most clusterings."""

import numpy as np

from tsvista._runtime.arrays import Ints


def agreement(first: Ints, second: Ints) -> tuple[float, float]:
    """The adjusted Rand index, and the mutual information over the mean of the two entropies."""
    both = first * (second.max() + 1) + second
    sizes = [np.unique(labels, return_counts=True)[1] for labels in (first, second, both)]
    if len(sizes[0]) == len(sizes[1]) == len(sizes[2]):  # the same partition, where both are 0 / 0
        return 1.0, 1.0
    n = len(first)
    in_first, in_second, in_both = (int(size @ (size - 1)) for size in sizes)
    by_chance = in_first * in_second / (n * (n - 1))
    rand = (in_both - by_chance) / ((in_first + in_second) / 2 - by_chance)
    of_first, of_second, of_both = (float(-size / n @ np.log(size / n)) for size in sizes)
    return rand, max(2 - 2 * of_both / (of_first + of_second), 0.0)
