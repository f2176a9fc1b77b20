import numpy as np
import pandas as pd
import pytest

import tsvista as tv
from tsvista.features.options import FEATURE_SETS


@pytest.mark.parametrize("name", FEATURE_SETS)
def test_every_column_has_words_of_its_own_and_says_if_it_is_symmetric(name, rng):
    x = rng.normal(size=(2, 1600)).cumsum(axis=1)
    found, swapped = (tv.feature_vector(it, name, pairs="all") for it in (x, x[::-1]))
    records = tv.describe(found)
    assert records.index.equals(found.index)
    assert set(records["set"]) == {name}
    assert not records.duplicated(["channel", "partner", "meaning"]).any()
    assert not records["meaning"].str.contains(r"[_{]").any()
    by_chance = records["measure"].str.contains("communities|modularity")  # of the nodes' order
    symmetric = records["partner"].notna() & records["symmetric"] & ~by_chance
    np.testing.assert_allclose(swapped[symmetric], found[symmetric], atol=1e-9)


def test_time_scales_are_in_seconds_where_the_rate_is_known(rng):
    frame = pd.DataFrame({"y": rng.normal(size=99)}, pd.date_range("2024", periods=99, freq="5min"))
    for series, words in [(frame, "20 min"), (frame.reset_index(drop=True), "4 steps")]:
        records = tv.describe(tv.feature_vector(series, "irreversibility"))
        assert records.loc["y__irreversibility_4", "meaning"].endswith(words)


def test_a_saved_table_is_described(rng, tmp_path):
    names = ["a__b", "c", "p"]
    pd.DataFrame(rng.normal(size=(300, 3)), columns=names).to_csv(tmp_path / "x.csv", index=False)
    options = {"rate": 100, "surrogates": "shuffle", "n_surrogates": 3, "bands": {"slow": (1, 9)}}
    expected = tv.describe(tv.feature_vector(tv.read(tmp_path / "x.csv"), "mhvg,mnvg", **options))
    for name in ("f.parquet", "f.csv"):
        tv.write_features(tmp_path / "x.csv", tmp_path / name, "mhvg,mnvg", **options)
    assert tv.describe(tmp_path / "f.parquet").equals(expected)
    assert tv.describe(pd.read_parquet(tmp_path / "f.parquet")).equals(expected)
    told_by_names = ["set", "measure", "band", "statistic"]
    assert tv.describe(tmp_path / "f.csv")[told_by_names].equals(expected[told_by_names])
    row = expected.loc["a__b__c__slow_mnvg_all_jsd__z"]
    assert row[["channel", "partner", "set", "band"]].tolist() == ["a__b", "c", "mnvg", "slow"]
