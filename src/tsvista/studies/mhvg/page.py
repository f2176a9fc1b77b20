"""The study's report: each table and figure of the paper, made again."""

import pandas as pd

from tsvista import plot
from tsvista.reports.page import Page
from tsvista.studies.mhvg import figures, published
from tsvista.studies.mhvg.experiment import ALL, Results, mean_scores

FILES = (
    "table3.csv",
    "table4.csv",
    "table5.csv",
    "table5_rank.csv",
    "scores_by_k.csv",
    "features.csv",
    "features_rank.csv",
)


def page(results: Results, *, is_full: bool) -> Page:
    n_cases, _, length = results.cases.shape
    report = Page(
        "Multilayer horizontal visibility graphs of six processes",
        "The study in the MHVG paper by Silva, Silva, Ribeiro and Silva, run again on "
        f"{n_cases:,} fresh series of 2 × {length:,} points (seed {results.seed}). Tables and "
        "figures are numbered as in the paper.",
    )
    scores, rank_scores = mean_scores(results.clusterings), mean_scores(results.rank_clusterings)
    report.facts(
        {
            "ARI in the paper": published.SCORES.at[ALL, "ARI"],
            "ARI here": scores.at[ALL, "ARI"],
            "ARI with rank scaling": rank_scores.at[ALL, "ARI"],
            "largest ARI gap in Table 5": (scores - published.SCORES)["ARI"].abs().max(),
        }
    )
    report.text(
        "The adjusted Rand index (ARI) says how well six clusters of the 21 features recover the "
        "six processes: 1 is perfect, and 0 is chance."
    )
    if not is_full:
        report.text(
            "This is the quick version. The paper uses 600 series of 10,000 points, and features "
            "of shorter series are noisier, so its values are not expected here."
        )
    _processes(report, results)
    _features(report, results)
    _components(report, results)
    _clusters(report, results, scores)
    _rank_scaling(report, results, scores, rank_scores)
    _departures(report)
    return report


def _processes(report: Page, results: Results) -> None:
    report.section("The processes")
    report.text(
        "Each has two channels: white noise, independent (iBWN) or correlated (cBWN); a weak "
        "(wVAR) or strong (sVAR) vector autoregression; and GARCH, weakly (wGARCH) or strongly "
        "(sGARCH) correlated."
    )
    report.figure(
        figures.processes(results),
        f"Figure 9. The first {figures.STEPS_SHOWN} steps of one series, that series' "
        "cross-correlation, and the share of nodes with each degree over all series, in each "
        "channel's colour. The dashed line is the law for the horizontal visibility graph of "
        "noise, (1/3)(2/3)^(k−2).",
    )
    report.figure(
        figures.autocorrelations(results),
        "Figure 13. Autocorrelation of one series of each process. The grey band holds 95% of "
        "white noise's.",
    )


def _features(report: Page, results: Results) -> None:
    report.section("The features")
    report.text(
        "Each feature is scaled to [0, 1] over all series, as in the paper. Its two most extreme "
        "series thus set the scale, so a fresh sample shifts or stretches a whole row: compare "
        "the pattern along it."
    )
    means, deviations = results.summary()
    for number, rows, graphs in (
        (3, published.TABLE_3, "Intra-layer and inter-layer features"),
        (4, published.TABLE_4, "All-layer and relational features"),
    ):
        mean = _beside({"here": means, "paper": published.MEANS}, rows, "feature")
        deviation = _beside({"here": deviations, "paper": published.DEVIATIONS}, rows, "feature")
        report.table(mean, f"Table {number}. {graphs}: means.", shading=mean)
        report.table(deviation, f"Table {number}, continued: standard deviations.")
        both = pd.concat({"mean": mean, "sd": deviation}, axis="columns")
        report.attach(f"table{number}.csv", both.reorder_levels([1, 2, 0], axis="columns"))
    for name, table in (("features", results.features), ("features_rank", results.rank_features)):
        instances = table.groupby(results.processes).cumcount() + 1
        cases = pd.MultiIndex.from_arrays([results.processes, instances])
        report.attach(f"{name}.csv", table.set_axis(cases.set_names(["process", "instance"])))


