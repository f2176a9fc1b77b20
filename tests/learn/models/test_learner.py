"""The learner, on made-up tables."""

import numpy as np
import pytest
from scipy.special import softmax

from tests.naive import ridge as naive
from tsvista.learn.models import blending, ensemble, ranks, ridge, training
from tsvista.learn.models.importance import importance
from tsvista.learn.models.training import fit_classes, fit_numbers

FAMILIES = ["signal", "noise"] * 20


def table_for(y, rng, strength=0.5):
    table = rng.normal(size=(len(y), len(FAMILIES)))
    table[:, ::2] += strength * np.asarray(y)[:, np.newaxis]
    return table


def test_ranks_are_interpolated_between_octiles(rng):
    table, others = rng.lognormal(size=(81, 5)), rng.lognormal(0, 2, size=(50, 5))
    table[0] = 1e300
    found = ranks.ranks(others, ranks.octiles(table))
    for column, values, expected in zip(table.T, others.T, found.T, strict=True):
        line = np.interp(values, np.sort(column)[::10], np.linspace(-127, 127, 9))
        assert np.abs(line - expected).max() <= 0.5


def test_a_shared_value_gets_its_middle_rank_whatever_its_rounding():
    table = np.repeat([-1.0, 0.3, 1], [2, 5, 2])[:, np.newaxis]
    found = ranks.ranks(np.array([[0.3], [0.1 + 0.2], [-9], [1e308]]), ranks.octiles(table))
    assert found.ravel().tolist() == [0, 0, -127, 127]


@pytest.mark.parametrize("n_landmarks", [30, 12])
def test_a_member_equals_its_description(n_landmarks, rng, monkeypatch):
    monkeypatch.setattr(ridge, "MOST_LANDMARKS", n_landmarks)
    monkeypatch.setattr(ridge, "_ROWS_AT_ONCE", 7)
    train, others = np.split(rng.integers(-127, 128, (40, 1100), np.int8), [30])
    strata, weights, targets = np.arange(30) % 3, rng.uniform(0.2, 3, 30), rng.normal(size=(30, 2))
    member = ridge.fit_member(ridge.Cases(train, targets, strata, weights), [0.01, 1])
    assert member.gains == pytest.approx(naive.gains(train, strata, weights), abs=1e-4)
    points, others_points = (np.rint(it * member.gains).astype(int) for it in (train, others))
    expected = [
        naive.predictions(points, targets, weights, penalty, n_landmarks, others_points)
        for penalty in (0.01, 1)
    ]
    assert member.predict(others) == pytest.approx(np.hstack(expected), abs=1e-6)


def test_blending_recovers_the_weights_that_made_the_targets(rng):
    scores, truth, ones = rng.normal(size=(2, 4000, 3)), np.array([0.5, 2]), np.ones(4000)
    shares = np.array([0.6, 0.3, 0.1])
    offsets = np.log(shares) - 2 * (shares - shares.mean())
    chances = softmax(np.tensordot(truth, scores, 1) + offsets, axis=1)
    classes = rng.multinomial(1, chances).argmax(axis=1)
    found = blending.for_classes(scores, classes, ones, shares, shares)
    assert np.hstack(found) == pytest.approx(np.hstack([truth, offsets]), abs=0.12)
    numbers = truth @ scores[:, :, 0] + rng.normal(size=4000)
    assert blending.for_numbers(scores[:, :, 0], numbers, ones) == pytest.approx(truth, abs=0.05)


@pytest.mark.parametrize("strength", [0, 0.3, 0.6])
def test_probabilities_are_calibrated(strength, rng):
    y, truth = rng.random(400) < 0.3, rng.random(3000) < 0.3
    model = fit_classes(table_for(y, rng, strength), FAMILIES, y)
    chances = model.probabilities(table_for(truth, rng, strength))[:, 1]
    assert np.abs(np.bincount((10 * chances).astype(int), chances - truth)).sum() / 3000 < 0.05


def test_the_member_that_knows_gets_the_weight(rng):
    y = rng.random(200)
    for model in (
        fit_classes(table_for(y, rng, 3), FAMILIES, y > 0.5),
        fit_numbers(table_for(y, rng, 3), FAMILIES, y),
    ):
        assert model.families.tolist() == ["signal", "noise"]
        assert model.weights[0] > 4 * model.weights[1]


def test_whole_groups_are_left_out_so_near_copies_give_no_confidence(rng):
    subjects, strangers = np.arange(300) // 10, rng.normal(size=(200, 40))
    # Thirty subjects' labels may fit their features by luck, so this is a mean over studies.
    tables = rng.normal(size=(10, 30, 40))[:, subjects] + rng.normal(0, 0.2, (10, 300, 40))

    def of_strangers(fit, groups):
        models = [fit(table, FAMILIES, subjects % 2, groups=groups) for table in tables]
        return np.array([model.scores(strangers) for model in models])

    def confidence(groups):
        return softmax(of_strangers(fit_classes, groups), axis=2).max(axis=2).mean()

    assert confidence(None) > 0.75
    assert confidence([f"subject {it}" for it in subjects]) < 0.6
    assert of_strangers(fit_numbers, subjects).std() < of_strangers(fit_numbers, None).std() * 0.6


