import inspect
import warnings
from unittest import mock

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import RidgeClassifier
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.utils import estimator_checks

import tsvista as tv
from tests.naive import images as naive

NAMES = ["GramianAngularField", "MarkovTransitionField", "RecurrencePlot", "JointRecurrencePlot"]


def pyts_class(name):
    """pyts compiles all its loops on import, which takes longer than running these as Python."""
    import numba.typed

    with mock.patch.object(numba.config, "DISABLE_JIT", True):
        module = pytest.importorskip("pyts.multivariate.image" if "Joint" in name else "pyts.image")
    return getattr(module, name)


def random_options(name, length, rng):
    def pick(*choices):
        return choices[rng.integers(len(choices))]

    if "Recurrence" in name:
        options = {
            "dimension": pick(1, 2, 3, 0.11),
            "time_delay": pick(1, 2, 0.031),
            "threshold": pick(None, "point", "distance", 0.8),
            "percentage": pick(30, 50, 100, rng.uniform(30, 100)),
        }
        if name == "RecurrencePlot":
            return options | {"flatten": pick(False, True)}
        return options | pick({}, {"threshold": [None, "point", 1.5], "percentage": (35, 60, 40)})
    options = {
        "image_size": pick(1.0, rng.uniform(0.01, 1), int(rng.integers(1, length + 1))),
        "overlapping": pick(False, True),
        "flatten": pick(False, True),
    }
    if name == "GramianAngularField":
        return options | {
            "sample_range": pick((-1, 1), (0, 1), (-0.3, 0.6), None),
            "method": pick("s", "d", "summation", "difference"),
        }
    strategy = pick("quantile", "uniform", "normal")
    return options | {"n_bins": int(rng.integers(2, 17)), "strategy": strategy}


@pytest.mark.parametrize("name", NAMES)
def test_images_equal_those_of_pyts_over_random_options(name, rng):
    for _ in range(120):
        length = int(rng.integers(20, 45))
        options = random_options(name, length, rng)
        X = rng.normal(size=(2, 3, length) if "Joint" in name else (3, length))
        X = [X, X.cumsum(axis=-1), X.round(1)][rng.integers(3)]
        X = np.tanh(X) if options.get("sample_range", ()) is None else X
        with warnings.catch_warnings(action="ignore"):
            expected = pyts_class(name)(**options).transform(X)
        images = getattr(tv, name)(**options).transform(X)
        assert_allclose(images, expected, rtol=0, atol=1e-6, strict=True, err_msg=str(options))


@pytest.mark.parametrize("name", NAMES)
def test_parameters_start_as_those_of_pyts(name):
    ours, theirs = (
        [(p.name, p.default, p.kind) for p in inspect.signature(transformer).parameters.values()]
        for transformer in (getattr(tv, name), pyts_class(name))
    )
    assert ours[: len(theirs)] == theirs


@pytest.mark.parametrize(
    "transformer",
    [getattr(tv, name)(flatten=True) for name in NAMES]
    + [getattr(tv, name)(flatten=True, learn=True) for name in NAMES[:2]],
    ids=str,
)
def test_scikit_learns_checks_pass(transformer):
    one_series = "a 1-D array is one series"
    estimator_checks.check_estimator(
        transformer,
        expected_failed_checks={"check_fit1d": one_series, "check_fit2d_predict1d": one_series},
        on_skip=None,
    )
    for check in (
        estimator_checks.check_set_output_transform_pandas,
        estimator_checks.check_transformer_get_feature_names_out,
        estimator_checks.check_transformer_get_feature_names_out_pandas,
    ):
        with warnings.catch_warnings(action="ignore"):
            check(type(transformer).__name__, transformer)


@pytest.mark.parametrize(
    ("name", "image"), list(zip(NAMES, [tv.gaf, tv.mtf, tv.recurrence_plot], strict=False))
)
def test_one_series_channels_lists_and_frames(name, image, rng):
    transformer, X = getattr(tv, name)(image_size=16), rng.normal(size=(4, 2, 10))
    for form in (X[0, 0], X[0], X, [X[0], X[1, :, :7]]):
        assert_array_equal(transformer.fit_transform(form), image(form, 16))
    assert_array_equal(transformer.fit_transform(pd.DataFrame(X[0])), image(X[0], 16))
    with pytest.raises(ValueError, match="X has 9 features"):
        transformer.transform(X[0, :, 1:])
    assert transformer.set_params(flatten=True).fit_transform(X).shape == (4, 2 * 16 * 16)
    assert transformer.get_feature_names_out()[[1, -1]].tolist() == ["ch0__0_1", "ch1__15_15"]


