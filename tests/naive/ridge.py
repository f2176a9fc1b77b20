"""A member of the estimators' ensemble, from its description in the manual."""

import numpy as np


def gains(ranks, strata, weights):
    ratios = []
    for column in ranks.T.astype(float):
        means = np.array(
            [np.average(column[strata == it], weights=weights[strata == it]) for it in strata]
        )
        between = np.average((means - np.average(column, weights=weights)) ** 2, weights=weights)
        ratios.append(between / np.average((column - means) ** 2, weights=weights))
    return np.sqrt(np.array(ratios) / max(ratios))


def predictions(points, targets, weights, penalty, n_landmarks, others):
    """Minimise the weighted squared errors plus the penalty times the function's squared norm."""
    landmarks = points[:n_landmarks]

    def distances(rows):
        return np.array([[((a - b) ** 2).sum() for b in landmarks] for a in rows])

    def kernel(rows):
        return 1 + np.exp(-distances(rows) / (2 * distances(landmarks).mean()))

    roots = np.sqrt(weights / weights.mean())[:, np.newaxis]
    norm = np.sqrt(penalty) * np.linalg.cholesky(kernel(landmarks)).T
    design = np.vstack([roots * kernel(points), norm])
    wanted = np.vstack([roots * targets, np.zeros((len(norm), targets.shape[1]))])
    return kernel(others) @ np.linalg.lstsq(design, wanted)[0]
