"""The study's report: the paper's claims with their verdicts, and its figures made again."""

from functools import partial

import pandas as pd

from tsvista import plot
from tsvista.graphs.visibility import hvg
from tsvista.plot import style
from tsvista.reports.page import Page
from tsvista.studies.fbm import examples, figures
from tsvista.studies.fbm.claims import CLOSE, STRAIGHT, claims
from tsvista.studies.fbm.experiment import FULL, Results, motion
from tsvista.studies.fbm.summaries import FEWEST_NODES, by_exponent, estimator_errors

_RAW_TABLES = ("topology", "paths", "growth", "dimensions", "boxes")
FILES = tuple(f"{name}.csv" for name in ("claims", "means", "annealing", "estimator", *_RAW_TABLES))


def page(results: Results) -> Page:
    design = results.design
    report = Page(
        "Horizontal visibility graphs of fractional Brownian motion",
        f"The study by Xie and Zhou (2011), run again on {design.n_series} exact motions at each "
        f"of {len(design.exponents)} Hurst exponents (seed {results.seed}). Figures 1 to 7 are "
        "numbered as in the paper. Points are means, and bands are one standard deviation over "
        "the series.",
    )
    _claims(report, results)
    _graphs(report, results)
    _measures(report, results)
    _boxes(report, results)
    _tables(report, results)
    return report


def _claims(report: Page, results: Results) -> None:
    verdicts, boxes = claims(results), results.boxes
    holding = verdicts["verdict"] == "holds"
    proven = (boxes["boxes"] == boxes["bound"]).sum()
    seconds = results.annealing[["annealing_seconds", "greedy_seconds"]].sum()
    report.facts(
        {
            "claims that hold": f"{holding.sum()} of {len(verdicts)}",
            "box covers proven minimal": f"{proven:,} of {len(boxes):,}",
            "annealing's time over the greedy cover's": round(seconds.iloc[0] / seconds.iloc[1]),
        }
    )
    if results.design != FULL:
        report.text(
            "This is the quick version. Its series are few and short, so chance can turn a verdict."
        )
    report.section("The paper's claims")
    report.table(
        verdicts,
        f"Points lie on a line if R² is at least {STRAIGHT}, and a value agrees if it is within "
        f"{CLOSE}. Growth is as ln T if that fits better than a power of T. Dimensions "
        "are fitted on ln l here, as in the paper.",
        csv="claims.csv",
        shading=verdicts.map(lambda text: 0.5 * (text == "does not hold")),
    )


def _graphs(report: Page, results: Results) -> None:
    report.section("The graphs")
    report.plot(
        lambda ax: plot.graph(hvg(motion(results.seed, 0.1, 16)), ax=ax).set_ylabel("value"),
        "Figure 1. Two steps are joined when every value between them lies below both.",
        style.WIDE,
    )
    report.figure(
        examples.motions(results.seed),
        f"Figure 2. Motions of {examples.EXAMPLE_LENGTH} steps, their graphs and their adjacency "
        "matrices. A persistent motion gives nearly a chain, and a rough one a compact graph.",
    )


def _measures(report: Page, results: Results) -> None:
    of_length = f"{results.design.length:,} steps"
    report.section("Degrees and clustering")
    report.figure(
        figures.degrees(results),
        f"Figure 3. Degree distributions at {of_length}, for degrees seen at least {FEWEST_NODES} "
        "times, and the rate of their tails from degree 5 on.",
    )
    report.plot(
        partial(figures.clustering, results),
        f"Figure 4. The mean of the local clustering coefficients, at {of_length}.",
        (5.4, 3.4),
    )
    report.section("Path length")
    report.figure(
        figures.paths(results),
        "Figure 5. Left: growth as ln T would follow the dashed lines. Middle: growth as a power "
        "of T is straight. Right: growth as exp(βH) is straight.",
    )
    report.section("Motifs")
    report.figure(examples.motif_shapes(), "Figure 6a. The connected graphs on four nodes.")
    report.figure(
        figures.motifs(results),
        f"Figure 6b to f. Their shares as induced subgraphs, at {of_length}.",
    )
    report.section("Mixing")
    report.figure(
        figures.mixing(results),
        f"The mean degree of a node's neighbours, and the correlation of degrees, at {of_length}.",
    )


def _boxes(report: Page, results: Results) -> None:
    report.section("Fractal dimension")
    report.text(
        "A box of size l holds nodes that are at most l edges apart. The dimension is minus the "
        "slope of the log of the fewest boxes. A box holds l + 1 nodes of a chain, so a fit on "
        "ln(l + 1) gives a chain the dimension 1; the paper's fit on ln l gives it less."
    )
    report.figure(
        figures.boxes(results),
        f"Figure 7. Box counts of single motions of {results.design.boxed_length:,} steps, and "
        "the dimension by both fits.",
    )
    report.subsection("Annealing beside the proven minimum")
    report.plot(
        partial(figures.annealing, results),
        f"One motion of {results.design.annealed_length:,} steps at each exponent. The minimum is "
        "proven by as many nodes that lie pairwise more than l apart.",
        (6.4, 3.4),
    )
    table = results.annealing
    counts = table["annealing"].astype(str) + " / " + table["bound"].astype(str)
    shown = table.assign(counts=counts).pivot(index="size", columns="hurst", values="counts")
    report.table(shown.add_prefix("H = ").fillna(""), "Annealing's boxes / the minimum.")
    report.attach("annealing.csv", table)


def _tables(report: Page, results: Results) -> None:
    report.section("The means")
    dimensions = by_exponent(results.dimensions)[["dimension", "paper_dimension"]]
    means = pd.concat([by_exponent(results.topology), dimensions], axis=1)
    report.table(
        means.drop(columns=["cycle", "clique"]).rename(columns=lambda name: name.replace("_", " ")),
        "The four motifs are shares. The paper's dimension is the fit on ln l.",
    )
    report.attach("means.csv", means)
    report.section("The Hurst exponent from the graph's leaves")
    report.table(
        estimator_errors(results),
        f"tsvista.hurst on {results.design.boxed_length:,} steps, and how often its 95% interval "
        "holds the true exponent. This goes beyond the paper.",
        csv="estimator.csv",
    )
    for name in _RAW_TABLES:
        report.attach(f"{name}.csv", getattr(results, name))
