"""Means and fits that the claims, the figures and the tables share."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from tsvista.studies.fbm.experiment import Results

FEWEST_NODES = 30
LINEAR_ABOVE = 0.3


class Line(NamedTuple):
    """A least-squares line, and the share of the variance that it explains."""

    slope: float
    intercept: float
    r2: float

    def at(self, x: Any) -> Any:
        return self.intercept + self.slope * np.asarray(x)


def line(x: Any, y: Any) -> Line:
    slope, intercept = np.polyfit(x, y, 1)
    return Line(slope, intercept, np.corrcoef(x, y)[0, 1] ** 2)


def by_exponent(table: pd.DataFrame, statistic: str = "mean") -> pd.DataFrame:
    """A statistic of each measure over the series of each Hurst exponent."""
    return table.drop(columns=["length", "series"]).groupby("hurst").agg(statistic)


def by_degree(results: Results, exponent: float) -> pd.DataFrame:
    """The share of nodes and mean neighbour degree of each common degree. Only ends have 1."""
    sums = results.degrees.query("hurst == @exponent").groupby("degree").sum()
    table = pd.DataFrame(
        {
            "share": sums["nodes"] / sums["nodes"].sum(),
            "neighbour_degree": sums["neighbour_degrees"] / sums["nodes"],
        }
    )
    return table[sums["nodes"] >= FEWEST_NODES].loc[2:]


def path_lengths(table: pd.DataFrame) -> pd.DataFrame:
    """Mean path lengths, with a row for each Hurst exponent and a column for each length."""
    return table.pivot_table("path_length", "hurst", "length")


def dimension_line(results: Results) -> Line:
    """The paper's dimension against H, over the range where it finds a line."""
    means = by_exponent(results.dimensions)["paper_dimension"]
    return line(means.index[means.index > LINEAR_ABOVE], means[means.index > LINEAR_ABOVE])


def estimator_errors(results: Results) -> pd.DataFrame:
    """The Hurst estimator's mean, error and coverage at each exponent."""
    table = results.estimates.dropna()
    truth = table["hurst"]
    return pd.DataFrame(
        {
            "series": truth.groupby(truth).size(),
            "mean estimate": table["value"].groupby(truth).mean(),
            "RMS error": ((table["value"] - truth) ** 2).groupby(truth).mean() ** 0.5,
            "interval covers": truth.between(table["low"], table["high"]).groupby(truth).mean(),
        }
    )
