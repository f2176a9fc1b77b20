import re
import runpy
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[1] / "examples"


@pytest.fixture
def printed_by(tmp_path, monkeypatch, capsys):
    def run(name):
        monkeypatch.chdir(tmp_path)
        runpy.run_path(str(EXAMPLES / f"{name}.py"))
        return capsys.readouterr().out

    return run


def test_the_prices_change_of_regime_is_found_within_a_window(printed_by):
    made, found = re.findall(r"\d{4}-\d\d-\d\d", printed_by("price_regimes"))
    assert made == "2022-06-14"
    assert "2022-05" < found < "2023-01"


def test_the_task_is_recognised_in_unseen_subjects(printed_by):
    assert int(re.search(r"(\d+)%", printed_by("eeg_epochs"))[1]) >= 90


def test_activities_are_told_apart_by_the_vertical_axis(printed_by):
    printed = printed_by("wearables")
    assert int(re.search(r"(\d+)%", printed)[1]) >= 90
    assert "mattered most: z" in printed


def test_the_logistic_maps_periodic_windows_are_found(printed_by):
    found = re.findall(r"period (\d+) from r = (\S+) to (\S+)", printed_by("logistic_windows"))
    known = [(6, 3.6266, 3.6304), (5, 3.7382, 3.7411), (3, 3.8284, 3.8415), (6, 3.8415, 3.8476)]
    assert [tuple(map(float, window)) for window in found] == [
        pytest.approx(window, abs=0.004) for window in known
    ]
