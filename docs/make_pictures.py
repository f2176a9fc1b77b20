"""Draw the gallery's pictures: `python docs/make_pictures.py`."""

import io
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from PIL import Image

import tsvista as tv
from tsvista.plot import style

FOLDER = Path(__file__).parent / "pictures"


def save(name, size, *drawings, **options):
    """Draw side by side, and save with a palette, which keeps the file small."""
    figure = style.figure(size)
    grid = figure.subplots(1, len(drawings), squeeze=False, **options)
    for ax, draw in zip(grid[0], drawings, strict=True):
        draw(ax=ax)
    figure.savefig(png := io.BytesIO(), format="png", dpi=130)
    picture = Image.open(png).convert("RGB").quantize(256, Image.Quantize.FASTOCTREE)
    picture.save(FOLDER / f"{name}.png", optimize=True)


def graphs():
    values = tv.simulate.var(
        20_000, [[0.4, 0.2], [0.1, 0.4]], covariance=[[1, 0.7], [0.7, 1]], rng=2
    )
    short = tv.mhvg({"pressure": values[0, :28], "flow": values[1, :28]})
    save(
        "multilayer",
        (9, 3.2),
        partial(tv.plot.layers, short),
        partial(tv.plot.adjacency, short),
        width_ratios=[2.3, 1],
    )
    y = values[0, :24]
    save(
        "graph",
        (9, 2.6),
        partial(tv.plot.graph, tv.hvg(y)),
        partial(tv.plot.graph, tv.nvg(y, directed="top_to_bottom")),
    )
    walk = values[0].cumsum()
    save(
        "long",
        (9, 2.6),
        partial(tv.plot.graph, tv.hvg(walk)),
        partial(tv.plot.graph, tv.quantile_graph(values[0], 5)),
        width_ratios=[1.6, 1],
    )
    save(
        "states",
        (9, 2.6),
        partial(tv.plot.graph, tv.recurrence_network(np.sin(np.arange(70) / 3.1), 2, 4)),
        partial(tv.plot.graph, tv.ordinal_network(walk)),
        width_ratios=[1.6, 1],
    )
    noise = tv.simulate.white_noise(20_000, rng=0)
    save(
        "degrees",
        (9, 2.8),
        partial(tv.plot.degree_distribution, {"noise": tv.hvg(noise), "walk": tv.hvg(walk)}),
        partial(tv.plot.autocorrelation, values, 10),
        partial(tv.plot.cross_correlation, values, max_lag=10),
    )


def measures():
    y = tv.simulate.var(20_000, [[0.4, 0.2], [0.1, 0.4]], rng=2)[0, :40]
    save(
        "measures",
        (9, 2.6),
        partial(tv.plot.graph, tv.hvg(y), color="betweenness"),
        partial(tv.plot.graph, tv.nvg(y), color="community"),
    )
    epochs = tv.simulate.white_noise(500, 20, rng=0)
    members = [tv.hvg(y) for y in (*epochs, *epochs.cumsum(axis=1))]
    labels = ["noise"] * 20 + ["walk"] * 20
    save("groups", (5.6, 3.2), partial(tv.plot.degree_distribution, members, by=labels))


def clusters():
    cases, processes = tv.simulate.mhvg_benchmark(instances=30, length=3000)
    table = tv.feature_table(cases, scale="rank", n_jobs=-1)
    result = tv.cluster(table, truth=processes)
    save("heatmap", (9, 4.2), partial(tv.plot.feature_heatmap, table, processes))
    save("biplot", (9, 4.2), partial(tv.plot.biplot, result, "truth"))
    save(
        "clusters",
        (9, 3),
        partial(tv.plot.scores_by_k, result),
        partial(tv.plot.cases_by_cluster, result),
        width_ratios=[1, 1.6],
    )
    save("contributions", (6.4, 2.8), partial(tv.plot.contributions, result, top=10))


def windows():
    returns = np.hstack(
        [
            tv.simulate.white_noise(900, 2, rng=1),
            tv.simulate.white_noise(600, covariance=[[1, 0.8], [0.8, 1]], rng=2),
        ]
    )
    days = pd.bdate_range("2019-01-01", periods=1500, name="date")
    prices = pd.DataFrame(np.exp(0.01 * returns.cumsum(axis=1)).T, days, ["bank", "insurer"])
    table = tv.rolling_features(
        prices, 250, 10, transform="log_return", scale="rank", surrogates="shift"
    )
    save(
        "rolling",
        (9, 3.2),
        partial(tv.plot.rolling, prices, table, "bank__insurer__inter_mean_degree"),
    )


def images():
    t = np.arange(128)
    y = np.sin(t / 5) * np.exp(-t / 90)
    save("polar", (5.6, 3.4), partial(tv.plot.polar_encoding, y))
    save("fields", (9, 4.2), *(partial(tv.plot.field, y, kind) for kind in ("gasf", "mtf")))


def pairs():
    x = tv.simulate.white_noise(
        2000, covariance=np.kron(np.eye(3), 0.7 * np.ones((4, 4))) + 0.3 * np.eye(12), rng=0
    )
    save(
        "pairs",
        (4.6, 3.6),
        partial(tv.plot.pair_matrix, tv.feature_vector(x, scale="rank"), "inter_mean_degree"),
    )


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    graphs()
    measures()
    clusters()
    windows()
    images()
    pairs()