def test_a_class_for_each_group_cannot_be_calibrated_and_says_so(rng):
    y = np.arange(40) % 2
    with pytest.warns(UserWarning, match="not calibrated"):
        model = fit_classes(table_for(y, rng, 2), FAMILIES, y, groups=y)
    assert model.weights[0] == model.weights[1] > 1


def test_class_weights_shift_the_odds_and_equal_sample_weights(rng):
    y = np.arange(400) % 5 == 0
    table = table_for(y, rng, 0)
    plain = fit_classes(table, FAMILIES, y)
    weighted = [
        fit_classes(table, FAMILIES, y, **options).probabilities(
            table_for(y, np.random.default_rng(1), 0)
        )
        for options in (
            {"class_weight": "balanced"},
            {"class_weight": {True: 4}},
            {"sample_weight": 10 + 30 * y},
        )
    ]
    assert plain.probabilities(table_for(y, rng, 0))[:, 1].mean() == pytest.approx(0.2, abs=0.03)
    assert weighted[0][:, 1].mean() == pytest.approx(0.5, abs=0.03)
    assert np.allclose(weighted[0], weighted[1:], atol=1e-4)


def test_a_case_of_no_weight_is_as_good_as_absent(rng):
    y = np.arange(60) % 3
    table, kept = table_for(y, rng), np.arange(60) >= 20
    for fit in (fit_classes, fit_numbers):
        expected = fit(table[kept], FAMILIES, y[kept]).scores(table)
        assert fit(table, FAMILIES, y, sample_weight=kept).scores(table) == pytest.approx(expected)
    model = fit_classes(table, FAMILIES, y, sample_weight=y != 1, class_weight="balanced")
    assert model.probabilities(table)[:, 1].max() < 1e-100


def test_many_cases_are_read_in_parts_and_few_are_kept(rng, monkeypatch):
    for module in (ridge, training):
        monkeypatch.setattr(module, "MOST_LANDMARKS", 60)
    monkeypatch.setattr(ensemble, "_CELLS_AT_ONCE", 4000)
    y, asked = np.arange(1000) >= 980, []
    table = table_for(y, rng, 2)

    class Lazy:
        shape = table.shape

        def __getitem__(self, rows):
            asked.append(rows)
            return table[rows]

    model = fit_classes(Lazy(), FAMILIES, y)
    assert sorted(np.concatenate(asked)) == list(range(1000))
    assert max(map(len, asked)) <= 100
    assert model.landmarks.shape == (60, 40)
    assert np.array_equal(model.predict(table_for(y, rng, 2)), y)


def test_a_prediction_does_not_depend_on_the_other_rows(rng):
    y = np.arange(50) % 2
    model, table = fit_classes(table_for(y, rng), FAMILIES, y), table_for(y, rng)
    alone = np.vstack([model.scores(row[np.newaxis]) for row in table])
    assert alone == pytest.approx(model.scores(table), abs=1e-11)


def test_importance_equals_predicting_again_with_shuffled_columns(rng):
    y = rng.random(50)
    model, table = fit_numbers(table_for(y, rng, 2), FAMILIES, y), table_for(y, rng, 2)
    keys = ["first"] * 10 + [None] * 5 + ["last"] * 25
    found, random = importance(model, table, y, keys, rng=3), np.random.default_rng(3)
    rows, *orders = (random.permutation(50) for _ in range(6))

    def error(rows_of_table):
        return np.mean((model.predict(rows_of_table) - y[rows]) ** 2) / y.var()

    assert found.index.tolist() == ["last", "first"]
    for key, fall in found.items():
        shuffled = [np.where(np.array(keys) == key, table[rows][it], table[rows]) for it in orders]
        assert fall == pytest.approx(np.mean([*map(error, shuffled)]) - error(table[rows]))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"y": [0] * 10}, "one class"),
        ({"y": [0, 1]}, "y has 2 values"),
        ({"table": np.ones((10, 40))}, "nothing to learn"),
        ({"sample_weight": [-1] + [1] * 9}, "not negative"),
        ({"sample_weight": [1, 2]}, "sample_weight must"),
        ({"class_weight": "even"}, "class_weight"),
        ({"groups": ["ann"] * 10}, "one group"),
        ({"groups": [None] + [1, 2, 3] * 3}, "groups must"),
        ({"groups": 3}, "groups must"),
    ],
)
def test_bad_input_is_refused(options, message, rng):
    usual = {"table": rng.normal(size=(10, 40)), "families": FAMILIES, "y": [0, 1] * 5}
    with pytest.raises(ValueError, match=message):
        fit_classes(**usual | options)
