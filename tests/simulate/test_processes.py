import numpy as np
import pandas as pd
import pytest
from scipy.stats import ks_2samp

import tsvista as tv
from tests.naive import mining as naive
from tsvista.simulate import garch, mhvg_benchmark, var, white_noise

COVARIANCE = np.array([[1, 0.5, -0.2], [0.5, 2, 0.1], [-0.2, 0.1, 0.7]])


def test_white_noise_has_its_covariance():
    noise = white_noise(100_000, covariance=COVARIANCE, rng=0)
    np.testing.assert_allclose(np.cov(noise), COVARIANCE, atol=0.03)


def test_single_numbers_give_one_row_of_values():
    assert white_noise(5).shape == var(5, 0.5).shape == garch(5).shape == (5,)
    assert white_noise(5, 1).shape == var(5, [[0.5]]).shape == garch(5, [0.1]).shape == (1, 5)
    assert garch(5, covariance=COVARIANCE).shape == white_noise(5, 3, covariance=2).shape == (3, 5)


@pytest.mark.parametrize("lags", [1, 3])
def test_var_follows_its_equation(lags, rng):
    matrices, intercept = rng.uniform(-0.2, 0.2, (lags, 3, 3)), np.array([1.0, -2.0, 0.5])
    noise = white_noise(70, covariance=COVARIANCE, rng=4)
    ours = var(50, matrices, intercept=intercept, covariance=COVARIANCE, burn_in=20, rng=4)
    np.testing.assert_allclose(ours, naive.var(noise, matrices, intercept)[:, 20:])


def test_garch_follows_its_equation():
    weights = np.array([[0.05, 0.02, 1.0], [0.1, 0.05, 0.3], [0.85, 0.88, 0.0]])
    shocks = white_noise(70, covariance=COVARIANCE, rng=4)
    expected = np.array([naive.garch(*each) for each in zip(shocks, *weights, strict=True)])
    ours = garch(50, *weights, covariance=COVARIANCE, burn_in=20, rng=4)
    np.testing.assert_allclose(ours, expected[:, 20:])


def test_student_shocks_are_not_rescaled():
    values = garch(200_000, 1, 0, 0, degrees_of_freedom=10, rng=0)
    assert values.var() == pytest.approx(10 / 8, rel=0.02)


def test_more_instances_leave_the_first_as_they_were():
    few, more = mhvg_benchmark(2, 40)[0], mhvg_benchmark(3, 40)[0]
    np.testing.assert_array_equal(few.reshape(6, 2, -1), more.reshape(6, 3, -1)[:, :2])
    assert len(np.unique(more)) == more.size
    assert not np.array_equal(few, mhvg_benchmark(2, 40, rng=1)[0])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: white_noise(0), "length"),
        (lambda: white_noise(5, 2, covariance=COVARIANCE), "2 x 2"),
        (lambda: white_noise(5, covariance=[[1, 2], [2, 1]]), "positive definite"),
        (lambda: white_noise(5, covariance=[[1, 0.5], [0, 1]]), "symmetric"),
        (lambda: white_noise(10**10), "limit"),
        (lambda: var(5, [0.1, 0.2]), "square matrix"),
        (lambda: var(5, np.nan), "finite"),
        (lambda: var(5, np.eye(2), intercept=[1, 2, 3]), "intercept"),
        (lambda: var(5000, 2.0), "overflows"),
        (lambda: garch(5, omega=0), "positive"),
        (lambda: garch(5, [1, 1], [0.1] * 3), "each of the 3"),
        (lambda: garch(5, degrees_of_freedom=0), "degrees_of_freedom"),
        (lambda: mhvg_benchmark(10**6), "limit"),
    ],
)
def test_bad_parameters_are_refused(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_benchmark_has_the_dynamics_of_the_authors_series(data):
    def fitted(series):
        earlier = np.column_stack([series[:, :-1].T, np.ones(series.shape[1] - 1)])
        return np.linalg.lstsq(earlier, series[:, 1:].T)[0]

    for series, process in zip(*mhvg_benchmark(1), strict=True):
        theirs = pd.read_csv(data / "mhvg2mts" / f"sim_{process}.csv")[["Y_1", "Y_2"]].to_numpy().T
        if "GARCH" not in process:  # least squares does not settle under their heavy tails
            np.testing.assert_allclose(fitted(series)[:2], fitted(theirs)[:2], atol=0.06)
            np.testing.assert_allclose(series.mean(axis=1), theirs.mean(axis=1), atol=0.4)


def test_benchmark_features_are_distributed_as_the_authors(data):
    theirs = pd.read_csv(data / "mhvg2mts" / "features.csv").groupby("process")
    cases, processes = mhvg_benchmark(instances=10)
    for process, ours in tv.feature_table(cases, n_jobs=-1).groupby(processes):
        assert ks_2samp(ours, theirs.get_group(process).iloc[:, 2:]).pvalue.min() > 1e-5, process
