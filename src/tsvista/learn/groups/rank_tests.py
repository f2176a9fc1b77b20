"""Rank tests of many features at once, each with an effect size and its 95% interval."""

from typing import NamedTuple

import numpy as np
from scipy import special, stats

from tsvista._runtime.arrays import Array, Floats, Ints

_Z = 1.959964
_MOST_EXACT = 50


class Tested(NamedTuple):
    effect: Floats
    low: Floats
    high: Floats
    p: Floats


def two_groups(first: Floats, second: Floats) -> Tested:
    """Mann and Whitney's test, and Cliff's delta: positive if the second is higher."""
    of_second, of_first = _dominance(second, first), _dominance(first, second)
    variance = np.add(*(it.var(axis=0, ddof=1) / len(it) for it in (of_first, of_second)))
    both = np.vstack([first, second])
    p = stats.mannwhitneyu(first, second, method="asymptotic").pvalue
    if (is_exact := ~_has_ties(both) & (len(both) <= 2 * _MOST_EXACT)).any():
        p[is_exact] = stats.mannwhitneyu(
            first[:, is_exact], second[:, is_exact], method="exact"
        ).pvalue
    effect, of_null = of_second.mean(axis=0), (len(both) + 1) / (3 * len(first) * len(second))
    return Tested(effect, *_interval(effect, variance, of_null), p)


def paired(differences: Floats) -> Tested:
    """Wilcoxon's signed-rank test with Pratt's zeros, and the rank-biserial correlation."""
    count, own = len(differences), _dominance(differences, -differences)
    effect = (count * own.sum(axis=0) + np.sign(differences).sum(axis=0)) / (count * (count + 1))
    ranks = stats.rankdata(abs(differences), axis=0) * np.sign(differences)
    z = (abs(ranks.sum(axis=0)) - 1).clip(0) / np.sqrt((ranks**2).sum(axis=0))
    p = 2 * special.ndtr(-z)
    is_exact = ~_has_ties(abs(differences)) & differences.all(axis=0) & (count <= _MOST_EXACT)
    if is_exact.any():
        p[is_exact] = stats.wilcoxon(differences[:, is_exact], method="exact").pvalue
    variance = 4 * own.var(axis=0, ddof=1) / count
    of_null = 2 * (2 * count + 1) / (3 * count * (count + 1))
    return Tested(effect, *_interval(effect, variance, of_null), p)


def several_groups(values: Floats, groups: Ints) -> Tested:
    """Kruskal and Wallis's test, and epsilon squared."""
    ranks = stats.rankdata(values, axis=0) - (len(values) + 1) / 2
    members = groups == np.unique(groups)[:, np.newaxis]
    between = ((members @ ranks) ** 2 / members.sum(axis=1, keepdims=True)).sum(axis=0)
    most = len(values) - 1
    return _by_chi_squared(most * between / (ranks**2).sum(axis=0), len(members) - 1, most)


def repeated(values: Floats, groups: Ints, subjects: Ints) -> Tested:
    """Friedman's test and Kendall's W, with ranks taken over the groups that each subject has."""
    count, most = groups.max() + 1, 0
    sums, covariance = np.zeros((values.shape[1], count)), np.zeros((values.shape[1], count, count))
    for rows in (np.flatnonzero(subjects == it) for it in np.unique(subjects)):
        if (size := len(rows)) > 1:
            ranks, own = stats.rankdata(values[rows], axis=0) - (size + 1) / 2, groups[rows]
            sums[:, own] += ranks.T
            spread = (ranks**2).sum(axis=0)[:, np.newaxis, np.newaxis] / (size - 1)
            covariance[:, own[:, np.newaxis], own] += spread * (np.eye(size) - 1 / size)
            most += size - 1
    inverse = np.linalg.pinv(covariance, 1e-9, hermitian=True)
    statistic = np.einsum("fi,fij,fj->f", sums, inverse, sums)
    return _by_chi_squared(statistic, len(np.unique(groups)) - 1, most)


def _dominance(own: Floats, others: Floats) -> Floats:
    """For each own value, the share of the others below it less the share above."""
    among_all = stats.rankdata(np.vstack([own, others]), axis=0)[: len(own)]
    return 2 * (among_all - stats.rankdata(own, axis=0)) / len(others) - 1


def _has_ties(values: Floats) -> Array:
    return (np.diff(np.sort(values, axis=0), axis=0) == 0).any(axis=0)


def _interval(effect: Floats, variance: Floats, of_null: float) -> tuple[Floats, Floats]:
    """Wilson's, for as many coin tosses as have this variance, or that under no effect if fewer."""
    n = np.fmin(np.where(variance > 0, (1 - effect**2) / variance, np.inf), 1 / of_null)
    half = _Z * np.sqrt(n * (1 - effect**2).clip(0) + _Z**2)
    low, high = (((n * effect + it) / (n + _Z**2)).clip(-1, 1) for it in (-half, half))
    return low, high


def _by_chi_squared(statistic: Floats, freedom: int, most: int) -> Tested:
    """The interval is that of the distribution's noncentrality."""
    statistic, ends = np.nan_to_num(statistic).clip(0), []
    for share in (0.975, 0.025):
        shift = special.chndtrinc(statistic, freedom, share)
        is_beyond = special.chdtr(freedom, statistic) > share
        ends.append(np.where(is_beyond, np.nan_to_num(shift), 0) / most)
    effect = (statistic / most).clip(max=1)
    low, high = np.minimum(ends[0], effect), (ends[1] + freedom / most).clip(effect, 1)
    return Tested(effect, low, high, special.chdtrc(freedom, statistic))
