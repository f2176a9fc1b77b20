"""Images beside pyts: transformers, functions and the command."""

import contextlib
import io
import shutil
import tempfile
import zlib
from functools import partial
from pathlib import Path

import numpy as np

import tsvista as tv
from benchmarks.timing import Floor, Row, fixed_cost

GAF, MTF = "GramianAngularField", "MarkovTransitionField"
RP, JOINT = "RecurrencePlot", "JointRecurrencePlot"
SHAPES = {
    "noise": lambda noise, t: noise,
    "quantised": lambda noise, t: np.round(noise.cumsum(axis=-1) / 4),
    "heartbeats": lambda noise, t: np.exp(-((t % 37 - 9) ** 2)) + noise / 50,
}
TRANSFORMER_JOBS = [
    (GAF, "noise", (1, 64), {}),
    (GAF, "noise", (1000, 128), {}),
    (GAF, "noise", (1000, 512), {"image_size": 64}),
    (GAF, "heartbeats", (10_000, 500), {"image_size": 48, "method": "d"}),
    (GAF, "noise", (1, 1_000_000), {"image_size": 224}),
    (MTF, "noise", (1, 64), {}),
    (MTF, "noise", (1000, 128), {}),
    (MTF, "noise", (1000, 512), {"image_size": 64}),
    (MTF, "noise", (100, 4096), {"image_size": 64}),
    (MTF, "quantised", (10_000, 100), {"image_size": 32}),
    (MTF, "heartbeats", (300, 150), {"image_size": 100, "n_bins": 64}),
    (RP, "noise", (1, 64), {}),
    (RP, "noise", (1000, 128), {}),
    (RP, "noise", (1000, 128), {"dimension": 3, "time_delay": 2}),
    (RP, "quantised", (1000, 128), {"threshold": "point"}),
    (RP, "heartbeats", (10, 1280), {"threshold": "distance"}),
    (JOINT, "noise", (1, 3, 64), {}),
    (JOINT, "noise", (200, 6, 100), {"threshold": "point"}),
    (JOINT, "heartbeats", (2000, 6, 100), {}),
]


def series(kind, shape):
    return SHAPES[kind](np.random.default_rng(0).normal(size=shape), np.arange(shape[-1]))


def pyts(name, **options):
    from pyts import image
    from pyts.multivariate.image import JointRecurrencePlot

    return getattr(image, name, JointRecurrencePlot)(**options).fit_transform


def described(kind, shape, options):
    size = " × ".join(f"{n:,}" for n in shape)
    return ", ".join([f"{kind} {size}", *(f"{name}={it}" for name, it in options.items())])


def transformer_rows():
    for name, kind, shape, options in TRANSFORMER_JOBS:
        X = series(kind, shape)
        ours, theirs = getattr(tv, name)(**options).fit_transform, pyts(name, **options)
        is_tiny = X.size < 1000
        floor = fixed_cost(partial(ours, X[..., :3].copy())) if is_tiny else None
        job = f"{name}, {described(kind, shape, options)}"
        yield Row(job, "pyts", partial(ours, X), partial(theirs, X), floor)


def function_rows():
    for shape in [(1, 30), (100, 200), (1000, 200)]:
        X, job = series("heartbeats", shape), described("heartbeats", shape, {})
        for name, rival in [("gaf", GAF), ("mtf", MTF), ("recurrence_plot", RP)]:
            yield Row(
                f"{name}, {job}", "pyts", partial(getattr(tv, name), X), partial(pyts(rival), X)
            )
        images = tv.gaf(X, sample_range=(0, 1))
        ours = partial(tv.inverse_gaf, images)
        yield Row(f"inverse_gaf, {job}", "NumPy, checked by pyts", ours, partial(inverse, images))
    cases = [series("noise", (length,)) for length in range(100, 400)]
    field = pyts(GAF, image_size=32)
    yield Row(
        "gaf, 300 series of different lengths",
        "pyts, one at a time",
        lambda: tv.gaf(cases, 32),
        lambda: np.concatenate([field(case[None]) for case in cases]),
    )


def inverse(images):
    X = np.sqrt(np.clip((np.diagonal(images, axis1=1, axis2=2) + 1) / 2, 0, 1))
    return X, np.abs(pyts(GAF, sample_range=None)(X) - images).max()


def command_rows():
    import pandas as pd
    from PIL import Image

    from tsvista.cli.app import run

    def ours(file, out, kind):
        shutil.rmtree(out, ignore_errors=True)
        options = ["--window", "256", "--step", "64", "--size", "64", "--kind", kind, "-j", "1"]
        with contextlib.redirect_stderr(io.StringIO()):
            assert run(["images", str(file), "-o", str(out), *options]) == 0

    def script(file, out, kind):
        saved(pixels_of(file, kind), out)

    def pixels_of(file, kind):
        X = np.lib.stride_tricks.sliding_window_view(pd.read_csv(file)["x"], 256)[::64].copy()
        images = (pyts(GAF, image_size=64)(X) + 1) / 2
        if kind == "rgb":
            difference = (pyts(GAF, image_size=64, method="d")(X) + 1) / 2
            images = np.stack([images, difference, pyts(MTF, image_size=64)(X)], axis=-1)
        return (np.rint(255 * image).astype("u1") for image in images)

    def saved(images, out, **options):
        shutil.rmtree(out, ignore_errors=True)
        out.mkdir()
        for number, image in enumerate(images):
            Image.fromarray(image).save(out / f"{number}.png", **options)

    with tempfile.TemporaryDirectory() as folder:
        file, single, out = (Path(folder, name) for name in ("long.csv", "one.csv", "images"))
        pd.DataFrame({"x": series("heartbeats", (256,))}).to_csv(single, index=False)
        for count, kind in [(10, "gasf"), (500, "rgb"), (5000, "gasf")]:
            x = series("heartbeats", (192 + 64 * count,))
            pd.DataFrame({"x": x}).to_csv(file, index=False)
            job = f"tsvista images --kind {kind}, {count:,} windows, without start-up"
            alone = partial(saved, list(pixels_of(file, kind)), out, compress_type=zlib.Z_RLE)
            floor = Floor("Pillow alone, as we set it", alone)
            if count == 10:
                floor = Floor("the same on one window", partial(ours, single, out, kind))
            calls = (partial(it, file, out, kind) for it in (ours, script))
            yield Row(job, "pyts + Pillow", *calls, floor)


def rows():
    yield from transformer_rows()
    yield from function_rows()
    yield from command_rows()
