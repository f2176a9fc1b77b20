"""The study of Xie and Zhou: horizontal visibility graphs of fractional Brownian motion."""

from pathlib import Path
from typing import Any

from tsvista._runtime.files import PathLike
from tsvista.reports.page import check_folder
from tsvista.studies.fbm.experiment import FULL, QUICK, experiment
from tsvista.studies.fbm.page import FILES, page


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
    folder, quick, n_jobs, rng, progress
        As for `tsvista.studies.mhvg.run`.

    Returns
    -------
    pathlib.Path
        The report.
    """
    check_folder(folder, FILES)
    return page(experiment(QUICK if quick else FULL, n_jobs, rng, progress)).write(folder)
