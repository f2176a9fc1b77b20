"""Order within chaos: for which growth rates r is the logistic map periodic?

Writes logistic_windows.png.
"""

from itertools import accumulate

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

import tsvista as tv

# r rises so slowly that each window sees nearly one map.
rates = np.linspace(3.6, 3.9, 150_000)
values = accumulate(rates[1:], lambda x, r: r * x * (1 - x), initial=0.4)
orbit = pd.Series(values, pd.Index(rates, name="r"))

sets = [tv.sets.Rqa(threshold=0.001), tv.sets.Ordinal(dimension=6)]
table = tv.rolling_features(orbit, 400, 200, sets)

# In a cycle, states that are close stay close, so recurrences lie on diagonal lines.
is_periodic = table["ch0__determinism"] > 0.99
for _, stretch in table[is_periodic].groupby((~is_periodic).cumsum()):
    if len(stretch) >= 3:
        period = 720 * (1 - stretch["ch0__missing_patterns"].max())  # a pattern for each phase
        print(f"period {period:.0f} from r = {stretch.index[0]:.3f} to {stretch.index[-1]:.3f}")

figure, axes = plt.subplots(3, sharex=True, figsize=(9, 6), layout="constrained")
orbit.plot(ax=axes[0], style="k,", alpha=0.3, ylabel="x")
table[["ch0__determinism", "ch0__transition_entropy"]].plot(ax=axes[1:], subplots=True)
figure.savefig("logistic_windows.png", dpi=120)
