"""The report on a model: how well it does on cases that it has not seen, and by what."""

from collections.abc import Hashable
from functools import partial
from itertools import pairwise

import numpy as np
import pandas as pd

from tsvista._runtime.wording import counted, in_time, listed
from tsvista.features.plan import Plan
from tsvista.learn.models.assessment import Assessment
from tsvista.learn.models.model import Model
from tsvista.learn.models.validation import Design
from tsvista.plot import scores
from tsvista.reports.cases import Data, side_by_side
from tsvista.reports.cautions import following_length
from tsvista.reports.page import Page

_SCALES = (1, 2, 4, 16, 64, 256, 1024)
_MOST_BARS = 12
_MOST_CLASSES_TABLED = 30
_N_WORST = 6


def ways_to_group(plan: Plan, rate: float | None) -> dict[str, list[Hashable]]:
    """For each column its channel, and its band of time scales: both in words."""
    spans = [counted(it, "step") if rate is None else in_time(it / rate, 2) for it in _SCALES]
    bands = [spans[0], spans[1], *(f"{low} to {high}" for low, high in pairwise(spans[1:]))]
    of_scale = {it: bands[np.searchsorted(_SCALES, it)] for it in range(1, _SCALES[-1])}
    found: dict[str, list[Hashable]] = {
        "time scale": [
            of_scale.get(it.meaning.scale or 0, "the whole series") for it in plan.features
        ]
    }
    return found | ({"channel": [it.subject for it in plan.features]} if plan.channels[1:] else {})


def headline(found: Assessment) -> str:
    """The scores in one line."""
    own, plain = found.scores
    name, form = ("balanced accuracy", "{:.1%}") if len(found.classes) else ("R²", "{:.2f}")
    value, low, high, chance, other = map(form.format, (*own, found.chance, plain.value))
    verdict = "" if own.low > found.chance else ": no better than chance"
    return f"{name} {value} ({low} to {high}){verdict}; chance {chance}, plain baseline {other}"


def page(name: str, model: Model, found: Assessment, design: Design, data: Data) -> Page:
    """`name` is that of the model's file."""
    what = (
        f"tells {len(found.classes)} classes apart" if len(found.classes) else "predicts a number"
    )
    report = Page(
        f"How far to trust {name}",
        f"This model {what}. Every figure here is from cases that were left out of its training.",
    )
    is_useful = _verdict(report, found)
    report.text(f"How it was tested. {design.words}")
    lengths = following_length(found.truth, data.lengths[found.rows], "labels")
    for caution in [design.caution] * bool(design.caution) + lengths * bool(len(found.classes)):
        report.caution(caution)
    if len(found.classes):
        _classes(report, found)
    else:
        report.section("Predictions")
        error = np.abs(found.answers - found.truth).mean()
        caption = (
            f"A perfect model would lie on the line. On average this one is off by {error:.3g}."
        )
        report.plot(lambda ax: scores.against_truth(ax, found.truth, found.answers), caption)
    if is_useful:
        _what_matters(report, found)
    _worst(report, found, data)
    _use(report, name, model, len(design.final))
    return report


def _verdict(report: Page, found: Assessment) -> bool:
    own, plain = found.scores
    name, form = ("balanced accuracy", "{:.0%}") if len(found.classes) else ("R²", "{:.2f}")
    report.facts(
        {
            f"{name} ({form.format(own.low)} to {form.format(own.high)})": form.format(own.value),
            "by chance": form.format(found.chance),
            "by a plain baseline": form.format(plain.value),
            "cases tested": len(found.rows),
        }
    )
    if own.low <= found.chance:
        report.caution("The model is no better than chance, as far as this much data can show.")
    elif own.low > plain.value:
        report.text("The model is clearly better than chance, and than the plain baseline.")
    else:
        report.text("The model is better than chance, but not clearly better than the baseline.")
    meaning = "R² is the share of the labels' variance that is explained."
    if len(found.classes):
        meaning = (
            "Balanced accuracy is the share of a class that is recognised, averaged over classes."
        )
    report.plot(
        lambda ax: scores.intervals(ax, {"this model": own, "baseline": plain}, found.chance, name),
        f"{meaning} Bars are 95% intervals. The baseline is a linear model of each channel's "
        "level, spread and changes.",
        (4.4, 1.6),
    )
    return own.low > found.chance


