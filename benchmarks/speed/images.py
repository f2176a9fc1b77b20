"""Images beside pyts."""

import numpy as np

import tsvista as tv
from benchmarks.timing import Row

TRANSFORMER_JOBS = [
    ("GramianAngularField", (1, 64), {}),
    ("GramianAngularField", (1000, 128), {}),
    ("GramianAngularField", (1000, 512), {"image_size": 64}),
    ("GramianAngularField", (1000, 500), {"image_size": 48, "method": "d"}),
    ("GramianAngularField", (10_000, 512), {"image_size": 64}),
    ("GramianAngularField", (1, 1_000_000), {"image_size": 224}),
    ("MarkovTransitionField", (1, 64), {}),
    ("MarkovTransitionField", (1000, 128), {}),
    ("MarkovTransitionField", (1000, 512), {"image_size": 64}),
    ("MarkovTransitionField", (100, 4096), {"image_size": 64}),
    ("MarkovTransitionField", (300, 150), {"image_size": 100, "n_bins": 64}),
    ("RecurrencePlot", (1, 64), {}),
    ("RecurrencePlot", (1000, 128), {}),
    ("RecurrencePlot", (1000, 128), {"dimension": 3, "time_delay": 2}),
    ("RecurrencePlot", (1000, 128), {"threshold": "point"}),
    ("RecurrencePlot", (1000, 128), {"threshold": "distance"}),
    ("RecurrencePlot", (10, 1280), {}),
    ("JointRecurrencePlot", (1, 3, 64), {}),
    ("JointRecurrencePlot", (200, 6, 100), {"threshold": "point"}),
    ("JointRecurrencePlot", (2000, 6, 100), {}),
]


def noise(shape):
    return np.random.default_rng(0).normal(size=shape)


def pyts_class(name):
    from pyts import image
    from pyts.multivariate.image import JointRecurrencePlot

    return getattr(image, name, JointRecurrencePlot)


def described(shape, options):
    return ", ".join(
        [" × ".join(f"{n:,}" for n in shape), *(f"{k}={v}" for k, v in options.items())]
    )


def transformer_row(name, shape, options):
    X = noise(shape)
    ours, theirs = getattr(tv, name)(**options), pyts_class(name)(**options)
    return Row(
        f"{name}, {described(shape, options)}",
        "pyts",
        lambda: ours.fit_transform(X),
        lambda: theirs.fit_transform(X),
    )


def rows():
    for job in TRANSFORMER_JOBS:
        yield transformer_row(*job)
