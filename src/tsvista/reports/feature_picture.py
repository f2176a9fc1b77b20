"""One picture of a feature table, for the command."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from tsvista import plot
from tsvista._runtime.files import written_whole
from tsvista._runtime.wording import listed
from tsvista.features.describing import records_of
from tsvista.plot import style
from tsvista.series.series import Series

_MOST_MATRICES = 6


def draw_table(
    table: pd.DataFrame, features: Sequence[str], series: Series | None, path: Path
) -> str:
    """Draw rolling features, or else pair matrices, or else the whole table. Say which it was."""
    records = records_of(table).features
    stems = list(dict.fromkeys(it.stem for it in records.values() if it.partner is not None))
    if unknown := [
        it for it in features if it not in {*records, *(it.stem for it in records.values())}
    ]:
        raise ValueError(
            f"there is no feature {unknown[0]!r} to draw; there are {listed(list(records))}"
        )
    figure = style.figure(style.USUAL)
    if "end" in table:
        case = table["case"].iloc[0]
        rows = table[table["case"] == case].set_index("end")
        ax = plot.rolling(series, rows, features or None, ax=figure.add_subplot())
        figure.set_size_inches(9.5, 0.6 + 1.3 * len(ax.child_axes))
        drawn = f"the windows of {case!r}"
    elif stems and set(features) <= set(stems):
        shown = list(features or stems[:_MOST_MATRICES])
        across, down = min(len(shown), 3), (len(shown) + 2) // 3
        figure.set_size_inches(4.8 * across, 4.4 * down)
        for at, stem in enumerate(shown, 1):
            plot.pair_matrix(table, stem, ax=figure.add_subplot(down, across, at))
        drawn = "pair matrices" + ", as means over the rows" * (len(table) > 1)
    else:
        chosen = [
            name for name, it in records.items() if not features or {name, it.stem} & set(features)
        ]
        figure.set_size_inches(11, 1.5 + 0.32 * min(len(chosen), style.MOST_IN_WORDS))
        by = "label" if "label" in table else None
        rows = table.set_index("case")
        plot.feature_heatmap(
            rows, by, features=chosen, top=style.MOST_IN_WORDS, ax=figure.add_subplot()
        )
        drawn = "the table"
    with written_whole(path) as draft:
        figure.savefig(draft, format=path.suffix[1:].lower(), dpi=130)
    return drawn
