"""From labelled files to a report on what differs between the labels."""

from dataclasses import replace
from pathlib import Path

from tsvista.features.sets.ties import Ties
from tsvista.io.sources import Source
from tsvista.jobs.answers.labelled import labelled_rows
from tsvista.jobs.engine.file_job import JobOptions, Report
from tsvista.jobs.features.tables import Study
from tsvista.learn.groups.units import units_of
from tsvista.learn.models.validation import subjects_of
from tsvista.reports import comparison_page
from tsvista.reports.page import check_folder


def write_comparison(
    sources: list[Source],
    study: Study,
    folder: Path,
    subject_pattern: str | None,
    running: JobOptions,
) -> Report:
    """Write the report and its tables into the folder."""
    check_folder(folder, comparison_page.FILES)
    study = study.resolved()
    sets = study.features.feature_set
    watches_ties = Ties() not in sets  # so that the report can say what follows the recorder
    if watches_ties:
        study = replace(study, features=replace(study.features, feature_set=(*sets, Ties())))
    folder.absolute().parent.mkdir(parents=True, exist_ok=True)
    with labelled_rows(sources, study, folder.absolute(), running, subject_pattern) as (job, data):
        if data is not None:
            units = units_of(data.values, data.keys["label"], subjects_of(data.keys).to_numpy())
            report, headline = comparison_page.page(units, data, watches_ties)
            running.tell(headline)
            if "subject" not in data.keys:
                running.tell(comparison_page.NO_SUBJECTS)
            running.tell(f"wrote {report.write(folder)}")
        return job.report()
