"""Slow twins of the simulators, k-means, the silhouette and correlation."""

import itertools
import math

import numpy as np


def var(noise, matrices, intercept):
    """`noise` is (channels, time), and the process is 0 before it starts."""
    rows = []
    for shock in noise.T:
        pulls = [matrix @ row for matrix, row in zip(matrices, rows[::-1], strict=False)]
        rows.append(intercept + sum(pulls) + shock)
    return np.array(rows).T


def garch(shocks, omega, alpha, beta):
    variance, values = omega / (1 - alpha - beta), []
    for shock in shocks:
        values.append(math.sqrt(variance) * shock)
        variance = omega + alpha * values[-1] ** 2 + beta * variance
    return values


def sum_of_squares(points, labels):
    groups = [points[labels == label] for label in set(labels)]
    return sum(((group - group.mean(axis=0)) ** 2).sum() for group in groups)


def least_sum_of_squares(points, k):
    """Over every partition."""
    labellings = itertools.product(range(k), repeat=len(points) - 1)
    return min(sum_of_squares(points, np.array([0, *labels])) for labels in labellings)


def silhouette(points, labels, case):
    distances = {label: [] for label in labels}
    for other, label in enumerate(labels):
        if other != case:
            distances[label].append(math.dist(points[case], points[other]))
    own = distances.pop(labels[case])
    if not own:
        return 0.0
    within, between = np.mean(own), min(map(np.mean, distances.values()))
    return (between - within) / max(within, between)


def correlation(a, b, lag):
    """Of a[t + lag] with b[t]."""
    a, b = a - a.mean(), b - b.mean()
    products = [a[t + lag] * b[t] for t in range(len(b)) if 0 <= t + lag < len(a)]
    return sum(products) / math.sqrt((a @ a) * (b @ b))
