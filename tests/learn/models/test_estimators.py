import pickle

import numpy as np
import pandas as pd
import pytest
from scipy.signal import lfilter
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import cross_val_score
from sklearn.utils import estimator_checks as checks

import tsvista as tv


@pytest.fixture
def cases(rng):
    """Three channels of noise; in class b, the middle one has another level."""
    y = np.array(["a", "b"] * 30)
    X = rng.normal(size=(60, 3, 50))
    X[y == "b", 1] += 1
    return X, y


def autoregressions(rng, coefficients, length=200):
    return np.array([lfilter([1], [1, -it], rng.normal(size=length)) for it in coefficients])


@checks.parametrize_with_checks(
    [tv.ProfileClassifier(), tv.ProfileRegressor()],
    expected_failed_checks=lambda _: {
        "check_sample_weight_equivalence_on_dense_data": "copies of a case fall in several folds"
    },
)
def test_estimator_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("model", [tv.ProfileClassifier(), tv.ProfileRegressor()])
def test_the_names_of_time_steps_are_checked(model):
    checks.check_dataframe_column_names_consistency(type(model).__name__, model)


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


def test_a_rhythm_is_found_at_its_time_scale(rng):
    y = np.arange(80) % 2
    wave = np.sin(2 * np.pi * (np.arange(300) / 40 + rng.random((80, 1))))
    X = rng.normal(size=(80, 300)) + 0.5 * wave * y[:, np.newaxis]
    falls = tv.ProfileClassifier().fit(X[:40], y[:40]).importance(X[40:], y[40:], by="scale")
    assert falls.index.name == "scale"
    assert 8 <= falls.index[0] <= 32


def test_which_of_two_channels_leads_is_found_in_their_pair(rng):
    y, noise = np.arange(60) % 2, autoregressions(rng, [0.8] * 60, 103)
    X = np.stack([noise[:, 3:], noise[:, :-3]], axis=1)
    X[y == 1] = X[y == 1, ::-1]
    model = tv.ProfileClassifier().fit(X[:30], y[:30])
    assert model.score(X[30:], y[30:]) == 1
    assert model.importance(X[30:], y[30:]).index[0] == "ch0__ch1"
    assert model.member_weights_.sum() == pytest.approx(1)


def test_a_rare_class_is_found(rng):
    y, truth = np.repeat([0, 0.4], [95, 5]), np.repeat([0, 0.4], 100)
    model = tv.ProfileClassifier().fit(autoregressions(rng, y), y > 0)
    is_right = model.predict(autoregressions(rng, truth)) == (truth > 0)
    assert is_right.reshape(2, -1).mean(axis=1).min() >= 0.85


def test_the_regressor_recovers_a_coefficient_in_any_unit(rng):
    y = rng.uniform(-0.8, 0.8, 120)
    X, y = autoregressions(rng, y), 1e6 + 1e-3 * y
    model = tv.ProfileRegressor().fit(X[:60], y[:60])
    assert model.score(X[60:], y[60:]) > 0.95
    assert model.importance(X[60:], y[60:], by="scale").index[0] == 1


@pytest.mark.parametrize("form", [np.array, list])
def test_without_amplitude_another_unit_gives_the_same_answers(form, rng):
    y = np.arange(40) % 2
    X = autoregressions(rng, 0.4 * y)
    model = tv.ProfileClassifier(amplitude=False).fit(form(X[:20]), y[:20])
    expected = model.predict_proba(form(X[20:]))
    assert model.predict_proba(form(X[20:] * 1e-6 + 3)) == pytest.approx(expected, abs=1e-3)


def test_channels_are_matched_by_name_and_later_parameters_change_nothing(cases):
    X, y = cases
    frames = [pd.DataFrame(case.T, columns=["u", "v", "w"]) for case in X]
    model = tv.ProfileClassifier().fit(frames, y)
    expected = model.predict_proba(X[:5])
    model.set_params(amplitude=False, pairs="none")
    assert np.array_equal(model.predict_proba([it[["w", "u", "v"]] for it in frames[:5]]), expected)
    with pytest.raises(ValueError, match="that fit saw, X lacks"):
        model.predict(X[:, :2])


def test_gaps_are_refused_by_case_or_dealt_with(cases):
    X, y = cases
    X[43, 1, 7] = np.nan
    with pytest.raises(ValueError, match="case 43"):
        tv.ProfileClassifier().fit(X, y)
    assert tv.ProfileClassifier(missing="drop").fit(X[:40], y[:40]).score(X[40:], y[40:]) >= 0.95


def test_an_archive_problem_with_52_classes_of_two_cases_is_learned(data):
    with np.load(data / "archive/ucr/PigArtPressure.npz") as problem:
        model = tv.ProfileClassifier().fit(problem["X_train"], problem["y_train"])
        assert model.score(problem["X_test"][::4], problem["y_test"][::4]) > 0.9
