"""Regimes in daily prices: when did two made-up shares begin to move together?

Writes price_regimes.png.
"""

import numpy as np
import pandas as pd

import tsvista as tv

days = pd.bdate_range("2019-01-01", periods=1500, name="date")
apart = tv.simulate.white_noise(900, 2, rng=1)
together = tv.simulate.white_noise(600, covariance=[[1, 0.8], [0.8, 1]], rng=2)
returns = 0.01 * np.hstack([apart, together])
prices = pd.DataFrame(100 * np.exp(returns.cumsum(axis=1)).T, days, ["bank", "insurer"]).round(2)

# Shifting one channel against the other keeps each one's own behaviour, and breaks their link.
table = tv.rolling_features(
    prices,
    window=150,
    step=20,
    transform="log_return",
    scale="rank",
    surrogates="shift",
    n_surrogates=79,
)
coupling = "bank__insurer__inter_mean_degree"
is_coupled = table[f"{coupling}__p"] <= 0.05
print(f"The shares were made to move together from {days[900]:%Y-%m-%d}.")
print(f"Every window that ends after {table.index[~is_coupled][-1]:%Y-%m-%d} shows it.")

ax = tv.plot.rolling(prices, table, [coupling, "bank__path_length"])
ax.figure.savefig("price_regimes.png", dpi=120)
