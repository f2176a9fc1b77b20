import numpy as np
import pytest

import tsvista as tv
from tests.nulls import NULLS, logistic
from tsvista._runtime.choices import SURROGATES


def autoregressive(rng, shape, memory=0.7):
    x = rng.normal(size=(*shape[:-1], shape[-1] + 30))
    for t in range(1, x.shape[-1]):
        x[..., t] += memory * x[..., t - 1]
    return x[..., 30:]


@pytest.mark.parametrize("method", SURROGATES)
@pytest.mark.parametrize("length", [400, 401])
def test_copies_keep_what_their_null_hypothesis_keeps(method, length, rng):
    x = autoregressive(rng, (2, length))
    x[1] += x[0]
    made = tv.surrogates(x, method, 30)
    assert (np.sort(made) == np.sort(x)).all()
    memory = np.mean([np.corrcoef(copy[0, 1:], copy[0, :-1])[0, 1] for copy in made])
    coupling = np.mean([np.corrcoef(copy)[0, 1] for copy in made])
    assert memory == pytest.approx(0 if method == "shuffle" else 0.7, abs=0.1)
    assert coupling == pytest.approx(0 if method == "shift" else 0.7, abs=0.1)


def test_the_statistics_are_those_of_the_copies_features(rng):
    x = autoregressive(rng, (2, 60))
    test = tv.surrogate_test(x, "phase", n_surrogates=39, rng=3).loc["ch0__ch1__all_path_length"]
    null = tv.feature_table(tv.surrogates(x, "phase", 39, rng=3))[test.name]
    assert test["value"] == tv.feature_vector(x)[test.name]
    assert test["z"] == pytest.approx((test["value"] - null.mean()) / null.std())
    assert test["p"] == min(
        1, (1 + min(sum(null <= test["value"]), sum(null >= test["value"]))) / 20
    )
    assert (test["null_low"], test["null_high"]) == pytest.approx((null.min(), null.max()))


@pytest.mark.parametrize("method", SURROGATES)
def test_a_true_null_is_rejected_about_one_time_in_twenty(method, rng):
    cases = autoregressive(rng, (400, 2, 64), 0 if method == "shuffle" else 0.5)
    table = tv.feature_table(cases, surrogates=method, n_surrogates=39)
    p = table.filter(regex="(path_length|modularity|jsd|ratio_degree)__p$")
    assert 0.03 <= (p <= 0.05).to_numpy().mean() <= 0.07


@pytest.mark.parametrize("name", NULLS)
def test_the_level_holds_on_series_as_recorders_give_them(name, rng):
    method, make = NULLS[name]
    cases = [make(rng, 1)[:, :250] for _ in range(30)]
    options = {"surrogates": method, "n_surrogates": 39, "missing": "interpolate"}
    table = tv.feature_table(cases, "topology,irreversibility", **options)
    rejections = (table.filter(regex="__p$") <= 0.05).sum()
    assert rejections.max() <= 6  # at 5%, more of 30 happen once in 1,700 columns
    assert rejections.mean() <= 0.07 * len(cases)


def test_a_noisy_logistic_map_is_found(rng):
    cases = [logistic(rng, 1) for _ in range(10)]
    table = tv.feature_table(cases, "irreversibility", surrogates="phase", n_surrogates=39)
    assert (table["ch0__irreversibility__p"] <= 0.05).all()


def test_shifts_detect_the_coupling_of_the_strong_var():
    cases, names = tv.simulate.mhvg_benchmark(instances=10, length=1000, rng=1)
    table = tv.feature_table(
        cases[names == "sVAR"], scale="rank", surrogates="shift", n_surrogates=39
    )
    assert (table["ch0__ch1__inter_mean_degree__p"] <= 0.05).mean() >= 0.9


def test_a_feature_that_cannot_vary_is_no_finding():
    assert tv.surrogate_test([4.0] * 30)[["z", "p"]].to_numpy().tolist() == [[0, 1]] * 4


def test_a_windows_test_is_that_of_the_window_alone(rng):
    y = rng.normal(size=50)
    options = {"surrogates": "shuffle", "n_surrogates": 19}
    last = tv.rolling_features(y, 30, 10, n_jobs=2, **options).iloc[-1]
    assert last.tolist() == tv.feature_vector(y[20:], **options).tolist()


def test_no_lag_recurs_before_all_have_been_used():
    steps = np.arange(20.0)
    made = tv.surrogates([steps, steps], "shift", 20)
    lags = [(copy[1, 0] - copy[0, 0]) % 20 for copy in made]
    assert (sorted(lags[:19]), lags[19]) == (list(range(1, 20)), 0)


def test_shifts_need_two_channels():
    with pytest.raises(ValueError, match="two or more channels"):
        tv.surrogate_test([1, 3, 2], "shift")
