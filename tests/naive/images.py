"""Images of one series, pixel by pixel from their definitions."""

import math

import numpy as np


def windows(length, size, overlapping=False):
    if not overlapping:
        bounds = np.linspace(0, length, size + 1).astype(int)
        return [slice(bounds[k], bounds[k + 1]) for k in range(size)]
    width = math.ceil(length / size)
    overlaps = np.linspace(0, width * size - length, size).astype(int)
    return [slice(k * width - overlaps[k], (k + 1) * width - overlaps[k]) for k in range(size)]


def gaf(x, size, method="summation", sample_range=(-1, 1), overlapping=False):
    means = [np.mean(x[window]) for window in windows(len(x), size, overlapping)]
    angles = np.arccos(np.interp(means, (min(means), max(means)), sample_range))
    if method == "summation":
        return np.array([[math.cos(a + b) for b in angles] for a in angles])
    return np.array([[math.sin(a - b) for b in angles] for a in angles])


def transition_matrix(cases, edges):
    counts = np.zeros((len(edges) + 1, len(edges) + 1))
    for x in cases:
        for t in range(len(x) - 1):
            counts[sum(x[t] > edges), sum(x[t + 1] > edges)] += 1
    return np.array([row / row.sum() if row.any() else row for row in counts])


def mtf(x, size, edges, matrix=None, overlapping=False):
    matrix = transition_matrix([x], edges) if matrix is None else matrix
    full = np.array([[matrix[sum(a > edges), sum(b > edges)] for b in x] for a in x])
    spans = windows(len(x), size, overlapping)
    return np.array([[full[rows, columns].mean() for columns in spans] for rows in spans])


def distances(x, dimension=1, delay=1, size=None):
    count = len(x) - (dimension - 1) * delay
    states = np.array([[x[t + axis * delay] for axis in range(dimension)] for t in range(count)])
    states = [states[window].mean(axis=0) for window in windows(count, size or count)]
    return np.array([[math.dist(a, b) for b in states] for a in states])
