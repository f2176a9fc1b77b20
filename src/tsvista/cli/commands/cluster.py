"""`tsvista cluster`: which recordings belong together, and why."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from tsvista.cli.feature_options import FeatureChoices
from tsvista.cli.messages import say
from tsvista.cli.reading import FileOptions, Files, load
from tsvista.cli.running import Jobs
from tsvista.io.sources import find_sources

Group = StrEnum("Group", ["intra", "inter", "all-layer", "relational"])


def command(
    files: Files,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="DIR", help="The folder to write into.")
    ],
    choices: FeatureChoices,
    reading: FileOptions,
    clusters: Annotated[
        int | None,
        typer.Option(
            "--clusters",
            "-k",
            min=2,
            metavar="K",
            help="The number of clusters; by default, the best of 2 to 10 by silhouette.",
        ),
    ] = None,
    group: Annotated[
        list[Group] | None, typer.Option(help="Use only this group of mhvg features; repeatable.")
    ] = None,
    jobs: Jobs = -1,
) -> None:
    """Cluster series by their features, and write assignments.csv and report.html.

    The default set is the profile; with --group, it is the paper's mhvg.

    Example: tsvista cluster recordings/ -o clusters -k 3
    """
    from tsvista.reports import clusters as study

    sources = find_sources(files)
    study.check_output(output, [source.path for source in sources])
    is_the_papers = group or choices.are_the_papers
    read = reading.for_reading()
    options = choices.for_features(
        "mhvg" if is_the_papers else "profile", missing=read.missing, transform=read.transform
    )
    groups = [each.value for each in group] if group else None
    result = study.run(load(sources, reading, clean=False), output, clusters, options, groups, jobs)
    agreement = "" if result.ari is None else f", ARI {result.ari:.3f} against the labels"
    say(
        f"{result.n_clusters} clusters, silhouette {result.silhouette:.3f}{agreement}; "
        f"wrote {output / 'assignments.csv'} and {output / 'report.html'}"
    )