def _components(report: Page, results: Results) -> None:
    report.section("Principal components")
    whole = results.clusterings[ALL][0]
    report.text(
        f"The first two components hold {whole.explained_variance[:2].sum():.1%} of the variance; "
        f"in the paper they hold {published.VARIANCE_IN_TWO_COMPONENTS:.1%}."
    )
    report.plot(
        lambda ax: plot.biplot(whole, "truth", top=12, ax=ax),
        "Figure 10. The series on the first two components of all 21 features. Arrows show the "
        "12 features that contribute most.",
        (9.6, 5.6),
    )
    report.figure(figures.biplots_by_group(results), "Figure 14. The same for each group alone.")
    report.plot(
        lambda ax: plot.contributions(whole, ax=ax),
        "Figure 15. Each feature's contribution to the first two components.",
        (7.5, 4.6),
    )


def _clusters(report: Page, results: Results, scores: pd.DataFrame) -> None:
    report.section("Clusters")
    runs = len(results.sweeps)
    sweep = pd.concat([each.sweep for each in results.sweeps]).groupby("k").mean()
    report.attach("scores_by_k.csv", sweep)
    report.text(
        f"The silhouette, which does not know the processes, is highest at k = "
        f"{sweep['silhouette'].idxmax()} (in the paper, 3). ARI is highest at k = "
        f"{sweep['ari'].idxmax()} (5, then 6), and NMI at k = {sweep['nmi'].idxmax()} (6 or 7)."
    )
    report.plot(
        lambda ax: plot.scores_by_k(results.sweeps, ax=ax),
        f"Figure 11. Scores against the number of clusters: mean and range of {runs} runs.",
        (7.5, 3.4),
    )
    report.plot(
        lambda ax: plot.cases_by_cluster(results.clusterings[ALL][0], ax=ax),
        "Figure 12. The series of each process, by their cluster at k = 6.",
        (7.5, 3.8),
    )
    report.table(
        _beside({"here": scores, "paper": published.SCORES}, scores.index, "features"),
        f"Table 5. Scores at k = 6 for each group of features, as means of {runs} runs. "
        "NMI here divides by the mean of the two entropies; the paper does not say what it "
        "divides by.",
        csv="table5.csv",
    )


def _rank_scaling(
    report: Page, results: Results, scores: pd.DataFrame, rank_scores: pd.DataFrame
) -> None:
    report.section("Rank scaling")
    report.text(
        "The paper scales each channel by its minimum and maximum before it draws cross edges, so "
        "one extreme value moves them all, and GARCH has many. Scaling by ranks removes that "
        "dependence, and leaves the intra-layer features as they are."
    )
    tables = {"rank": rank_scores, "min-max": scores, "paper": published.SCORES}
    report.table(
        _beside(tables, scores.index, "features"),
        "Table 5 again, with scale='rank'.",
        csv="table5_rank.csv",
    )
    report.plot(
        lambda ax: plot.cases_by_cluster(results.rank_clusterings[ALL][0], ax=ax),
        "Figure 12 again, with scale='rank'.",
        (7.5, 3.8),
    )


def _departures(report: Page) -> None:
    report.section("Misprints")
    report.text("Where the text and the authors' published data differ, this run follows the data.")
    report.bullets(
        [
            "The matrix of sVAR is printed transposed. Its rows are (0.7, 0.3) and (0.02, 0.8).",
            "The GARCH shocks are Student t draws with 5 degrees of freedom, which the paper does "
            "not say. Equation 10 has the variance at t on its right side, for t − 1.",
            "Table 4 prints 0.457 for the number of all-layer communities of sVAR, repeating the "
            "cell beside it. The authors' features give 0.669.",
            "Communities are Louvain's, as section 5.1 says; section 4.1 speaks of random walks.",
        ]
    )


def _beside(tables: dict[str, pd.DataFrame], rows: pd.Index, name: str) -> pd.DataFrame:
    """These rows of several tables, with the same column of each side by side."""
    columns = next(iter(tables.values())).columns
    paired = {
        (column, source): table.loc[rows, column]
        for column in columns
        for source, table in tables.items()
    }
    return pd.DataFrame(paired).rename_axis(name)
