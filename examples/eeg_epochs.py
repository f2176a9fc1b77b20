"""Made-up 32-channel epochs: tell rest from task, and test on subjects that the model never saw.

Writes eeg_pairs.png.
"""

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import tsvista as tv

rng = np.random.default_rng(0)
subjects, states = np.repeat(np.arange(6), 12), np.tile(["rest", "task"], 36)
epochs = rng.normal(size=(72, 32, 128))
gains = rng.uniform(0.5, 2, size=(6, 32, 1))
# In the task, the first eight channels share a rhythm.
rhythm = np.sin(np.arange(128) / 2 + rng.uniform(0, 7, size=(36, 1, 1)))
epochs[states == "task", :8] += 1.5 * rhythm
epochs *= gains[subjects]

# All 496 pairs would give 6,576 columns. A ring of pairs, pooled, gives 140.
features = tv.VisibilityFeatures(scale="rank", pairs="ring", pool=True, n_jobs=-1)
model = make_pipeline(features, StandardScaler(), LogisticRegression())
scores = cross_val_score(model, epochs, states, groups=subjects, cv=GroupKFold(3))
print(f"Accuracy on unseen subjects: {scores.mean():.0%}")

in_task = tv.feature_table(epochs[states == "task"][:6], scale="rank", n_jobs=-1)
tv.plot.pair_matrix(in_task, "inter_mean_degree").figure.savefig("eeg_pairs.png", dpi=120)
