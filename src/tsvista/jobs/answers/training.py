"""From labelled files to a model, and the report of its validation."""

import warnings
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from tsvista._runtime.arrays import Array, Ints
from tsvista._runtime.progress import progress_bar
from tsvista.io.options import ReadOptions
from tsvista.io.sources import Source
from tsvista.io.write.tables import table_format, write_table
from tsvista.jobs.answers.labelled import Labelled, labelled_rows
from tsvista.jobs.engine.file_job import JobOptions, Report
from tsvista.jobs.features.files import checked_output
from tsvista.jobs.features.tables import Study
from tsvista.learn.models.assessment import Assessment, Rows, assessed
from tsvista.learn.models.ensemble import Ensemble
from tsvista.learn.models.files import is_model_file, save_model
from tsvista.learn.models.model import Model
from tsvista.learn.models.ridge import blas_threads_for
from tsvista.learn.models.training import fit_classes, fit_numbers
from tsvista.learn.models.validation import design_for, subjects_of
from tsvista.reports import training_page
from tsvista.reports.page import check_page

_MOST_WHOLE_CLASSES = 20


@dataclass(frozen=True)
class Training:
    """`tsvista train --help` describes each of these."""

    numbers: bool | None = None
    balanced: bool = False
    by_time: bool = False
    subject_pattern: str | None = None
    predictions: Path | None = None


def train(
    sources: list[Source], study: Study, output: Path, training: Training, running: JobOptions
) -> Report:
    """Write the model, and its report beside it."""
    page, study = output.with_suffix(".report.html"), study.resolved()
    if study.reading.missing == "separate":
        raise ValueError("a model needs all its channels at each step; pass missing='drop'")
    if output.exists() and not is_model_file(output):
        raise ValueError(f"{output} is there, and is no model; name another output")
    check_page(page)
    if training.predictions is not None:
        table_format(training.predictions)
        if training.predictions.resolve() == output.resolve():
            raise ValueError("predictions= names the model's own file; name another")
        checked_output(sources, study.reading, training.predictions)
    output.parent.mkdir(parents=True, exist_ok=True)
    with labelled_rows(sources, study, output, running, training.subject_pattern) as (job, data):
        if data is None:
            return job.report()
        y = _targets(data.keys, training.numbers)
        design = design_for(data.keys, y, training.by_time, study.features.rng)
        running.tell(design.words)
        with progress_bar("Training", len(design.folds) + 1, running.progress) as advance:
            models: dict[bytes, Model] = {}

            def fitted(rows: Ints) -> Ensemble:
                models.clear()
                models[rows.tobytes()] = model = _fitted(data, y, design.groups, rows, training)
                advance(1)
                return model.ensemble

            keys = training_page.ways_to_group(data.plan, data.expected.rate)
            with blas_threads_for(len(y)):
                found = assessed(fitted, data.values, y, design, data.plan, keys)
            model = models.get(design.final.tobytes()) or _fitted(
                data, y, design.groups, design.final, training
            )
        windows = {} if study.windows is None else asdict(study.windows)
        model = replace(model, reading=_lasting(study.reading), windows=windows)
        report = training_page.page(output.name, model, found, design, data)
        save_model(model, {}, output)
        report.write_alone(page)
        if training.predictions is not None:
            write_table(_held_out(data, found), training.predictions)
        for line in filter(None, [training_page.headline(found), design.caution]):
            running.tell(line)
        running.tell(f"wrote {output} and {page}")
        return job.report()


def _targets(keys: pd.DataFrame, numbers: bool | None) -> Array:
    """Labels are numbers to predict if they have fractions, or are many and few cases share one."""
    labels = keys["label"]
    values = pd.to_numeric(labels, errors="coerce").to_numpy(float)
    if numbers and not np.isfinite(values).all():
        raise ValueError(f"the label {labels[~np.isfinite(values)].iloc[0]!r} is no number")
    if numbers is None and np.isfinite(values).all():
        count = len(np.unique(values))
        n_given = labels.groupby(subjects_of(keys)).nunique().sum()  # not once for each window
        is_many = count > _MOST_WHOLE_CLASSES and 2 * count > n_given
        numbers = count > 2 and (is_many or bool((values != np.rint(values)).any()))
    if labels.nunique() < 2:
        raise ValueError(
            f"every case has the label {labels.iloc[0]!r}, so there is nothing to learn"
        )
    return values if numbers else labels.to_numpy(str)


def _fitted(data: Labelled, y: Array, groups: Ints, rows: Ints, training: Training) -> Model:
    count = len(np.unique(groups[rows]))
    given: dict[str, Any] = {"y": y[rows], "rng": data.plan.options.rng}
    given["groups"] = groups[rows] if 1 < count < len(rows) else None
    fit = partial(fit_numbers, **given)
    if y.dtype.kind != "f":
        fit = partial(fit_classes, class_weight="balanced" if training.balanced else None, **given)
    with warnings.catch_warnings(action="ignore"):  # the report shows how well it is calibrated
        table = Rows(data.values, rows)
        return Model.fitted(fit, table, data.plan, data.expected, data.lengths[rows])


def _lasting(reading: ReadOptions) -> dict[str, Any]:
    """The options that new files need too. A rate matters only for resampling from it."""
    chosen = {name: it for name, it in vars(reading).items() if it != getattr(ReadOptions, name)}
    passing = {"annotations"} | (set() if reading.resample else {"rate"})
    return {name: it for name, it in chosen.items() if name not in passing}


def _held_out(data: Labelled, found: Assessment) -> pd.DataFrame:
    keys = data.keys.drop(columns=["first_step", "last_step"]).iloc[found.rows]
    chances = pd.DataFrame(found.probabilities, found.rows, [f"p_{it}" for it in found.classes])
    return pd.concat([keys.assign(prediction=found.answers), chances], axis=1).sort_index()
