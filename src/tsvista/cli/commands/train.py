"""`tsvista train`: a model, and an honest report of how well it does."""

from pathlib import Path
from typing import Annotated

from tsvista.cli.feature_options import SubjectPattern, WindowChoices, pairs_in
from tsvista.cli.option_groups import option
from tsvista.cli.reading import FileOptions, Files
from tsvista.cli.running import RunOptions, end_with
from tsvista.features.options import FeatureOptions
from tsvista.io.sources import find_sources


def command(
    files: Files,
    output: Annotated[
        Path,
        option(
            None, "The model file. Its report goes beside it.", "--output", "-o", metavar="MODEL"
        ),
    ],
    windows: WindowChoices,
    reading: FileOptions,
    running: RunOptions,
    subject_pattern: SubjectPattern = None,
    by_time: Annotated[
        bool, option(None, "Test on other stretches of the same recordings.", "--by-time")
    ] = False,
    predictions: Annotated[
        Path | None, option(None, "Also write the held-out predictions.", metavar="FILE")
    ] = None,
    numbers: Annotated[
        bool | None,
        option(
            "Model",
            "What labels are; by default numbers if they have fractions.",
            "--numbers/--classes",
        ),
    ] = None,
    balanced: Annotated[
        bool, option("Model", "Give rare classes the weight of common ones.", "--balanced")
    ] = False,
    pairs: Annotated[
        str | None, option("Model", "ring, all, none, or a list such as a:b,a:c.", metavar="PAIRS")
    ] = None,
    no_amplitude: Annotated[
        bool, option("Model", "Be blind to each channel's level and unit.", "--no-amplitude")
    ] = False,
    seed: Annotated[
        int, option("Model", "The seed of the folds.", metavar="N")
    ] = FeatureOptions.rng,
) -> None:
    """Learn the labels of recordings or windows, and report how well that works on unseen ones.

    Labels come from folders, --label or --annotations.

    Example: tsvista train recordings/ --window 30s -o model.tsvista
    """
    from tsvista.jobs.answers.training import Training, train
    from tsvista.jobs.features.tables import Study
    from tsvista.learn.models.model import SETS

    features = FeatureOptions(SETS, pairs=pairs_in(pairs), amplitude=not no_amplitude, rng=seed)
    study = Study(reading.for_reading(), features, windows.for_windows(overlap=False))
    training = Training(numbers, balanced, by_time, subject_pattern, predictions)
    sources = find_sources(files)
    with running.connected() as job:
        report = train(sources, study, output, training, job)
    end_with(report, needs_all=True)
