"""From files or a live pipe to predictions, read and cut as the model's training files were."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from tsvista._runtime.arrays import Ints
from tsvista._runtime.files import refuse_overwriting
from tsvista.io.options import ModelsOptions, ReadOptions, read_options
from tsvista.io.sources import STANDARD_INPUT, Source
from tsvista.io.write.tables import table_format, write_tables
from tsvista.jobs.engine.file_job import JobOptions, Report
from tsvista.jobs.features.files import checked_output
from tsvista.jobs.features.live import live_tables
from tsvista.jobs.features.tables import Study, feature_job
from tsvista.learn.models.files import read_model
from tsvista.learn.models.model import Model, unusual_note
from tsvista.series.windows import Windows

_STEPS = ["first_step", "last_step"]


def predict(
    path: Path,
    sources: list[Source],
    reading: ReadOptions,
    step: Any,
    output: Path | None,
    running: JobOptions,
) -> Report:
    """Options of `reading` that are not at their defaults replace those of the model."""
    model, kind = read_model(path)[0], table_format(output)
    if output is not None:
        refuse_overwriting(output, [path])
    study, counts = _study(model, sources[0], reading, step), Counter[str]()
    if output is None:
        found = live_tables(sources, study, running, model.expected)
        if not isinstance(found, list):
            write_tables(_predictions(model, found, counts, running.tell), None, live=True)
            return Report(counts.total(), 1, [])
        sources = found
    sources, target = checked_output(sources, study.reading, output)
    with feature_job(sources, study, target, running, model.expected) as rows:
        if rows.work is not None and rows.job.may_write(target):
            frames = rows.frames(["case", *_STEPS, "end"])
            write_tables(_predictions(model, frames, counts), output, format=kind)
            if any(counts):
                running.tell(f"warning: {unusual_note(counts, counts.total())}")
        return rows.job.report()


def _study(model: Model, first: Source, given: ReadOptions, step: Any) -> Study:
    if given.transform not in (None, model.options.transform):
        raise ValueError("a model takes the transform that it was trained with; leave it out")
    if step is not None and not model.windows:
        raise ValueError("step= needs a model that was trained on windows")
    kept: dict[str, Any] = {"missing": model.options.missing, "transform": model.options.transform}
    kept |= model.reading
    label, rate = kept.pop("label", None), kept.pop("rate", None)
    if first.path == STANDARD_INPUT:  # which is followed as one series
        kept.pop("subject", None)
    reading = ModelsOptions(**vars(read_options(kept, **vars(given))), assumed_rate=rate)
    if label is not None:  # it must not become a channel, nor cut windows
        reading = replace(reading, exclude=[*reading.exclude, label])
    windows = Windows(**model.windows | ({"step": step} if step else {})) if model.windows else None
    return Study(reading, model.options, windows).resolved()


def _predictions(
    model: Model,
    frames: Iterable[pd.DataFrame],
    counts: Counter[str],
    tell: Callable[[str], None] = lambda line: None,
) -> Iterator[pd.DataFrame]:
    """A window with too many gaps keeps its row, with empty cells. Each new reason is told."""
    columns, classes = model.plan.columns, model.ensemble.classes
    for frame in frames:
        values, keys = frame[columns].to_numpy(), frame.iloc[:, : -len(columns)]
        rows = np.flatnonzero(np.isfinite(values).all(axis=1))
        found = pd.DataFrame(index=rows, columns=["prediction", *(f"p_{it}" for it in classes)])
        found["unusual"] = True
        if len(rows):
            verdicts = model.verdicts(values[rows], _lengths(model, keys)[rows])
            found["prediction"], found["unusual"] = verdicts.answers, verdicts.reasons != ""
            found[list(found.columns[1:-1])] = verdicts.probabilities[:, : len(classes)]
            for reason in set(verdicts.reasons.tolist()) - {"", *counts}:
                tell(f"warning: a window is unlike any that the model was trained on: {reason}")
            counts.update(verdicts.reasons.tolist())
        kinds = dict.fromkeys(found, "float64") | {"unusual": "boolean"}
        found = found.astype(kinds | ({"prediction": "string"} if len(classes) else {}))
        yield keys.drop(columns=_STEPS, errors="ignore").join(found).fillna({"unusual": True})


def _lengths(model: Model, keys: pd.DataFrame) -> Ints:
    if "last_step" in keys:
        return (keys["last_step"] - keys["first_step"] + 1).to_numpy()
    return np.full(len(keys), model.lengths[0])
