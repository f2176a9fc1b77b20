import pickle

import numpy as np
import pytest
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import cross_val_score

import tsvista as tv


@pytest.fixture
def cases(rng):
    """Three channels of noise; in class b, the middle one has another level."""
    y = np.array(["a", "b"] * 30)
    X = rng.normal(size=(60, 3, 50))
    X[y == "b", 1] += 1
    return X, y


def test_a_level_in_one_channel_is_found_and_named(cases):
    X, y = cases
    model = pickle.loads(pickle.dumps(tv.ProfileClassifier().fit(X[:40], y[:40])))
    assert model.score(X[40:], y[40:]) >= 0.95
    assert model.importance(X[40:], y[40:]).index[0] == "ch1"
    assert model.importance(X[40:], y[40:], by="view").index[0] == "level"


def test_without_amplitude_a_level_cannot_be_seen(cases):
    assert cross_val_score(tv.ProfileClassifier(amplitude=False), *cases, cv=3).mean() < 0.7


def test_series_of_any_lengths_are_told_apart_by_their_dynamics(rng):
    y = np.arange(45) % 3
    noises = [rng.normal(size=length) for length in rng.integers(80, 120, 45)]
    X = [[e, e.cumsum(), np.diff(e)][kind] for e, kind in zip(noises, y, strict=True)]
    assert tv.ProfileClassifier(amplitude=False).fit(X[:30], y[:30]).score(X[30:], y[30:]) >= 0.9


def test_misuse_is_refused(cases):
    X, y = cases
    with pytest.raises(NotFittedError):
        tv.ProfileClassifier().predict(X)
    with pytest.raises(ValueError, match="seen in fit"):
        tv.ProfileClassifier().fit(X, y).importance(X, ["c"] * 60)