def _classes(report: Page, found: Assessment) -> None:
    report.section("Which classes it confuses")
    counts = pd.crosstab(found.truth, found.answers).reindex(columns=found.classes, fill_value=0)
    shares, sizes = counts.div(counts.sum(axis=1), axis=0), counts.sum(axis=1)
    recall = [f"{shares.loc[it, it]:.0%}" for it in counts.index]
    if len(found.classes) <= _MOST_CLASSES_TABLED:
        table = pd.concat(
            {"predicted": counts, "": pd.DataFrame({"recognised": recall}, counts.index)}, axis=1
        )
        caption = (
            "The confusion matrix: each row is a true class, and counts what it was taken for."
        )
        report.table(table.rename_axis("true class"), caption, shading=shares.assign(**{" ": 0}))
    else:
        table = pd.DataFrame(
            {"cases": sizes, "recognised": recall, "mostly taken for": counts.idxmax(axis=1)}
        )
        report.table(table.rename_axis("true class"))
    report.section("What its probabilities are worth")
    confidence, is_right = found.probabilities.max(axis=1), found.answers == found.truth
    report.text(
        f"On average the model gave its answer a probability of {confidence.mean():.0%}, and "
        f"{is_right.mean():.0%} of its answers were right."
    )
    report.plot(
        lambda ax: scores.roc(ax, found.truth, found.classes, found.probabilities),
        "ROC curves, over all thresholds. An area of 1 is perfect, and 0.5 is chance.",
        (4.4, 3.9),
    )
    report.plot(
        lambda ax: scores.calibration(ax, confidence, is_right),
        "Calibration. Dots below the line are too sure; larger dots hold more cases.",
        (4.4, 3.9),
    )


def _what_matters(report: Page, found: Assessment) -> None:
    shares = {by: it.clip(lower=0) for by, it in found.importances.items() if it.max() > 0}
    shares = {by: it / it.sum() for by, it in shares.items()}
    if not shares:
        return
    report.section("What it goes by")
    for by, values in shares.items():
        first = [f"{name} ({it:.0%})" for name, it in values.nlargest(3).items() if it >= 0.05]
        report.text(f"The {by}s that matter most: {', '.join(first) or 'all about alike'}.")
    for by, values in shares.items():
        shown = values.nlargest(_MOST_BARS)
        report.plot(
            partial(scores.shares, values=shown, label="share of the loss"),
            f"What the model loses when one {by} is shuffled between cases. Two that tell the "
            "same can each seem to matter little.",
            (4.4, 0.9 + 0.25 * len(shown)),
        )


def _worst(report: Page, found: Assessment, data: Data) -> None:
    if len(found.classes):
        own = found.probabilities[
            np.arange(len(found.rows)), found.classes.searchsorted(found.truth)
        ]
        errors = np.where(found.answers == found.truth, 0, 2 - own)
        said = [f"taken for {it}" for it in found.answers]
        sure = [f" ({it:.0%})" for it in found.probabilities.max(axis=1)]
        words = [f"{it}, {taken}{p}" for it, taken, p in zip(found.truth, said, sure, strict=True)]
    else:
        errors = abs(found.answers - found.truth)
        words = [
            f"{it:.4g}, taken for {other:.4g}"
            for it, other in zip(found.truth, found.answers, strict=True)
        ]
    worst = [at for at in np.argsort(-errors, kind="stable")[:_N_WORST] if errors[at] > 0]
    if not worst:
        return
    report.section("The cases it gets most wrong")
    report.text("Look here for wrong labels, artefacts and dead sensors.")
    titles = [(data.title(found.rows[at]), words[at]) for at in worst]
    drawn = [data.series(found.rows[at], data.plan.channels) for at in worst]
    if cases := [(title, it) for title, it in zip(titles, drawn, strict=True) if it is not None]:
        report.figure(side_by_side(cases))
    else:
        report.bullets(": ".join(title) for title in titles)


def _use(report: Page, name: str, model: Model, n_cases: int) -> None:
    report.section("Using it")
    (channels, rate, units), (shortest, longest) = model.expected, model.lengths
    length = f"{shortest:,}" + f" to {longest:,}" * (longest > shortest)
    kind = "windows" if model.windows else "series"
    needs = [
        f"It was trained on {n_cases:,} {kind} of {length} steps.",
        f"It needs {counted(len(channels), 'channel')}: {listed(channels, 12)}.",
        f"It needs a rate of {rate:g} Hz."
        if rate
        else "The files stated no rate, so it cannot check one.",
    ]
    if known := list(dict.fromkeys(filter(None, units or ()))):
        needs.append(f"It works in {' and '.join(known)}, and converts multiples of that.")
    report.bullets(needs)
    report.text(
        f"Run “tsvista predict {name} FILES”. The column “unusual” marks cases unlike any that it "
        "was trained on."
    )
