"""The study of Silva, Silva, Ribeiro and Silva: clustering six processes by their MHVG features."""

from pathlib import Path
from typing import Any

from tsvista._runtime.files import PathLike
from tsvista.reports.page import check_folder
from tsvista.studies.mhvg.experiment import REPETITIONS, experiment
from tsvista.studies.mhvg.page import FILES, page

FULL = {"instances": 100, "length": 10_000}
QUICK = {"instances": 12, "length": 2_000}
_QUICK_REPETITIONS = 2


def run(
    folder: PathLike,
    *,
    quick: bool = False,
    n_jobs: int | None = 1,
    rng: Any = 0,
    progress: bool = False,
) -> Path:
    """Run the study, and write `report.html` and its tables.

    Parameters
    ----------
    folder
        Where to write them.
    quick
        Run a small version: a look, and not the paper's values.
    n_jobs, rng, progress
        As for `tsvista.feature_vector`.

    Returns
    -------
    pathlib.Path
        The report.
    """
    check_folder(folder, FILES)
    size, repetitions = (QUICK, _QUICK_REPETITIONS) if quick else (FULL, REPETITIONS)
    results = experiment(size["instances"], size["length"], repetitions, n_jobs, rng, progress)
    return page(results, is_full=not quick).write(folder)
