"""Features of windows, as soon as each is complete."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from tsvista._runtime.choices import Missing, Scale, SurrogateName, Transform
from tsvista._runtime.seeds import Rng
from tsvista._runtime.signatures import among, naming_the_nearest
from tsvista.features.blocks import Running
from tsvista.features.options import Bands, FeatureOptions, Pairs, Ties
from tsvista.features.plan import least_window, plan_for, resolved
from tsvista.features.rolling import check_width, window_ends, window_rows
from tsvista.graphs.options import Sight, Weight
from tsvista.series.arriving import Arriving
from tsvista.series.cleaning import cleaned
from tsvista.series.collection import matched
from tsvista.series.forms import with_gaps
from tsvista.series.frames import frame_recordings, is_frame, to_pandas
from tsvista.series.options import Columns, Repeats, TableOptions
from tsvista.series.series import Series
from tsvista.series.times import Duration
from tsvista.series.windows import Cut, Windows

_ROWS_THAT_SHOW_A_CLOCK = 4


class Stream:
    """Rolling features of a recording that is still going on.

    However the input is cut, the rows are those that `rolling_features` gives for all of it. Only
    the samples of unfinished windows are kept. Durations are turned into rows by the first
    window's times, so give `rate` if the time stamps jitter.

    Parameters
    ----------
    window, step, feature_set, min_coverage, max_gap, columns, exclude, time, repeats
        As for `rolling_features`.
    time_axis
        0 if time runs down the rows of each array.
    missing, transform, pairs, pool, ties, use_times, bands, rate, surrogates, n_surrogates, rng
        As for `feature_vector`.
    scale, amplitude, path_sources, graph, weight, penetrable, n_jobs
        As for `feature_vector`.

    Examples
    --------
    >>> import tsvista as tv
    >>> stream = tv.Stream(window=4, step=2)
    >>> [stream.push(chunk).index.tolist() for chunk in ([3, 1, 2], [4], [0, 5, 2, 6])]
    [[], [3], [5, 7]]
    """

    @naming_the_nearest
    def __init__(
        self,
        window: int | Duration,
        step: int | Duration | None = None,
        feature_set: Any = FeatureOptions.feature_set,
        *,
        min_coverage: float = Windows.min_coverage,
        max_gap: float | Duration | None = None,
        columns: Columns = None,
        exclude: Columns = None,
        time: Columns = None,
        repeats: Repeats = TableOptions.repeats,
        time_axis: int = -1,
        missing: Missing = FeatureOptions.missing,
        transform: Transform = None,
        pairs: Pairs = None,
        pool: bool = False,
        ties: Ties = FeatureOptions.ties,
        use_times: bool = False,
        bands: Bands = None,
        rate: float | None = None,
        surrogates: SurrogateName | None = None,
        n_surrogates: int = FeatureOptions.n_surrogates,
        rng: Rng = FeatureOptions.rng,
        scale: Scale = FeatureOptions.scale,
        amplitude: bool = FeatureOptions.amplitude,
        path_sources: int | None = None,
        graph: Sight = FeatureOptions.graph,
        weight: Weight = None,
        penetrable: int = FeatureOptions.penetrable,
        n_jobs: int | None = 1,
    ) -> None:
        options = resolved(among(locals(), FeatureOptions))
        self._windows, self._table = among(locals(), Windows), among(locals(), TableOptions)
        self._live, self._time_axis = LiveWindows(self._windows, options, n_jobs), time_axis
        self._opening: list[Any] | None = []
        """The frames so far, until there are enough rows to tell what their columns are."""

    def push(self, chunk: Any) -> pd.DataFrame:
        """Take the next samples.

        Parameters
        ----------
        chunk
            Any number of time steps, in a form that `rolling_features` takes. Once there are known
            to be several channels, a flat list is one step of each.

        Returns
        -------
        pandas.DataFrame
            A row for each window that the chunk completes, which may be none.

        Examples
        --------
        >>> import tsvista as tv
        >>> tv.Stream(3).push({"x": [3, 1, 2], "y": [1, 0, 3]}).shape
        (1, 21)
        """
        live = self._live
        if 0 in (chunk.shape if hasattr(chunk, "shape") else [len(chunk)]):
            return live.no_rows()
        if not is_frame(chunk):
            is_one_step = len(live.channels) > 1 and np.ndim(chunk) == 1
            steps, axis = ([chunk], 0) if is_one_step else (chunk, self._time_axis)
            return live.push(with_gaps(steps, table=self._table, time_axis=axis))
        if self._opening is None:
            return live.push(with_gaps(chunk, table=self._table))
        frames = [*self._opening, to_pandas(chunk).copy()]
        opening = pd.concat(frames)
        try:
            has_a_window = live.has_a_window(series := with_gaps(opening, table=self._table))
        except ValueError:
            if len(opening) >= _ROWS_THAT_SHOW_A_CLOCK:
                raise
            has_a_window = False
        if not has_a_window:
            self._opening = [opening]
            return live.no_rows()
        rows, settled = live.push(series), frame_recordings(opening, self._table).settled()
        self._opening, self._table = None, replace(self._table, **settled)
        return rows


class LiveWindows:
    """The same for chunks that are checked series."""

    def __init__(self, windows: Windows, options: FeatureOptions, n_jobs: int | None) -> None:
        self._windows, self._options, self._running = windows, options, Running(n_jobs)
        self._arriving = Arriving(windows)
        self.channels: tuple[str, ...] = ()
        self._warm_up()

    def has_a_window(self, series: Series) -> bool:
        """Whether this opening would give any row."""
        return any(Arriving(self._windows).push(series))

    def push(self, chunk: Series) -> pd.DataFrame:
        chunk = matched(chunk, self.channels or chunk.channels, None)
        if self._options.missing == "error":
            cleaned(chunk)
        self.channels, tables = chunk.channels, []
        plan = plan_for(self._options, self.channels)
        for series, cut in list(self._arriving.push(chunk)):
            if not self._arriving.grid or not self._arriving.grid.usual_step:
                check_width(cut.width, self._options)
            rows, _ = window_rows(series, cut, plan, self._running)
            tables.append(pd.DataFrame(rows, window_ends(series, cut), plan.new_columns()))
        if not tables:
            return self.no_rows()
        table = pd.concat(tables) if tables[1:] else tables[0]
        table.attrs = plan.attrs(self._arriving.rate)
        return table

    def no_rows(self) -> pd.DataFrame:
        if not self.channels:
            return pd.DataFrame()
        columns = plan_for(self._options, self.channels).new_columns()
        return pd.DataFrame(np.empty((0, len(columns))), columns=columns)

    def _warm_up(self) -> None:
        """Load the kernels now, so that the first window is as prompt as the rest."""
        ours = tuple(it for it in self._options.feature_set if not hasattr(it, "function"))
        options = replace(self._options, feature_set=ours, pairs="all", transform=None)
        options = replace(options, surrogates=None, use_times=False)
        with suppress(ValueError):  # whatever is wrong, real rows will tell
            length = max(least_window(options), 256)
            trial = with_gaps(np.random.default_rng(0).normal(size=(2, length)))
            trial, cut = replace(trial, rate=options.rate), Cut(np.array([0]), np.array([length]))
            window_rows(trial, cut, plan_for(options, trial.channels), Running())
