import pickle
from dataclasses import fields

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import RidgeClassifier
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils import estimator_checks as checks

import tsvista as tv
from tsvista.features.options import FEATURE_SETS, FeatureOptions


@checks.parametrize_with_checks([tv.VisibilityFeatures()])
def test_estimator_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize(
    "check",
    [
        checks.check_transformer_get_feature_names_out,
        checks.check_transformer_get_feature_names_out_pandas,
        checks.check_get_feature_names_out_error,
        checks.check_dataframe_column_names_consistency,
        checks.check_set_output_transform,
        checks.check_set_output_transform_pandas,
        checks.check_global_output_transform_pandas,
        checks.check_set_output_transform_polars,
    ],
)
@pytest.mark.filterwarnings("ignore:X (has|does not have valid) feature names")
def test_checks_of_names_and_output(check):
    check("VisibilityFeatures", tv.VisibilityFeatures())


@pytest.mark.parametrize("feature_set", FEATURE_SETS)
def test_every_set_gives_the_feature_table(feature_set, rng):
    cases = [rng.normal(size=(2, length)) for length in (64, 80, 64)]
    features = tv.VisibilityFeatures(feature_set).set_output(transform="pandas")
    pd.testing.assert_frame_equal(
        features.fit_transform(cases), tv.feature_table(cases, feature_set)
    )


def test_every_option_is_passed_on(rng):
    cases = rng.uniform(1, 2, (3, 4, 40))
    cases[0, 1, 5] = np.nan
    options = {"scale": "rank", "missing": "drop", "pairs": "ring", "pool": True}
    options |= {"surrogates": "shuffle", "n_surrogates": 3}
    features = tv.VisibilityFeatures(**options, preprocess="log_return", random_state=7).fit(cases)
    expected = tv.feature_table(cases, **options, transform="log_return", rng=7)
    np.testing.assert_array_equal(features.transform(cases), expected)
    assert list(features.get_feature_names_out()) == list(expected.columns)
    renamed = {"transform", "rng", "min_coverage"}
    assert {it.name for it in fields(FeatureOptions)} - renamed <= features.get_params().keys()


def test_only_two_dimensional_input_is_held_to_its_length(rng):
    features = tv.VisibilityFeatures().fit(rng.normal(size=(3, 20)))
    with pytest.raises(ValueError, match="expecting 20"):
        features.transform(rng.normal(size=(3, 21)))
    assert features.transform(rng.normal(size=(3, 1, 21))).shape == (3, 4)
    assert features.transform([[1, 2, 3], [3, 1, 2, 4]]).shape == (2, 4)
    assert features.fit([[1, 2, 3]]).transform(rng.normal(size=(3, 21))).shape == (3, 4)


def test_channels_are_matched_by_name_or_else_by_position(rng):
    values = rng.normal(size=(30, 2))
    frame = pd.DataFrame(values, columns=["load", "heat"])
    features = tv.VisibilityFeatures(pairs=[("heat", "load")])
    expected = features.fit_transform([frame])
    np.testing.assert_array_equal(features.transform([frame[["heat", "load"]]]), expected)
    np.testing.assert_array_equal(features.transform(values.T[np.newaxis]), expected)
    for wrong in ([frame.rename(columns={"heat": "cold"})], rng.normal(size=(2, 3, 30))):
        with pytest.raises(ValueError, match=r"lacks .*'heat' and adds 'c"):
            features.transform(wrong)


def test_a_lone_channel_keeps_its_name(rng):
    temp, pressure = (pd.DataFrame({name: rng.normal(size=30)}) for name in ("temp", "pressure"))
    with pytest.raises(ValueError, match="lacks 'temp' and adds 'pressure'"):
        tv.VisibilityFeatures().fit([temp]).transform([pressure])


def test_a_fresh_seed_is_drawn_once_and_pickled(rng):
    cases = rng.normal(size=(4, 2, 200))
    features = tv.VisibilityFeatures(random_state=None).fit(cases)
    copy = pickle.loads(pickle.dumps(features))
    np.testing.assert_array_equal(copy.transform(cases), features.transform(cases))


def test_ragged_lists_cross_validate_in_parallel(rng):
    noise = [rng.normal(size=(2, rng.integers(150, 200))) for _ in range(24)]
    cases = noise[:12] + [each.cumsum(axis=1) for each in noise[12:]]
    model = make_pipeline(tv.VisibilityFeatures(), StandardScaler(), RidgeClassifier())
    scores = cross_val_score(model, cases, [0] * 12 + [1] * 12, cv=2, n_jobs=2, error_score="raise")
    assert scores.min() > 0.9
