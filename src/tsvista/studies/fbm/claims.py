"""The paper's claims, each with the test that decides it from the measured numbers."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from tsvista.measures.graphlets.motif_counts import MOTIFS
from tsvista.measures.tails import TAIL_START
from tsvista.studies.fbm.experiment import GROWING, SHOWN, Results
from tsvista.studies.fbm.summaries import (
    LINEAR_ABOVE,
    by_degree,
    by_exponent,
    dimension_line,
    line,
    path_lengths,
)

STRAIGHT = 0.98
"""The least R² at which points count as lying on a line."""
CLOSE = 0.15
"""How far a dimension or an exponent may be from the paper's."""


class Claim(NamedTuple):
    claim: str
    holds: bool
    measured: str


def claims(results: Results) -> pd.DataFrame:
    """A row for each claim: what it says, whether it holds, and the numbers that decide it."""
    groups = (_degrees, _paths, _motifs, _boxes, _mixing)
    table = pd.DataFrame([claim for group in groups for claim in group(results)])
    return table.assign(holds=np.where(table["holds"], "holds", "does not hold")).rename(
        columns={"holds": "verdict"}
    )


def _listed(values: pd.Series, digits: int = 2) -> str:
    return ", ".join(f"{value:.{digits}f}" for value in values)


def _trend(claim: str, means: pd.Series, sign: int, digits: int = 2) -> Claim:
    shown = means[list(SHOWN)]
    measured = f"{_listed(shown, digits)} at H = 0.1 to 0.9"
    return Claim(claim, bool(all(sign * np.diff(shown) > 0)), measured)


def _degrees(results: Results) -> Iterator[Claim]:
    tails = [np.log(by_degree(results, h)["share"].loc[TAIL_START:]) for h in SHOWN]
    exponential = np.array([line(tail.index, tail).r2 for tail in tails])
    power = np.array([line(np.log(tail.index), tail).r2 for tail in tails])
    yield Claim(
        "Degree tails are exponential, not power laws",
        bool(((exponential >= STRAIGHT) & (exponential > power)).all()),
        f"R² at least {exponential.min():.3f}, against at most {power.max():.3f} for a power law",
    )
    means = by_exponent(results.topology)
    yield _trend("The tail rate λ rises with H", means["tail_rate"], 1)
    yield _trend("Clustering falls with H", means["clustering"], -1, 3)
    falls = -means["clustering"][list(SHOWN)].diff().dropna()
    yield Claim(
        "Clustering falls ever faster",
        falls.is_monotonic_increasing,
        f"by {_listed(falls, 3)} for each 0.2 of H",
    )


def _paths(results: Results) -> Iterator[Claim]:
    growth = path_lengths(results.growth)
    x = np.log(growth.columns)
    for h in GROWING[:2]:
        logarithm, power = line(x, growth.loc[h]), line(x, np.log(growth.loc[h]))
        misses = [
            abs(fitted / growth.loc[h] - 1).max()
            for fitted in (logarithm.at(x), np.exp(power.at(x)))
        ]
        yield Claim(
            f"Path length grows as ln T at H = {h}",
            misses[0] < misses[1],
            f"ln T is off by up to {misses[0]:.1%}, and T^{power.slope:.2f} by {misses[1]:.1%}",
        )
    power = line(x, np.log(growth.loc[GROWING[-1]]))
    yield Claim(
        "Path length grows as T near H = 1",
        abs(power.slope - 1) <= CLOSE,
        f"as T^{power.slope:.2f} at H = {GROWING[-1]}",
    )
    fixed = np.log(path_lengths(results.paths))
    fits = pd.DataFrame([line(fixed.index, fixed[length]) for length in fixed])
    yield Claim(
        "At a fixed length, path length grows as exp(βH)",
        fits["r2"].min() >= STRAIGHT,
        f"R² at least {fits['r2'].min():.3f}",
    )
    yield Claim(
        "β rises with the length",
        fits["slope"].is_monotonic_increasing,
        f"{_listed(fits['slope'])} at T = 1,000, 2,000 and 3,000",
    )


def _motifs(results: Results) -> Iterator[Claim]:
    shares = by_exponent(results.topology)[list(MOTIFS[:4])]
    rankings = shares.apply(lambda row: " > ".join(row.sort_values().index[::-1]), axis=1)
    spans = shares.index.to_series().groupby(rankings, sort=False).agg(["min", "max"])
    yield Claim(
        "The motifs keep one ranking at every H",
        len(spans) == 1,
        "; ".join(f"{name} from H = {low} to {high}" for name, low, high in spans.itertuples()),
    )
    found = (results.topology[["cycle", "clique"]] > 0).any(axis=1)
    yield Claim(
        "Cycles and cliques of four nodes never occur",
        not found.any(),
        f"{found.sum()} of {len(found):,} graphs have one",
    )


def _boxes(results: Results) -> Iterator[Claim]:
    means = by_exponent(results.dimensions)
    r2, dimension = means["paper_r2"][list(SHOWN)], means["paper_dimension"]
    yield Claim(
        "Box counts follow a power of the size at every H",
        r2.min() >= STRAIGHT,
        f"mean R² {_listed(r2, 3)} at H = 0.1 to 0.9",
    )
    yield _trend("The dimension falls with H", dimension, -1)
    fit = dimension_line(results)
    yield Claim(
        f"The dimension falls linearly above H = {LINEAR_ABOVE}",
        fit.r2 >= STRAIGHT and fit.slope < 0,
        f"{fit.intercept:.2f} − {-fit.slope:.2f} H, with R² {fit.r2:.3f}",
    )
    large = dimension[dimension.index >= 0.7]
    gaps = 2 - large.index.to_series() - large
    yield Claim(
        "The dimension is just under 2 − H at large H",
        gaps.between(0, CLOSE).all(),
        f"{gaps.min():.2f} to {gaps.max():.2f} under it from H = 0.7 on",
    )
    for end, published, h in ((1, 0.91, dimension.index[-1]), (0, 1.96, dimension.index[0])):
        yield Claim(
            f"The dimension is about {published} near H = {end}",
            abs(dimension[h] - published) <= CLOSE,
            f"{dimension[h]:.2f} at H = {h} ({means['dimension'][h]:.2f} on ln(l + 1))",
        )


def _mixing(results: Results) -> Iterator[Claim]:
    means = by_exponent(results.topology)["assortativity"]
    yield Claim(
        "The graphs are assortative",
        means.min() > 0,
        f"the coefficient is at least {means.min():.3f}",
    )
    signs = np.sign(np.diff(means[list(SHOWN)]))
    yield Claim(
        "Assortativity first falls and then rises with H",
        signs[0] < 0 < signs[-1] and (np.diff(signs) >= 0).all(),
        f"{_listed(means[list(SHOWN)], 3)} at H = 0.1 to 0.9",
    )
