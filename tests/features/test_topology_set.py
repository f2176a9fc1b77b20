import io
from itertools import product

import numpy as np
import pandas as pd
import pytest

import tsvista as tv
from tests.shapes import PAIRS, pair
from tsvista import measures


def every_shape(length, rng):
    return np.array([pair(shape, length, rng) for shape in PAIRS])


def test_each_column_is_the_measure_of_its_name(rng):
    cases = np.concatenate([tv.simulate.fbm(800, h, rng, n_channels=3) for h in (0.1, 0.5, 0.8)])
    cases = np.concatenate([cases, cases.round(), rng.integers(0, 9, (3, 800))])
    for y, (_, row) in zip(cases, tv.feature_table(cases, "topology").iterrows(), strict=True):
        graph = tv.hvg(y)
        counts = measures.motifs(graph)
        assert counts.pop("clique") == 0
        expected = {
            "mean_degree": measures.mean_degree(graph),
            "tail_rate": measures.tail_rate(graph),
            "clustering": measures.clustering(graph),
            "transitivity": measures.transitivity(graph),
            "assortativity": measures.assortativity(graph),
            "path_length": measures.mean_path_length(graph),
            "fractal_dimension": measures.fractal_dimension(graph).dimension,
            **{f"motif_{name}": count / sum(counts.values()) for name, count in counts.items()},
            "local_minima": np.mean([y[t - 1] > y[t] < y[t + 1] for t in range(1, 799)]),
        }
        defined = {f"ch0__{name}": value for name, value in expected.items() if np.isfinite(value)}
        assert row.index.tolist() == [f"ch0__{name}" for name in expected]
        assert row[list(defined)].to_dict() == defined


@pytest.mark.parametrize("length", [2, 3, 4, 7])
def test_every_short_series_has_finite_features(length):
    cases = np.array(list(product(range(3), repeat=length)))
    assert np.isfinite(tv.feature_table(cases, "topology").to_numpy()).all()


@pytest.mark.parametrize("length", [20, 400])
def test_a_row_is_finite_and_does_not_depend_on_the_others(length, rng):
    cases = every_shape(length, rng)
    table = tv.feature_table(cases, "topology", n_jobs=2).to_numpy()
    assert np.isfinite(table).all()
    assert (table == [tv.feature_vector(case, "topology") for case in cases]).all()


def test_the_transformer_and_the_command_give_the_functions_values(rng, tsvista, tmp_path):
    frame = pd.DataFrame({"x": rng.normal(size=200), "y": rng.normal(size=200).cumsum()})
    expected = tv.feature_vector(frame, "topology")
    transformed = tv.VisibilityFeatures("topology").fit_transform(frame.to_numpy().T[np.newaxis])
    assert (np.asarray(transformed)[0] == expected).all()
    frame.to_csv(tmp_path / "series.csv", index=False)
    printed = tsvista("features", tmp_path / "series.csv", "--set", "topology").out
    row = pd.read_csv(io.StringIO(printed))[expected.index].iloc[0]
    assert row.tolist() == pytest.approx(expected.tolist())
