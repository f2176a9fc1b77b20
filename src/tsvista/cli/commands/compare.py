"""`tsvista compare`: which features differ between the labels."""

from pathlib import Path
from typing import Annotated

from tsvista.cli.feature_options import FeatureChoices, SubjectPattern, WindowChoices
from tsvista.cli.option_groups import option
from tsvista.cli.reading import FileOptions, Files
from tsvista.cli.running import RunOptions, end_with
from tsvista.io.sources import find_sources

_SETS = "profile,irreversibility,multiplex"


def command(
    files: Files,
    output: Annotated[
        Path, option(None, "The folder to write into.", "--output", "-o", metavar="DIR")
    ],
    features: FeatureChoices,
    windows: WindowChoices,
    reading: FileOptions,
    running: RunOptions,
    subject_pattern: SubjectPattern = None,
) -> None:
    """Test which features differ between groups, and write report.html and comparison.csv.

    Groups come from folders, --label or --annotations. The epochs of one subject or recording
    count as one. The default sets are profile, irreversibility and multiplex.

    Example: tsvista compare patients/ controls/ --window 10s -o differences
    """
    from tsvista.jobs.answers.comparing import write_comparison
    from tsvista.jobs.features.tables import Study

    chosen = features.for_features("mhvg" if features.are_the_papers else _SETS)
    study = Study(reading.for_reading(), chosen, windows.for_windows(overlap=False))
    sources = find_sources(files)
    with running.connected() as job:
        report = write_comparison(sources, study, output, subject_pattern, job)
    end_with(report, needs_all=True)
