"""The study of Silva, Silva, Ribeiro and Silva: clustering six processes by their MHVG features."""

from pathlib import Path
from typing import Any

from tsvista._runtime.files import PathLike
from tsvista.reports.page import check_folder
from tsvista.studies.mhvg.experiment import experiment
from tsvista.studies.mhvg.page import FILES, page

FULL = {"instances": 100, "length": 10_000}
QUICK = {"instances": 12, "length": 2_000}


def run(
    folder: PathLike,
    *,
    quick: bool = False,
    n_jobs: int | None = 1,
    rng: Any = 0,
    progress: bool = False,
) -> Path:
    """Run the study, write `report.html` and its tables into the folder, and return the page."""
    check_folder(folder, FILES)
    results = experiment(**QUICK if quick else FULL, n_jobs=n_jobs, rng=rng, progress=progress)
    return page(results, is_full=not quick).write(folder)
