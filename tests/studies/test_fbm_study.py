from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from tsvista.studies import fbm
from tsvista.studies.fbm.claims import claims
from tsvista.studies.fbm.experiment import QUICK, SHOWN, Design, experiment
from tsvista.studies.fbm.page import FILES
from tsvista.studies.fbm.summaries import by_exponent

# Means of another simulation of exact motions: 20 series of 10,000 steps for each exponent, and
# 6 of 3,000 steps for the dimensions.
REFERENCE = pd.DataFrame(
    {
        "tail_rate": [0.44, 0.52, 0.62, 0.76, 0.92],
        "clustering": [0.641, 0.626, 0.605, 0.567, 0.420],
        "path_length": [17, 38, 103, 300, 1168],
        "assortativity": [0.130, 0.061, 0.023, 0.032, 0.257],
        "path": [0.527, 0.517, 0.518, 0.524, 0.555],
        "paw": [0.239, 0.264, 0.281, 0.291, 0.281],
        "star": [0.202, 0.178, 0.150, 0.123, 0.093],
        "diamond": [0.033, 0.042, 0.051, 0.062, 0.071],
        "dimension": [2.18, 2.00, 1.64, 1.36, 1.13],
        "paper_dimension": [1.63, 1.61, 1.42, 1.21, 1.01],
    },
    SHOWN,
)


@pytest.fixture(scope="module")
def results():
    return experiment(Design(SHOWN, 20, 10_000, 3000, 200, (250, 500, 1000)), 2, 0, False)


def test_the_means_agree_with_the_reference(results):
    means, deviations = by_exponent(results.topology), by_exponent(results.topology, "std")
    for column in REFERENCE.columns[:-2]:
        rounding = {"tail_rate": 0.005, "path_length": 0.5}.get(column, 0.0005)
        chance = 3 * deviations[column] * np.sqrt(2 / 20)
        assert (abs(means[column] - REFERENCE[column]) <= chance + rounding).all(), column
    dimensions = REFERENCE.columns[-2:]
    assert abs(by_exponent(results.dimensions) - REFERENCE)[dimensions].max(axis=None) <= 0.15


def test_every_cover_is_proven_and_annealing_never_beats_it(results):
    assert (results.boxes["boxes"] == results.boxes["bound"]).all()
    assert (results.annealing["annealing"] >= results.annealing["greedy"]).all()


def test_verdicts_follow_the_numbers(results):
    trends = ["The tail rate λ rises with H", "Clustering falls with H"]
    mirrored = replace(results, topology=results.topology.eval("hurst = 1 - hurst").round(6))
    assert (claims(results).set_index("claim")["verdict"][trends] == "holds").all()
    assert (claims(mirrored).set_index("claim")["verdict"][trends] == "does not hold").all()


def test_threads_change_nothing():
    design = QUICK._replace(exponents=SHOWN, n_series=1, annealed_length=100)
    one, two = (experiment(design, n_jobs, 3, False) for n_jobs in (1, 2))
    for table in ("topology", "growth", "dimensions", "estimates"):
        assert getattr(one, table).equals(getattr(two, table))


def test_the_command_writes_the_report_and_its_tables(tsvista, tmp_path):
    assert tsvista("reproduce", "fbm", "--quick", "-o", tmp_path).status == 0
    assert {path.name for path in tmp_path.iterdir()} == {"report.html", *FILES}
    page = (tmp_path / "report.html").read_text("utf-8")
    assert all(f"Figure {number}" in page for number in range(1, 8))
    assert set(pd.read_csv(tmp_path / "claims.csv")["verdict"]) == {"holds", "does not hold"}


def test_a_users_table_is_not_overwritten(tmp_path):
    (tmp_path / "means.csv").write_text("mine")
    with pytest.raises(ValueError, match="not from an earlier report"):
        fbm.run(tmp_path, quick=True)
    assert (tmp_path / "means.csv").read_text() == "mine"