def test_a_joint_plot_takes_cases_of_any_lengths(rng):
    cases = [rng.normal(size=(3, length)) for length in (6, 25)]
    joint = tv.JointRecurrencePlot(image_size=12).fit_transform(cases)
    assert_allclose(joint, tv.recurrence_plot(cases, 12).prod(axis=1))
    with pytest.raises(ValueError, match="2 entries, but there are 3 channels"):
        tv.JointRecurrencePlot(threshold=[1, 2]).transform(cases)


@pytest.mark.parametrize("name", NAMES[:2])
def test_learning_keeps_amplitude_and_level(name, rng):
    x = rng.normal(size=64)
    X = np.array([x, x / 4, x + 2])
    plain, learned = (getattr(tv, name)(learn=learn).fit_transform(X) for learn in (False, True))
    assert_allclose(plain[1:], [plain[0]] * 2, atol=1e-7)
    assert (abs(learned[1:] - learned[0]).mean(axis=(1, 2)) > 0.05).all()


def test_images_feed_a_pipeline(rng):
    y = np.arange(40) % 2
    X = np.sin(np.arange(64) / (4 + y[:, None])) + rng.normal(size=(40, 64)) / 3
    model = make_pipeline(tv.GramianAngularField(16, flatten=True, learn=True), RidgeClassifier())
    assert cross_val_score(model, X, y, cv=2).mean() == 1


@pytest.mark.parametrize("name", NAMES[:2])
def test_test_data_change_nothing_that_was_learned(name, rng):
    train, test = rng.normal(size=(2, 5, 2, 20))
    transformer = getattr(tv, name)(learn=True)
    with pytest.raises(NotFittedError):
        transformer.transform(test)
    alone = transformer.fit(train).transform(test[:1])
    test[1:] *= 1000
    assert_array_equal(transformer.transform(test)[:1], alone)
    with pytest.raises(ValueError, match="1 channel"):
        transformer.transform(test[:, 0])


def test_the_learned_scale_is_each_channels_own_and_can_be_undone(rng):
    X = rng.normal(size=(5, 2, 20)) * [[1], [100]]
    for flatten in (False, True):
        field = tv.GramianAngularField(sample_range=(0, 1), learn=True, flatten=flatten).fit(X)
        assert_array_equal([field.data_min_, field.data_max_], [X.min((0, 2)), X.max((0, 2))])
        assert_allclose(field.inverse_transform(field.transform(X)), X, atol=1e-5)
    with pytest.raises(ValueError, match="sample_range"):
        tv.GramianAngularField().inverse_transform(tv.gaf(X))


def test_learned_channels_are_matched_by_name(rng):
    frame = pd.DataFrame(rng.normal(size=(9, 2)) * [1, 100], columns=["a", "b"])
    field = tv.GramianAngularField(learn=True).fit([frame])
    assert_array_equal(field.transform([frame[["b", "a"]]]), field.transform([frame]))


@pytest.mark.parametrize("learn", [True, "bins"])
def test_the_learned_chain_pools_cases_without_joining_them(learn, rng):
    cases = [rng.normal(size=(2, length)) for length in (1, 9, 9, 30)]
    field = tv.MarkovTransitionField(5, n_bins=4, learn=learn).fit(cases)
    for channel in (0, 1):
        rows = [case[channel] for case in cases]
        edges = np.quantile(np.concatenate(rows), [0.25, 0.5, 0.75])
        matrix = naive.transition_matrix(rows, edges)
        assert_allclose(field.bin_edges_[channel], edges)
        assert_allclose(field.transition_matrix_[channel], matrix)
        expected = naive.mtf(rows[3], 5, edges, matrix if learn is True else None)
        assert_allclose(field.transform(cases)[3, channel], expected)
