"""The weights of an ensemble's members, from their scores on cases that they were not fitted to."""

import numpy as np
from scipy.optimize import minimize, nnls
from scipy.special import log_softmax

from tsvista._runtime.arrays import Floats, Ints

_USUAL_SHARPNESS = 8
_SHARPNESS_DOUBT = 2
_SHIFT_DOUBT = 20
_PULL = 2


def for_classes(
    scores: Floats, classes: Ints, weights: Floats, shares: Floats, priors: Floats
) -> tuple[Floats, Floats]:
    """Members' weights and classes' offsets that make (members, cases, classes) scores logits.

    This is logistic regression with positive weights, which a log-normal prior holds near each
    other. Ridge scores shrink towards the classes' `shares` of the cases, so one more number
    shifts them back; unlike an offset for each class, it costs nothing when classes are many.
    """
    n_members, n_cases, n_classes = scores.shape
    flat, centred = scores.reshape(n_members, -1), shares - shares.mean()
    # Platt's rule of succession: cases that are all right must not make the model certain.
    doubt = 1 / (n_cases + 2)
    truth = (1 - doubt) * np.eye(n_classes)[classes] + doubt / n_classes
    truth *= weights[:, np.newaxis]
    usual = np.log(_USUAL_SHARPNESS / n_members)

    def loss(parameters: Floats) -> tuple[float, Floats]:
        logs, shift = parameters[:-1], parameters[-1]
        logits = (np.exp(logs) @ flat).reshape(n_cases, n_classes)
        log_chances = log_softmax(logits + np.log(priors) + shift * centred, axis=1)
        errors = weights[:, np.newaxis] * np.exp(log_chances) - truth
        apart, sharper = logs - logs.mean(), (logs.mean() - usual) / _SHARPNESS_DOUBT
        prior = (apart @ apart + sharper**2 + (shift / _SHIFT_DOUBT) ** 2) / 2
        by_logs = np.exp(logs) * (flat @ errors.ravel()) + apart
        by_logs += sharper / _SHARPNESS_DOUBT / n_members
        by_shift = errors.sum(axis=0) @ centred + shift / _SHIFT_DOUBT**2
        return prior - np.vdot(truth, log_chances), np.append(by_logs, by_shift)

    start, bounds = [usual] * n_members + [0], [(-20, 10)] * n_members + [(None, None)]
    best = minimize(loss, start, jac=True, method="L-BFGS-B", bounds=bounds).x
    return np.exp(best[:-1]), np.log(priors) + best[-1] * centred


def for_numbers(scores: Floats, targets: Floats, weights: Floats) -> Floats:
    """Non-negative least squares on (members, cases) scores, drawn towards equal weights."""
    n_members, roots = len(scores), np.sqrt(weights)
    pull = _PULL * np.sqrt(np.mean(weights * (scores.mean(axis=0) - targets) ** 2))
    design = np.vstack([(scores * roots).T, pull * np.eye(n_members)])
    return nnls(design, np.append(targets * roots, np.full(n_members, pull / n_members)))[0]
